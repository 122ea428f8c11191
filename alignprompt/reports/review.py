"""An alignment's report: the page on which curators accept and reject mappings."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from alignprompt.mappings import MappingSet, mapping_table
from alignprompt.mappings.compact_ids import plain_prefixes
from alignprompt.mappings.decisions import decided
from alignprompt.mappings.kinds import counts_in_words, sssom_type
from alignprompt.mappings.metadata import format_metadata
from alignprompt.mappings.sssom_writing import complete_metadata, sssom_cells
from alignprompt.mappings.vocabulary import OWN_COLUMNS, denies_equivalence
from alignprompt.ontology import Ontology
from alignprompt.ontology.description import tied_names
from alignprompt.ontology.entities import Tie
from alignprompt.ontology.hierarchy import row_of
from alignprompt.ontology.prefixes import Prefixes
from alignprompt.reports.rendering import render, rows

_NAMES_SHOWN = 12
_TIES_SHOWN: tuple[Tie, ...] = ("domain", "range", "type")
_RUNNERS_UP_AN_ENTITY = 3
_EXPORTED = [header for header in OWN_COLUMNS if header not in ("confidence", "comment")] + [
    "subject_type",
    "object_type",
]


def review_page(
    source: Ontology,
    target: Ontology,
    mappings: pd.DataFrame,
    runners_up: pd.DataFrame,
    replies: pd.DataFrame,
    summary: Mapping[str, Any],
    training: MappingSet | None = None,
) -> str:
    """Return the page. Its script lists the mappings, the least confident first. An export keeps `training`."""
    best_first = runners_up.sort_values("confidence", ascending=False, kind="stable")
    near = [best_first.groupby(side).cumcount() < _RUNNERS_UP_AN_ENTITY for side in ("source", "target")]
    pairs = pd.concat(
        [mappings.assign(chosen=True), best_first[near[0] | near[1] | best_first["given"]].assign(chosen=False)]
    )
    if len(replies):
        asked = replies.loc[~replies["control"], ["source", "target", "prompt", "reply"]]
        pairs = pairs.merge(asked, how="left", on=["source", "target"])
    (pairs["source"], sources), (pairs["target"], targets) = (
        pairs["source"].factorize(),
        pairs["target"].factorize(),
    )
    training = training or MappingSet(mapping_table({"source": [], "target": []}))
    cells, exported = sssom_cells(training, [*sources, *targets])
    filled = [header for header in cells.columns if any(cells[header])]
    cells = cells.reindex(columns=list(dict.fromkeys(_EXPORTED + filled)), fill_value="")
    # Browsers store decisions under these CURIEs, so they must not depend on a training file's prefixes.
    # Nor must those of classes depend on which other kinds are matched.
    classes = [iri for own, iris in ((source, sources), (target, targets)) for iri in iris if iri in own.classes.index]
    shown = plain_prefixes([*sources, *targets], plain_prefixes(classes).namespaces)
    # Decisions are kept by pair of ontologies, so they outlive a second run, also one with other kinds.
    source_iris, target_iris = (ontology.classes.iris or ontology.iris for ontology in (source, target))
    identity = hashlib.sha256("\n".join((*source_iris, "", *target_iris)).encode(errors="replace")).hexdigest()[:32]
    names = [Path(ontology.origin).name for ontology in (source, target)]
    return render(
        "review",
        title=" and ".join(names),
        data={
            "identity": identity,
            "metadata": format_metadata(complete_metadata(training, exported, f"reviewed-{identity}")),
            "headers": cells.columns.tolist(),
            "training": _training_rows(training, cells),
            "sources": [_described(source, iri, shown, exported) for iri in sources],
            "targets": [_described(target, iri, shown, exported) for iri in targets],
            "pairs": rows(pairs, ["source", "target", "confidence", "chosen", "given", "evidence", "prompt", "reply"]),
        },
        names=names,
        shared_in_words=counts_in_words(summary.get("shared_by_kind", {})),
        **summary,
    )


def _training_rows(training: MappingSet, cells: pd.DataFrame) -> list[list[object]]:
    """Return each row's pair, what it makes of their equivalence, whether it is a person's, and its cells."""
    table = training.rows
    states = map(_state, table["relation"], table["negated"])
    columns = table["source"], table["target"], states, table["relation"] == "=", decided(table)
    return [list(row) for row in zip(*columns, cells.to_numpy().tolist(), strict=True)]


def _state(relation: str, negated: bool) -> str:
    if relation == "=":
        return "rejected" if negated else "accepted"
    return "rejected" if denies_equivalence(relation) and not negated else ""


def _described(ontology: Ontology, iri: str, shown: Prefixes, exported: Prefixes) -> list[object]:
    number = ontology.index[iri]
    synonyms = ontology.all_synonyms(number)[:_NAMES_SHOWN]
    above = (
        [ontology.names[other] for other in row_of(hierarchy.parents, number, _NAMES_SHOWN)]
        for hierarchy in (ontology.is_a, ontology.part_of)
    )
    return [
        iri,
        shown.compress(iri),
        exported.compress(iri),
        ontology.names[number],
        synonyms,
        ontology.definitions[number],
        *above,
        ontology.kind_of(number).noun,
        sssom_type(ontology, number),
        *(tied_names(ontology, number, tie)[:_NAMES_SHOWN] for tie in _TIES_SHOWN),
    ]

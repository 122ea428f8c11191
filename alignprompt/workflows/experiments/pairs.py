"""An experiment's labelled pairs: from a table, from candidate lists, or from a reference with hard negatives."""

import random
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from alignprompt.errors import InputError
from alignprompt.mappings import read_mappings
from alignprompt.mappings.bioml import PAIR_COLUMNS
from alignprompt.mappings.candidate_lists import holds_candidate_lists, read_candidate_lists
from alignprompt.matching.negatives import hard_negatives
from alignprompt.matching.pairs import Pairs
from alignprompt.ontology import Ontology
from alignprompt.ontology.hierarchy import Indices
from alignprompt.prompts import Example
from alignprompt.storage.tables import parse_truth, read_table
from alignprompt.workflows.experiments.settings import Experiment
from alignprompt.workflows.identifiers import covering_pairs, require_pairs
from alignprompt.workflows.preparation import Preparation

Ontologies = tuple[Ontology, Ontology]

_MATCH = ("match", "label", "is_match", "truth", "gold")


@dataclass(frozen=True, eq=False)
class Cases:
    """The pairs, as `source`, `target` and `match`; with ontologies, also their labels, and few-shot examples."""

    table: pd.DataFrame
    ontologies: Ontologies | None
    examples: list[Example]

    @classmethod
    def of(cls, experiment: Experiment, preparation: Preparation) -> Self:
        """Read or draw the pairs."""
        ontologies = None
        if experiment.source is not None and experiment.target is not None:
            source = preparation.load(experiment.source, kinds=None)
            ontologies = source, preparation.load(experiment.target, kinds=None)
        rng = random.Random(experiment.seed)
        if experiment.reference and ontologies:
            table = _from_reference(experiment, ontologies, rng)
        else:
            table = _labelled(str(experiment.pairs or experiment.candidates), ontologies)
            table = table.iloc[_sample(len(table), experiment.sample, rng)].reset_index(drop=True)
        if ontologies is None:
            return cls(table, None, [])
        pool = _labelled(experiment.examples, ontologies) if experiment.examples else table
        ontologies = covering_pairs(pd.concat([table, pool]), *ontologies)
        examples = [
            Example(*pair, match) for pair, match in zip(numbered(pool, ontologies), pool["match"], strict=True)
        ]
        for side, ontology in zip(("source", "target"), ontologies, strict=True):
            table[f"{side}_label"] = [ontology.names[ontology.index[iri]] for iri in table[side].tolist()]
        return cls(table, ontologies, rng.sample(sorted(examples), len(examples)))


def numbered(table: pd.DataFrame, ontologies: Ontologies) -> list[tuple[int, int]]:
    """Return the numbers of a table's pairs of IRIs."""
    sources, targets = (ontology.index for ontology in ontologies)
    return [(sources[s], targets[t]) for s, t in zip(table["source"].tolist(), table["target"].tolist(), strict=True)]


def with_iris(table: pd.DataFrame, ontologies: Ontologies | None, origin: str) -> pd.DataFrame:
    """Put IRIs in the place of CURIEs, where there are ontologies to resolve them."""
    if ontologies is None:
        return table
    ontologies = covering_pairs(table, *ontologies)
    left, right = require_pairs(table["source"].tolist(), table["target"].tolist(), *ontologies, origin)
    return table.assign(source=[ontologies[0].iris[n] for n in left], target=[ontologies[1].iris[n] for n in right])


def _labelled(path: str, ontologies: Ontologies | None) -> pd.DataFrame:
    if holds_candidate_lists(path):
        rows = [(row.source, iri, iri == row.gold) for row in read_candidate_lists(path) for iri in row.candidates]
        table = pd.DataFrame(rows, columns=["source", "target", "match"])
        # A source with two true targets has a list for each, and either may hold the other.
        table["match"] = table.groupby(["source", "target"])["match"].transform("any")
    else:
        cells = read_table(path, {**PAIR_COLUMNS, "match": _MATCH})
        table = pd.DataFrame({**cells.cells, "match": cells.column("match", parse_truth)})
    if table.empty:
        raise InputError(f"{path}: holds no pairs")
    table = with_iris(table, ontologies, path).drop_duplicates(ignore_index=True)
    for source, target, _ in table[table.duplicated(["source", "target"])].to_numpy():
        raise InputError(f"{path}: {source} and {target} are labelled both a match and not one")
    return table


def _from_reference(experiment: Experiment, ontologies: Ontologies, rng: random.Random) -> pd.DataFrame:
    path = str(experiment.reference)
    reference = with_iris(read_mappings(path), ontologies, path)
    source, target = ontologies = covering_pairs(reference, *ontologies)
    matches = Pairs.listed(numbered(reference[(reference["relation"] == "=") & ~reference["negated"]], ontologies))
    if not len(matches):
        raise InputError(f"{path}: holds no equivalences")
    matches = matches[_sample(len(matches), experiment.sample, rng)]
    listed = Pairs.listed(numbered(reference, ontologies))
    pairs = matches | hard_negatives(source, target, matches, listed, experiment.negatives, rng)
    iris = {
        "source": [source.iris[n] for n in pairs.source],
        "target": [target.iris[n] for n in pairs.target],
    }
    return pd.DataFrame(iris).assign(match=pairs.among(matches))


def _sample(count: int, wanted: int | None, rng: random.Random) -> Indices:
    return np.sort(rng.sample(range(count), min(wanted or count, count)))

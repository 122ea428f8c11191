"""Names that look alike"""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

import alignprompt
from alignprompt import Ontology, defaults
from alignprompt.ontology.entities import EntityRecord
from alignprompt.ontology.hierarchy import row_of
from benchmarks.common import DATA, loaded, show

OPPOSITES = {"Increased": "Decreased", "Hyper": "Hypo", "Left": "Right"}

Named = tuple[str, str]
"""A label, and a synonym or ""."""


def run() -> None:
    models = (defaults.NO_MODEL, defaults.MODEL)
    show(
        "Labelled pairs of names that are judged rightly",
        ({"model": model} | labelled_pairs(DATA, model) for model in models),
    )
    show(
        "Ontologies against renumbered copies of themselves",
        ({"ontology": name} | against_a_copy(loaded(DATA / f"similarity/{name}.obo.gz")) for name in ("go", "chebi")),
    )
    phenotypes = loaded(DATA / "similarity/hp.obo.gz")
    show(
        "Terms against HPO without them",
        ({"model": model} | without_counterparts(phenotypes, model) for model in models),
    )


def labelled_pairs(data: Path, model: str = defaults.MODEL) -> dict[str, int]:
    """Judge each pair by itself, all in two lists, and each with both names on both sides."""
    text = (data / "faults/names.tsv").read_text(encoding="utf-8")
    rows = list(csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
    sources = [(row["source"], row["source_synonyms"]) for row in rows]
    targets = [(row["target"], row["target_synonyms"]) for row in rows]
    together = _label_pairs(_listed(sources, "source"), _listed(targets, "target"), model)
    right = {"pairs": len(rows), "alone": 0, "in two lists": 0, "both names on both sides": 0}
    for row, source, target in zip(rows, sources, targets, strict=True):
        pair = source[0], target[0]
        alone = _label_pairs(_listed([source], "source"), _listed([target], "target"), model)
        both = _label_pairs(_listed([source, target], "source"), _listed([target, source], "target"), model)
        right["alone"] += row["verdict"] == "twins" or (pair in alone) == (row["verdict"] == "same")
        right["in two lists"] += row["verdict"] == "twins" or (pair in together) == (row["verdict"] == "same")
        right["both names on both sides"] += both == {(label, label) for label in pair}
    return right


def against_a_copy(ontology: Ontology, model: str = defaults.MODEL) -> dict[str, int]:
    # Counting down turns the order round, so that no tie is broken rightly by luck.
    copy = _rebuilt(ontology, {number: f"urn:copy:{len(ontology) - number:07}" for number in range(len(ontology))})
    table = alignprompt.align(ontology, copy, model=model).mappings
    crossed = int((table["source_label"] != table["target_label"]).sum())
    return {"classes": int(ontology.matchable.sum()), "mappings": len(table), "between differing labels": crossed}


def without_counterparts(ontology: Ontology, model: str = defaults.MODEL) -> dict[str, int]:
    """Take out the terms that have an opposite, and offer them as a list."""
    labels = {ontology.names[number] for number in ontology.matchable.nonzero()[0]}
    start = re.compile(f"^({'|'.join(OPPOSITES)})")
    turned = {label: start.sub(lambda found: OPPOSITES[found[0]], label) for label in sorted(labels)}
    opposite = {label: other for label, other in turned.items() if other != label and other in labels}
    kept = {number: iri for number, iri in enumerate(ontology.iris) if ontology.names[number] not in opposite}
    found = _label_pairs(_listed(((label, "") for label in opposite), "list"), _rebuilt(ontology, kept), model)
    return {"terms": len(opposite), "mapped": len(found), "to their opposite": len(found & opposite.items())}


def _label_pairs(source: Ontology, target: Ontology, model: str) -> set[tuple[str, str]]:
    table = alignprompt.align(source, target, model=model).mappings
    return set(zip(table["source_label"], table["target_label"], strict=True))


def _listed(names: Iterable[Named], origin: str) -> Ontology:
    records = {
        f"urn:{origin}:{number:04}": EntityRecord(label, synonyms=[("exact", synonym)] if synonym else [])
        for number, (label, synonym) in enumerate(names)
    }
    return Ontology.from_records(records, origin)


def _rebuilt(ontology: Ontology, iris: dict[int, str]) -> Ontology:
    """Return some of the classes, under these IRIs."""
    records = {
        iri: EntityRecord(
            ontology.labels[number],
            synonyms=[(scope, text) for scope, texts in ontology.synonyms.items() for text in texts[number]],
            parents=[iris[parent] for parent in row_of(ontology.is_a.parents, number) if parent in iris],
            deprecated=bool(ontology.deprecated[number]),
        )
        for number, iri in iris.items()
    }
    return Ontology.from_records(records, ontology.origin)

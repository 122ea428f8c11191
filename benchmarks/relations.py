"""The tuned model on curated relations between mouse and human phenotypes"""

import csv
from collections import Counter
from pathlib import Path

from alignprompt.models.adapter import Adapter
from alignprompt.models.adapter_files import SHIPPED_FOLDER
from alignprompt.models.answer_words import RELATIONS
from alignprompt.models.pair_classifier import PairClassifier
from alignprompt.tuning.examples import Example
from benchmarks.common import DATA, loaded, show
from training.relation_examples import RELATION_OF_PREDICATE


def run() -> None:
    counts = answers_by_relation(DATA)
    curated = [relation for relation in RELATIONS if any(own == relation for own, _ in counts)]
    rows = [{"curated": own} | {answer: counts[own, answer] for answer in RELATIONS} for own in curated]
    show("What the model takes the mouse term to be, of the human one", rows)
    always_same = sum(counts["same", answer] for answer in RELATIONS) / counts.total()
    show("The share that is right", [{"pairs": counts.total(), "model": accuracy(counts), "always same": always_same}])


def answers_by_relation(data: Path) -> Counter[tuple[str, str]]:
    """Count the pairs by their curated relation and the model's answer. The model sees the two labels alone."""
    examples = _curated(data)
    names = [(example.first, example.second) for example in examples]
    likeliest = PairClassifier(Adapter.read(SHIPPED_FOLDER)).probabilities(names).argmax(axis=1)
    return Counter((example.relation, RELATIONS[place]) for example, place in zip(examples, likeliest, strict=True))


def accuracy(counts: Counter[tuple[str, str]]) -> float:
    return sum(counts[relation, relation] for relation in RELATIONS) / counts.total()


def _curated(data: Path) -> list[Example]:
    phenotypes = loaded(data / "similarity/hp.obo.gz")
    labels = dict(zip(phenotypes.ids, phenotypes.names, strict=True))
    lines = (data / "terms/mouse-phenotypes.tsv").read_text(encoding="utf-8").splitlines()
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    return [Example(row["label"], labels[row["expected"]], RELATION_OF_PREDICATE[row["predicate"]]) for row in rows]

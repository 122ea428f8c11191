"""The pairs that nothing may be fitted on, by their names: the references of every task that measures the product."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from alignprompt.mappings import read_mappings
from alignprompt.matching.names.stemming import stem
from alignprompt.ontology import Ontology, load
from alignprompt.ontology.documents import read_documents
from alignprompt.ontology.identifiers import name_from_iri
from alignprompt.ontology.options import Naming
from alignprompt.ontology.vocabulary import LABEL, PREFERRED_NAMES, SYNONYMS
from benchmarks.tracks import all_tasks

Key = frozenset[str]
NamedPair = tuple[Iterable[str], Iterable[str]]

_TERM_LISTS = ("abstracts.tsv", "lay.tsv", "messy.tsv", "mouse-phenotypes.tsv")
_FILLERS = frozenset({"of", "the"})
_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


@cache
def key_of(name: str) -> Key:
    """Return what all ways to write a name have in common. It is looser than the matcher, and independent of it."""
    return frozenset(map(stem, _WORD.findall(_CAMEL_HUMP.sub(" ", name).casefold()))) - _FILLERS


@dataclass(frozen=True)
class Scoreboard:
    """For each name in a reference pair, the names of what it is paired with. Labels and synonyms all count."""

    partners: dict[Key, set[Key]]
    pair_count: int

    @classmethod
    def of(cls, pairs: Iterable[NamedPair]) -> Self:
        partners, count = defaultdict(set), 0
        for left_names, right_names in pairs:
            left, right = set(map(key_of, left_names)), set(map(key_of, right_names))
            for own, others in ((left, right), (right, left)):
                for key in own - {frozenset()}:
                    partners[key] |= others
            count += 1
        return cls(dict(partners), count)

    @classmethod
    def read(cls, data: Path) -> Self:
        return cls.of([*_alignment_pairs(data), *_grounded_pairs(data), *_fault_pairs(data)])

    def holds(self, left_names: Iterable[str], right_names: Iterable[str]) -> bool:
        """Say whether a name of one class and a name of the other are those of a reference pair."""
        right = set(map(key_of, right_names))
        return any(not right.isdisjoint(self.partners.get(key_of(name), ())) for name in left_names)


def names_of(ontology: Ontology, number: int) -> list[str]:
    return [ontology.names[number], *ontology.all_synonyms(number)]


def _alignment_pairs(data: Path) -> Iterator[NamedPair]:
    for source, target, reference in all_tasks(data):
        source_names, target_names = _names_by_iri(source), _names_by_iri(target)
        table = read_mappings(reference)
        for left, right in zip(table["source"], table["target"], strict=True):
            yield source_names.get(left) or [name_from_iri(left)], target_names.get(right) or [name_from_iri(right)]


@cache
def _names_by_iri(path: Path) -> dict[str, list[str]]:
    """Return the names of classes and properties alike, in every language."""
    ontology = load(path)
    names = defaultdict(list, {iri: names_of(ontology, number) for number, iri in enumerate(ontology.iris)})
    statements = read_documents(path, Naming()).statements
    for naming in (LABEL, *PREFERRED_NAMES, *SYNONYMS):
        for subject, values in statements[naming].items():
            names[subject] += [value[0] for value in values if isinstance(value, tuple)]
    return names


def _grounded_pairs(data: Path) -> Iterator[NamedPair]:
    phenotypes = load(data / "similarity/hp.obo.gz")
    numbers = {identifier: number for number, identifier in enumerate(phenotypes.ids)}
    for name in _TERM_LISTS:
        for row in _rows(data / "terms" / name):
            for identifier in re.findall(r"HP:\d+", row["expected"] or ""):
                if identifier in numbers:
                    yield [row["label"]], names_of(phenotypes, numbers[identifier])


def _fault_pairs(data: Path) -> Iterator[NamedPair]:
    for row in _rows(data / "faults/names.tsv"):
        yield [row["source"]], [row["target"]]


def _rows(path: Path) -> list[dict[str, str]]:
    """Not everyone has these lists. A fit without one cannot be measured on it, so that is said."""
    if not path.exists():
        print(f"{path} is missing: the fit may hold its pairs")
        return []
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))

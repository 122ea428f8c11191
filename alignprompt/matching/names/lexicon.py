"""Two indexes over one vocabulary, so that their names can be compared as sparse vectors."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from alignprompt.matching.names.background import Bridge, NamesByClass
from alignprompt.matching.names.compounds import Compounds, find_compounds, split_compounds
from alignprompt.matching.names.index import Index, Name
from alignprompt.matching.names.kinds import FULL, Kind
from alignprompt.matching.names.reading import Reading
from alignprompt.matching.names.shared_languages import shared_languages
from alignprompt.matching.names.words import Words
from alignprompt.matching.numbering import BagNumbers, ClassNumbers, NameNumbers
from alignprompt.matching.pairs import Pairs
from alignprompt.ontology.arrays import row_products, scale_rows
from alignprompt.ontology.hierarchy import Flags, Floats, Indices, incidence, row_of
from alignprompt.ontology.languages import ENGLISH
from alignprompt.storage.machine import collector_paused

MAX_NAMES = 40
"""Names used of one class. Classes are compared name by name, so this bounds the work."""
EMPTY_BAG = 0
"""The bag of a class that has no name. It sorts first, and equals nothing."""

_NamesByBag = dict[tuple[Words, str], Name]
"""By the bag and the language."""


class _Languages(NamedTuple):
    of_name: Indices
    of_entity: sparse.csr_array


@dataclass(frozen=True, eq=False)
class NameTable:
    """One side's names, a row each. A class's rows stand together: its label, other full names, then weak ones."""

    owner: ClassNumbers
    bag: BagNumbers
    kind: Indices
    text: list[str]
    language: list[str]
    bag_count: int

    @cached_property
    def count(self) -> Indices:
        """How many names each class has."""
        return np.bincount(self.owner)

    @cached_property
    def label(self) -> NameNumbers:
        """Each class's first row."""
        return np.cumsum(self.count) - self.count

    @cached_property
    def is_full(self) -> Flags:
        """Which rows are labels or synonyms that have words."""
        return (self.kind <= FULL) & (self.bag != EMPTY_BAG)

    @cached_property
    def has_name(self) -> Flags:
        """Which classes have a full name."""
        return self.is_full[self.label]

    @cached_property
    def full_count(self) -> Indices:
        """How many of each class's rows come before its weak names."""
        return np.bincount(self.owner[self.kind <= FULL])

    @cached_property
    def classes_by_bag(self) -> sparse.csr_array:
        """For each bag (row), the classes that have it as a full name."""
        return self.holders(FULL)

    def holders(self, up_to: Kind) -> sparse.csr_array:
        """Return for each bag (row) the classes that have it as a name of this kind, or a better one."""
        rows = (self.kind <= up_to) & (self.bag != EMPTY_BAG)
        return incidence(self.bag[rows], self.owner[rows], (self.bag_count, len(self.count)))

    def texts(self, names: NameNumbers) -> list[str]:
        """Return some names as they were written."""
        return [self.text[name] for name in names.tolist()]

    def written(self, names: NameNumbers) -> list[tuple[str, str]]:
        """Return some names as they were written, each with its language."""
        return [(self.text[name], self.language[name]) for name in names.tolist()]


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The names of two ontologies, with those that background ontologies lend them."""

    source: NameTable
    target: NameTable
    words: list[str]
    word_counts: sparse.csr_array
    """For each bag (row), how often it holds each word."""
    compounds: Mapping[str, Compounds]
    """For each language."""
    bridges: tuple[tuple[Bridge, Bridge], ...]
    """For each background ontology, the source's and the target's links to it."""

    @classmethod
    @collector_paused()
    def of(cls, source: Index, target: Index, backgrounds: Sequence[Index] = ()) -> Self:
        """Join two indexes."""
        shared = shared_languages(source, target)
        # A background that has both sides' languages translates between them.
        either = sorted({*source.coverage, *target.coverage}, key=lambda language: (language not in shared, language))
        named = [source.names_in(shared), target.names_in(shared), *(index.names_in(either) for index in backgrounds)]
        compounds = _compounds_by_language(named)
        own_source, own_target, *lenders = (_with_parts(names, compounds) for names in named)

        source_names, target_names, bridges = own_source, own_target, []
        for lender in lenders:
            from_source, from_target = Bridge.between(own_source, lender), Bridge.between(own_target, lender)
            source_names = from_source.with_lent_names(source_names, lender)
            target_names = from_target.with_lent_names(target_names, lender)
            bridges.append((from_source, from_target))

        sides = _usable(source_names, _vocabulary(target_names)), _usable(target_names, _vocabulary(source_names))
        bags = sorted({(), *(bag for by_bag in chain(*sides) for bag, _ in by_bag)})
        bag_numbers = {bag: number for number, bag in enumerate(bags)}
        words = sorted(set(chain.from_iterable(bags)))
        source_table, target_table = (_table(side, bag_numbers) for side in sides)
        return cls(source_table, target_table, words, _count_matrix(bags, words), compounds, tuple(bridges))

    def read(self, text: str, language: str) -> Reading:
        """Read a name closely."""
        return Reading.of(text, self.compounds.get(language, {}), language)

    def share_a_language(self, pairs: Pairs) -> Flags:
        """Say which pairs of entities have full names in one language."""
        source, target = self._languages
        return row_products(source.of_entity, pairs.source, target.of_entity, pairs.target) > 0

    def are_comparable(self, source_names: NameNumbers, target_names: NameNumbers) -> Flags:
        """Say which names are in one language, or are all that their entities have: German "Gift" is no gift."""
        source, target = self._languages
        comparable: Flags = source.of_name[source_names] == target.of_name[target_names]
        mixed = np.flatnonzero(~comparable)
        owners = Pairs(self.source.owner[source_names[mixed]], self.target.owner[target_names[mixed]])
        comparable[mixed] = ~self.share_a_language(owners)
        return comparable

    @cached_property
    def _languages(self) -> tuple[_Languages, _Languages]:
        numbers = {tag: number for number, tag in enumerate({*self.source.language, *self.target.language})}

        def of(names: NameTable) -> _Languages:
            of_name = np.array([numbers[tag] for tag in names.language], dtype=np.int16)
            full = names.is_full
            return _Languages(of_name, incidence(names.owner[full], of_name[full], (len(names.count), len(numbers))))

        return of(self.source), of(self.target)

    @cached_property
    def bags(self) -> sparse.csr_array:
        """For each bag (row), the words that it holds."""
        return self.word_counts.astype(bool)

    @cached_property
    def word_numbers(self) -> Mapping[str, int]:
        """Each word's number."""
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def foreign_words(self) -> Mapping[int, str]:
        """For each word of a name that is not English, that name's language."""
        return {
            word: language
            for names in (self.source, self.target)
            for row, language in enumerate(names.language)
            if language != ENGLISH
            for word in row_of(self.bags, names.bag[row])
        }

    @cached_property
    def word_lengths(self) -> Indices:
        """Each word's length."""
        return np.array([len(word) for word in self.words], dtype=np.int64)

    @cached_property
    def class_words(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        """For the source's classes (rows) and for the target's, the words of all their full names."""
        source, target = ((names.classes_by_bag.T @ self.bags).tocsr() for names in (self.source, self.target))
        return source, target

    @cached_property
    def rarity(self) -> Floats:
        """Each word's inverse class frequency, scaled so that a word of one class has 1."""
        classes = sum(matrix.shape[0] for matrix in self.class_words)
        frequency = sum(matrix.sum(axis=0) for matrix in self.class_words)
        return np.asarray(np.log((classes + 1) / np.maximum(frequency, 1)) / np.log(classes + 1))

    @cached_property
    def word_trigrams(self) -> sparse.csr_array:
        """For each word (row), its letter trigrams, weighted by their rarity among the bags."""
        trigrams = [[f" {word} "[place : place + 3] for place in range(len(word))] for word in self.words]
        counts = _count_matrix(trigrams, sorted(set(chain.from_iterable(trigrams))))
        frequency = counts.T @ self.bags.sum(axis=0)
        weights = np.log((self.bags.shape[0] + 1) / (frequency + 1)).clip(0) + 1
        return (counts @ sparse.diags_array(weights)).astype(np.float32).tocsr()

    @cached_property
    def trigrams(self) -> sparse.csr_array:
        """For each bag (row), its unit vector of trigrams."""
        return scale_rows(self.bags @ self.word_trigrams)


def _compounds_by_language(sides: Sequence[NamesByClass]) -> dict[str, Compounds]:
    full_names: dict[str, set[Words]] = defaultdict(set)
    for name in chain.from_iterable(chain(*sides)):
        full_names[name.language].add(name.words if name.kind <= FULL else ())
    return {language: find_compounds(names) for language, names in full_names.items()}


def _vocabulary(classes: NamesByClass) -> set[str]:
    return set(chain.from_iterable(name.words for names in classes for name in names))


def _with_parts(classes: NamesByClass, compounds: Mapping[str, Compounds]) -> NamesByClass:
    def split(name: Name) -> Name:
        words = split_compounds(name.words, compounds[name.language])
        return name if words is name.words else name._replace(words=words)

    return [[split(name) for name in names] for names in classes]


def _usable(classes: NamesByClass, other_vocabulary: set[str]) -> list[_NamesByBag]:
    """Keep each class's best name for each bag. A weak name that the other side cannot have is of no use."""
    usable = []
    for names in classes:
        by_bag: _NamesByBag = {}
        for name in sorted(names, key=lambda name: name.kind):
            if len(by_bag) < MAX_NAMES and (name.kind <= FULL or other_vocabulary.issuperset(name.words)):
                by_bag.setdefault((tuple(sorted(name.words)), name.language), name)
        usable.append(by_bag)
    return usable


def _table(classes: list[_NamesByBag], bag_numbers: Mapping[Words, int]) -> NameTable:
    names = [name for by_bag in classes for name in by_bag.values()]
    return NameTable(
        owner=np.repeat(np.arange(len(classes)), [len(by_bag) for by_bag in classes]),
        bag=np.array([bag_numbers[bag] for by_bag in classes for bag, _ in by_bag], dtype=np.int64),
        kind=np.array([name.kind for name in names], dtype=np.int8),
        text=[name.text for name in names],
        language=[name.language for name in names],
        bag_count=len(bag_numbers),
    )


def _count_matrix(rows: Sequence[Sequence[str]], vocabulary: list[str]) -> sparse.csr_array:
    numbers = {item: number for number, item in enumerate(vocabulary)}
    columns = np.fromiter(map(numbers.__getitem__, chain.from_iterable(rows)), dtype=np.int32)
    row_numbers = np.repeat(np.arange(len(rows), dtype=np.int32), list(map(len, rows)))
    ones = np.ones(len(columns), dtype=np.int32)
    return sparse.csr_array((ones, (row_numbers, columns)), shape=(len(rows), len(vocabulary)))

"""Pairs of names with their relation, as an ontology states it of its own entities."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from alignprompt.models.answer_words import RELATIONS
from alignprompt.models.name_pairs import IN_OTHER_ORDER, plain_name
from alignprompt.ontology import Ontology
from alignprompt.ontology.hierarchy import row_of

EntityPair = tuple[int, int]

SHARES = {"synonyms": 0.36, "twins": 0.02, "parents": 0.26, "grandparents": 0.1, "siblings": 0.1, "look-alikes": 0.16}
"""Of an ontology's examples. Parents are shown in either order, so each direction gets half of their share."""
_LABEL_SHARE = 0.6
"""How often an entity that has synonyms goes by its label. Questions mostly show labels."""
_DRAWS_AN_ENTITY = 3
"""Each draw may give other synonyms, so that a small ontology yields more examples than it has edges."""


class Example(NamedTuple):
    """What the first name is to the second: one of `RELATIONS`."""

    first: str
    second: str
    relation: str

    def reversed(self) -> "Example":
        """Return the same fact with the names in the other order."""
        return Example(self.second, self.first, RELATIONS[IN_OTHER_ORDER[RELATIONS.index(self.relation)]])

    @property
    def key(self) -> tuple[str, ...]:
        """What is alike for all ways to write the pair, in either order."""
        return tuple(sorted((plain_name(self.first), plain_name(self.second))))


def examples_of(
    ontology: Ontology, count: int, rng: random.Random, usable: Callable[[Example], bool] = lambda _: True
) -> list[Example]:
    """Draw up to `count` distinct examples. Where the ontology has too few of one kind, there are fewer."""
    drawn: dict[tuple[str, ...], Example] = {}
    for kind, candidates in _Drawer(ontology, rng).by_kind().items():
        wanted = len(drawn) + round(count * SHARES[kind])
        for example in candidates:
            if len(drawn) >= wanted:
                break
            if usable(example):
                drawn.setdefault(example.key, example)
    return list(drawn.values())


class _Drawer:
    """Examples of each kind, in random order."""

    def __init__(self, ontology: Ontology, rng: random.Random) -> None:
        self._ontology, self._rng = ontology, rng
        self._entities = ontology.matchable.nonzero()[0].tolist()
        self._names = {
            entity: [ontology.names[entity], *ontology.synonyms["exact"][entity]] for entity in self._entities
        }
        self._parents = {
            entity: [parent for parent in row_of(ontology.is_a.parents, entity) if parent in self._names]
            for entity in self._entities
        }

    def by_kind(self) -> dict[str, Iterator[Example]]:
        edges = [(entity, parent) for entity, parents in self._parents.items() for parent in parents]
        two_steps = [(entity, above) for entity, parent in edges for above in self._parents[parent]]
        return {
            "synonyms": self._synonyms(),
            "twins": (Example(names[0], names[0], "same") for names in self._shuffled(self._names.values())),
            "parents": self._related(edges),
            "grandparents": self._related(two_steps),
            "siblings": self._related(self._siblings(edges)),
            "look-alikes": self._related(self._look_alikes()),
        }

    def _shuffled(self, items: Iterable[list[str]]) -> list[list[str]]:
        listed = list(items)
        return self._rng.sample(listed, len(listed))

    def _synonyms(self) -> Iterator[Example]:
        with_synonyms = [names for names in self._names.values() if len(names) > 1]
        for _ in range(_DRAWS_AN_ENTITY):
            for names in self._shuffled(with_synonyms):
                first = self._one_of(names)
                if others := [name for name in names if plain_name(name) != plain_name(first)]:
                    yield Example(first, self._rng.choice(others), "same")

    def _related(self, pairs: Sequence[EntityPair]) -> Iterator[Example]:
        for _ in range(_DRAWS_AN_ENTITY):
            for first, second in self._rng.sample(pairs, len(pairs)):
                first_names, second_names = self._names[first], self._names[second]
                # Where two entities share a name, the names alone cannot show how they are related.
                if set(map(plain_name, first_names)).isdisjoint(map(plain_name, second_names)):
                    yield Example(self._one_of(first_names), self._one_of(second_names), self._relation(first, second))

    def _one_of(self, names: list[str]) -> str:
        return names[0] if self._rng.random() < _LABEL_SHARE else self._rng.choice(names)

    def _relation(self, first: int, second: int) -> str:
        if second in self._ancestors(first):
            return "narrower"
        return "broader" if first in self._ancestors(second) else "different"

    def _ancestors(self, entity: int) -> set[int]:
        found: set[int] = set()
        waiting = list(self._parents[entity])
        while waiting:
            if (ancestor := waiting.pop()) not in found:
                found.add(ancestor)
                waiting += self._parents[ancestor]
        return found

    def _siblings(self, edges: list[EntityPair]) -> list[EntityPair]:
        children = defaultdict(list)
        for child, parent in edges:
            children[parent].append(child)
        return self._pairs_within(children.values())

    def _look_alikes(self) -> list[EntityPair]:
        """Labels that differ in one word, as opposites and numbered siblings do, and neighbours in the alphabet."""
        labels = {entity: plain_name(names[0]) for entity, names in self._names.items()}
        by_other_words = defaultdict(list)
        for entity, label in labels.items():
            words = label.split()
            by_other_words[frozenset(words)].append(entity)
            for word in dict.fromkeys(words):
                if others := frozenset(words) - {word}:
                    by_other_words[others].append(entity)
        alphabetical = sorted(labels, key=labels.__getitem__)
        return self._pairs_within(by_other_words.values()) + list(pairwise(alphabetical))

    def _pairs_within(self, groups: Iterable[list[int]]) -> list[EntityPair]:
        """Chain each group at random, so that a large one does not give the square of its size."""
        return [pair for group in groups for pair in pairwise(self._rng.sample(group, len(group)))]

"""Make ontologies such as people bring out of those that we have: smaller, poorer in names, flat, mistyped."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from alignprompt.ontology import Ontology
from alignprompt.ontology.entities import EntityRecord, Scope, Tie
from alignprompt.ontology.hierarchy import row_of

NamesOfClass = list[tuple[Scope, str]]
"""The label first."""
Records = dict[str, EntityRecord]

SHORTEST_MISTYPED = 6
MOST_RELATIVES = 20
MOST_RELATED = 6
"""Related synonyms kept of a class. Some ontologies list dozens of formulas as such."""
RELATED_ON_BOTH_SIDES = 0.1
"""Two groups of authors seldom think of the same loose synonym."""
LABEL_FROM_RELATED = 0.15
"""What is a loose synonym to one group is sometimes the only name that another has."""


@dataclass(frozen=True)
class Shape:
    """The share that is kept of an ontology's classes, synonyms and edges; and that of classes with a fault.

    A misplaced class stands under a relative of its parent, as where other authors have drawn the hierarchy.
    """

    classes: float = 1.0
    synonyms: float = 1.0
    edges: float = 1.0
    typos: float = 0.0
    misplaced: float = 0.0


WHOLE = Shape()


def thinned(ontology: Ontology, shape: Shape, rng: random.Random) -> Ontology:
    if shape == WHOLE:
        return ontology
    names = {number: exact_names(ontology, number) + _related(ontology, number) for number in usable_classes(ontology)}
    return _shaped(ontology, names, shape, rng)


def dealt_out(
    ontology: Ontology, classes: Iterable[int], shapes: tuple[Shape, Shape], agreement: float, rng: random.Random
) -> tuple[Ontology, Ontology]:
    """Deal each class's names out to two copies, as if two groups had named it.

    `agreement` is the chance that the second group also knows the first one's label.
    """
    first, second = {}, {}
    for number in classes:
        hands = two_hands(exact_names(ontology, number), agreement, rng)
        for name in _related(ontology, number):
            for hand in hands if rng.random() < RELATED_ON_BOTH_SIDES else [rng.choice(hands)]:
                hand.append(name)
        if (loose := [text for scope, text in hands[0] if scope == "related"]) and rng.random() < LABEL_FROM_RELATED:
            hands[1] = [("exact", rng.choice(loose))]
        first[number], second[number] = rng.sample(hands, 2)
    return _shaped(ontology, first, shapes[0], rng), _shaped(ontology, second, shapes[1], rng)


def usable_classes(ontology: Ontology) -> list[int]:
    return ontology.matchable.nonzero()[0].tolist()


def neighbourhoods(ontology: Ontology, count: int, size: int, rng: random.Random) -> list[int]:
    """Draw about `count` classes in families of up to `size`, so that each comes with its look-alikes."""
    usable = usable_classes(ontology)
    if count >= len(usable):
        return usable
    drawn: set[int] = set()
    while len(drawn) < count:
        family = [rng.choice(usable)]
        for member in family:
            if len(family) >= size:
                break
            relatives = ontology.is_a.relatives(member, size)
            family += [other for other in dict.fromkeys(relatives) if other not in family]
        drawn.update(family[:size])
    return sorted(drawn)


def exact_names(ontology: Ontology, number: int) -> NamesOfClass:
    return [("exact", text) for text in (ontology.names[number], *ontology.synonyms["exact"][number])]


def _related(ontology: Ontology, number: int) -> NamesOfClass:
    return [("related", text) for text in ontology.synonyms["related"][number][:MOST_RELATED]]


def two_hands(names: NamesOfClass, agreement: float, rng: random.Random) -> list[NamesOfClass]:
    if len(names) == 1:
        return [list(names), list(names)]
    names = rng.sample(names, len(names))
    cut = rng.randrange(1, len(names))
    first, second = names[:cut], names[cut:]
    if rng.random() < agreement:
        as_label = rng.random() < 2 / 3
        second.insert(0 if as_label else len(second), first[0])
    return [first, second]


def _shaped(ontology: Ontology, names: dict[int, NamesOfClass], shape: Shape, rng: random.Random) -> Ontology:
    return Ontology.from_records(shaped_records(ontology, names, shape, rng), ontology.origin)


def shaped_records(ontology: Ontology, names: dict[int, NamesOfClass], shape: Shape, rng: random.Random) -> Records:
    """A class that is dropped hands its children up to its parents, and its properties too."""
    kept = {number for number in names if rng.random() < shape.classes} or {next(iter(names))}
    tied = {tie: ontology.tied(tie) for tie in ("domain", "range") if tie in ontology.ties}

    @cache
    def kept_parents(number: int) -> frozenset[int]:
        parents = row_of(ontology.is_a.acyclic, number)
        return frozenset().union(*({parent} if parent in kept else kept_parents(parent) for parent in parents))

    def stand_in(number: int) -> int:
        """Return the class whose parents this one gets: itself, or a cousin or an aunt if it is misplaced."""
        parents = row_of(ontology.is_a.acyclic, number)
        if not parents or rng.random() >= shape.misplaced:
            return number
        near = ontology.is_a.relatives(rng.choice(parents), MOST_RELATIVES)
        cousins = row_of(ontology.is_a.children, rng.choice(near), MOST_RELATIVES) if near else []
        no_deeper = [other for other in cousins or near if ontology.is_a.depth[other] <= ontology.is_a.depth[number]]
        return rng.choice(no_deeper or [number])

    def some_edges(numbers: Iterable[int]) -> list[str]:
        return [ontology.iris[number] for number in sorted(numbers) if rng.random() < shape.edges]

    def some_ends(number: int, tie: Tie) -> list[str]:
        """Other authors give a property to a more general class, or a more special one."""
        ends = set()
        for end in row_of(tied[tie], number):
            near = row_of(ontology.is_a.parents, end) + row_of(ontology.is_a.children, end, MOST_RELATIVES)
            near = [other for other in near if other in kept]
            if near and rng.random() < shape.misplaced / 2:
                end = rng.choice(near)
            ends |= {end} if end in kept else kept_parents(end)
        return some_edges(ends)

    records = {}
    for number in sorted(kept):
        (_, label), *synonyms = names[number]
        records[ontology.iris[number]] = EntityRecord(
            label=mistyped(label, rng) if rng.random() < shape.typos else label,
            synonyms=[synonym for synonym in synonyms if rng.random() < shape.synonyms],
            parents=some_edges(kept_parents(stand_in(number))),
            links=[("part_of", whole) for whole in some_edges(row_of(ontology.part_of.parents, number))],
            kind=ontology.kind_of(number),
            ties=tuple((tie, end) for tie in tied for end in some_ends(number, tie)),
            datatype=ontology.datatypes.get(number),
        )
    return records


def mistyped(label: str, rng: random.Random) -> str:
    """Drop, double or replace a letter of the longest word, or exchange two."""
    word = max(label.split(), key=len)
    if len(word) < SHORTEST_MISTYPED or not word.isalpha():
        return label
    place = rng.randrange(2, len(word) - 1)
    start, letter, following, end = word[:place], word[place], word[place + 1], word[place + 2 :]
    slip = rng.choice([following, 2 * letter + following, rng.choice("aeiou") + following, following + letter])
    return label.replace(word, start + slip + end, 1)

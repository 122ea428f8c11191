"""Deal a part of an ontology out to two copies that overlap as much as is wanted."""

import random
from dataclasses import replace

from alignprompt.matching.problem import Problem
from alignprompt.ontology import Ontology
from alignprompt.ontology.entities import EntityKind, EntityRecord
from alignprompt.ontology.hierarchy import row_of
from training import statements
from training.statements import Copies
from training.styles import Style
from training.task import Task, same_ids
from training.variation import NamesOfClass, Records, Shape, shaped_records

Hands = dict[int, list[NamesOfClass]]
"""For each entity, its names on the first side and on the second."""

OVERLAPS = (0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1.0)
"""The share of the classes that are dealt to both sides."""
NAMES_THE_PARENT = 0.8
HOMONYMOUS_CLASSES = 0.05


def two_copies(ontology: Ontology, hands: Hands, shape: Shape, overlap: float, rng: random.Random) -> Copies:
    """Deal the entities out. A property goes with its domain, and is shared less often than that is."""
    classes = [number for number in hands if number < len(ontology.classes)]
    sides = _dealt(classes, overlap, rng)
    if shape.edges:
        for side in sides:
            _add_parents(ontology, side, set(classes), rng)
    domains, shared = ontology.tied("domain"), rng.uniform(0.2, 1)
    for number in hands.keys() - classes:
        able = [side for side in sides if side.intersection(row_of(domains, number))] or [rng.choice(sides)]
        for side in able if rng.random() < shared else [rng.choice(able)]:
            side.add(number)
    first, second = (
        shaped_records(ontology, {number: hands[number][place] for number in sorted(side)}, shape, rng)
        for place, side in enumerate(sides)
    )
    _add_homonymous_classes((first, second), hands, ontology, rng)
    _add_homonymous_properties((first, second), hands, ontology, rng)
    return first, second


def task_of(name: str, ontology: Ontology, copies: Copies, rng: random.Random, topic: str | None = None) -> Task:
    if rng.random() < 1 / 4:
        statements.add_cross_references(ontology, copies, rng)
    if rng.random() < 1 / 3:
        statements.add_disjointness(ontology, copies, rng)
    for side, records in enumerate(copies if topic else ()):
        Style.drawn(topic, rng).apply(records, side, rng)
    kinds = ["classes", "properties"]
    if rng.random() < 1 / 6:
        statements.add_instances(ontology, copies, rng)
    elif topic and rng.random() < 1 / 4:
        statements.add_individuals(copies, rng.sample(ontology.names, 60), rng)
        kinds.append("individuals")
    numbers: dict[str, int] = {}
    problem = Problem(*(without_words_in_iris(records, numbers).with_kinds(kinds) for records in copies))
    return same_ids(name, problem, 1.0, ignore_xrefs=False)


def properties_of(ontology: Ontology, classes: list[int], rng: random.Random) -> list[int]:
    """Return about as many properties of the classes as there are classes."""
    owned = ontology.tied("domain").T.tocsr()
    found = sorted({own for number in classes for own in row_of(owned, number) if ontology.matchable[own]})
    return rng.sample(found, min(len(found), len(classes)))


def without_words_in_iris(records: Records, numbers: dict[str, int]) -> Ontology:
    """English IRIs would give a translation away. `numbers` gives an IRI the same number on both sides."""

    def opaque(iri: str) -> str:
        return f"entity:{numbers.setdefault(iri, len(numbers)):06}"

    renamed = {
        opaque(iri): replace(
            record,
            parents=list(map(opaque, record.parents)),
            links=[(relation, opaque(other)) for relation, other in record.links],
            ties=tuple((tie, opaque(other)) for tie, other in record.ties),
        )
        for iri, record in records.items()
    }
    return Ontology.from_records(renamed, "a copy")


def _dealt(classes: list[int], overlap: float, rng: random.Random) -> tuple[set[int], set[int]]:
    """The classes that are on one side only may mostly be on the same one."""
    first_share = rng.choice([0.5, 0.5, 0.9])
    sides = {classes[0]}, {classes[0]}
    for number in classes:
        for side in sides if rng.random() < overlap else [sides[rng.random() > first_share]]:
            side.add(number)
    return sides


def _add_parents(ontology: Ontology, side: set[int], allowed: set[int], rng: random.Random) -> None:
    """Who names a special class mostly names the general one too. So it is the general ones that two sides share."""
    parents = {parent for number in side for parent in row_of(ontology.is_a.parents, number)}
    side.update(parent for parent in sorted(parents & allowed) if rng.random() < NAMES_THE_PARENT)


def _add_homonymous_classes(copies: Copies, hands: Hands, ontology: Ontology, rng: random.Random) -> None:
    """Give the second side a few of the first's own one-word names, for classes that stand somewhere else."""
    first, second = copies
    parents = sorted({iri for record in second.values() if record.kind == EntityKind.CLASS for iri in record.parents})
    for iri, record in first.items():
        number = ontology.index[iri]
        is_open = record.kind == EntityKind.CLASS and iri not in second and " " not in ontology.names[number]
        if parents and is_open and rng.random() < HOMONYMOUS_CLASSES:
            (_, label), *_ = hands[number][1]
            second[f"{iri}/homonym"] = EntityRecord(label, parents=[rng.choice(parents)])


def _add_homonymous_properties(copies: Copies, hands: Hands, ontology: Ontology, rng: random.Random) -> None:
    """Give the second side some of the first's properties as another class's. Short names are used so most."""
    first, second = copies
    classes = [iri for iri, record in second.items() if record.kind == EntityKind.CLASS]
    share = rng.choice([0.2, 0.5, 0.8])
    for iri, record in first.items():
        if record.kind == EntityKind.CLASS or iri in second:
            continue
        number = ontology.index[iri]
        if rng.random() < share / len(ontology.names[number].split()) ** 2:
            (_, label), *_ = hands[number][1]
            domains = row_of(ontology.tied("domain"), number)
            near = [ontology.iris[other] for own in domains for other in ontology.is_a.relatives(own, 4)]
            near = [other for other in near if other in second]
            ranges = [end if end in second else rng.choice(classes) for tie, end in record.ties if tie == "range"]
            ties = ("domain", rng.choice(rng.choice([classes, near or classes]))), *(("range", end) for end in ranges)
            second[f"{iri}/homonym"] = replace(record, label=label, parents=[], ties=ties)

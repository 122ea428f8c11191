"""Give two copies of an ontology what files state besides names, as faulty as it is in real ones."""

import random
from collections import defaultdict
from itertools import combinations

from alignprompt.ontology import Ontology
from alignprompt.ontology.entities import EntityKind, EntityRecord
from training.variation import MOST_RELATIVES, Records

Copies = tuple[Records, Records]

MOST_DISJOINT_SIBLINGS = 12


def add_cross_references(ontology: Ontology, copies: Copies, rng: random.Random) -> None:
    """Both cite a third vocabulary. Some citations are of a neighbour, as where a reference is only nearly the same."""
    coverage, accuracy = rng.choice([0.2, 0.5, 0.9]), rng.choice([0.4, 0.7, 0.9, 0.97, 1.0])
    for records in copies:
        for iri, record in _originals(ontology, records):
            if rng.random() < coverage:
                record.cross_references = (f"THIRD:{_perhaps_neighbour(ontology, ontology.index[iri], accuracy, rng)}",)


def add_instances(ontology: Ontology, copies: Copies, rng: random.Random) -> None:
    """Each side knows some of the same individuals, and types some of them by a neighbour."""
    known, accuracy = rng.choice([0.2, 0.5, 0.9]), rng.choice([0.6, 0.8, 0.95])
    classes = sorted({iri for records in copies for iri, record in records.items() if record.kind == EntityKind.CLASS})
    counts = {iri: rng.choice([0, 1, 3, 10, 25]) for iri in classes}
    for side, records in enumerate(copies):
        for iri, count in counts.items():
            for place in range(count):
                owner = ontology.iris[_perhaps_neighbour(ontology, ontology.index[iri], accuracy, rng)]
                if owner in records and rng.random() < known:
                    individual = EntityRecord(f"{iri} {place}", kind=EntityKind.INDIVIDUAL, ties=(("type", owner),))
                    records[f"individual:{side}/{iri}/{place}"] = individual


def add_definitions(ontology: Ontology, copies: Copies, rng: random.Random) -> None:
    """One side has the real definitions. The other has copied a few, and words the rest in its own way."""
    copied = rng.choice([0, 0, 0.3])
    words = [word for text in rng.choices(ontology.definitions, k=50) if text for word in text.split()]
    for iri, record in _originals(ontology, copies[0]):
        record.definition = ontology.definitions[ontology.index[iri]]
    for iri, record in _originals(ontology, copies[1]):
        number = ontology.index[iri]
        if (own := ontology.definitions[number]) and rng.random() < copied:
            record.definition = own
        elif own and words:
            near = ontology.definitions[_perhaps_neighbour(ontology, number, 0, rng)] or ""
            kept = rng.uniform(0.05, 0.6)
            mixed = [word for word in own.split() if rng.random() < kept]
            mixed += [word for word in near.split() if rng.random() < 1 / 4]
            record.definition = " ".join(mixed + rng.choices(words, k=rng.randrange(3, 12)))


def add_disjointness(copies: Copies, rng: random.Random) -> None:
    """In some families, the siblings exclude each other."""
    for records in copies:
        children = defaultdict(list)
        for iri, record in records.items():
            if record.kind == EntityKind.CLASS:
                children[min(record.parents, default=None)].append(iri)
        for siblings in children.values():
            if rng.random() < 1 / 2:
                for first, second in combinations(siblings[:MOST_DISJOINT_SIBLINGS], 2):
                    records[first].ties += (("disjoint", second),)


def _originals(ontology: Ontology, records: Records) -> list[tuple[str, EntityRecord]]:
    """Leave out the entities that were made up."""
    return [(iri, record) for iri, record in records.items() if iri in ontology.index]


def _perhaps_neighbour(ontology: Ontology, number: int, accuracy: float, rng: random.Random) -> int:
    if rng.random() < accuracy:
        return number
    return rng.choice(ontology.is_a.relatives(number, MOST_RELATIVES) or [number])

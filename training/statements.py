"""Give two copies of an ontology what files state besides names, as faulty as it is in real ones."""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from alignprompt.ontology import Ontology
from alignprompt.ontology.entities import EntityKind, EntityRecord
from alignprompt.ontology.hierarchy import row_of
from training.variation import MOST_RELATED, MOST_RELATIVES, Records, exact_names

Copies = tuple[Records, Records]

MOST_DISJOINT_SIBLINGS = 12


def add_cross_references(ontology: Ontology, copies: Copies, rng: random.Random) -> None:
    """Both cite a third vocabulary. Some citations are of a neighbour, as where a reference is only nearly the same."""
    coverage, accuracy = rng.choice([0.2, 0.5, 0.9]), rng.choice([0.4, 0.7, 0.9, 0.97, 1.0, 1.0])
    for records in copies:
        for iri, record in _originals(ontology, records):
            if rng.random() < coverage:
                record.cross_references = (f"THIRD:{_perhaps_neighbour(ontology, ontology.index[iri], accuracy, rng)}",)


def add_instances(ontology: Ontology, copies: Copies, rng: random.Random) -> None:
    """Each side knows some of the same individuals, and types some of them by a neighbour."""
    known, accuracy = rng.choice([0.2, 0.5, 0.9]), rng.choice([0.6, 0.8, 0.95])
    classes = sorted({iri for records in copies for iri in records if iri in ontology.classes.index})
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


def add_related_synonyms(ontology: Ontology, copies: Copies, rng: random.Random) -> None:
    """The first side lists loose synonyms. Some are the class's own, and some are a neighbour's names."""
    accuracy = rng.choice([0.3, 0.5, 0.7])
    for iri, record in _originals(ontology, copies[0]):
        if rng.random() < 1 / 2:
            names = exact_names(ontology, _perhaps_neighbour(ontology, ontology.index[iri], accuracy, rng))
            record.synonyms += [("related", text) for _, text in names[:MOST_RELATED]]
            # Without any exact synonym, the matcher would take it that scopes are not in use.
            record.synonyms.append(("exact", f"{record.label} (thing)"))


def add_individuals(copies: Copies, names: Sequence[str], rng: random.Random) -> None:
    """Give both sides individuals to be matched. Some names belong to two individuals of different classes."""
    classes = [[iri for iri, record in records.items() if record.kind == EntityKind.CLASS] for records in copies]
    for place, name in enumerate(names):
        owner, are_namesakes = rng.choice(classes[0]), rng.random() < 1 / 3
        copies[0][f"individual:{place}"] = EntityRecord(name, kind=EntityKind.INDIVIDUAL, ties=(("type", owner),))
        if are_namesakes:
            iri, types = f"individual:{place}/namesake", [rng.choice(classes[1])]
        else:
            iri, types = f"individual:{place}", [owner] if rng.random() < 2 / 3 else copies[0][owner].parents
        if types := [own for own in types if own in copies[1]]:
            copies[1][iri] = EntityRecord(name, kind=EntityKind.INDIVIDUAL, ties=(("type", types[0]),))


def add_disjointness(ontology: Ontology, copies: Copies, rng: random.Random) -> None:
    """Siblings exclude each other. That is seldom stated of a class that holds a stray one on either side."""
    holding_strays = set()
    for records in copies:
        for iri, record in _originals(ontology, records):
            above = {ontology.iris[number] for number in row_of(ontology.is_a.ancestors, ontology.index[iri])}
            for parent in set(record.parents) - above:
                holding_strays |= {parent, *(own for own in records[parent].parents if own not in above)}
    for records in copies:
        children = defaultdict(list)
        for iri, record in _originals(ontology, records):
            if record.kind == EntityKind.CLASS and (iri not in holding_strays or rng.random() < 1 / 10):
                children[min(record.parents, default=None)].append(iri)
        for siblings in children.values():
            for first, second in combinations(siblings[:MOST_DISJOINT_SIBLINGS], 2):
                records[first].ties += (("disjoint", second),)


def _originals(ontology: Ontology, records: Records) -> list[tuple[str, EntityRecord]]:
    """Leave out the entities that were made up."""
    return [(iri, record) for iri, record in records.items() if iri in ontology.index]


def _perhaps_neighbour(ontology: Ontology, number: int, accuracy: float, rng: random.Random) -> int:
    if rng.random() < accuracy:
        return number
    return rng.choice(ontology.is_a.relatives(number, MOST_RELATIVES) or [number])

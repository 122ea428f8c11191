"""Small English tasks of every degree of overlap: thesauri, and schemas with properties."""

import random
from collections.abc import Iterator
from dataclasses import replace

from alignprompt.ontology import Ontology
from training import statements
from training.dealing import OVERLAPS, properties_of, task_of, two_copies
from training.sources import Sources
from training.task import Task
from training.variation import Shape, exact_names, neighbourhoods, two_hands

LISTS = {"wordnet": 70, "hpo": 40, "cl": 8, "zfa": 8, "fbbt": 8, "nci": 12, "fma": 12}
SCHEMAS = {"dbpedia": 50, "schema": 50, "wordnet": 60}


def lists(sources: Sources, rng: random.Random) -> Iterator[Task]:
    """Families or scattered terms, which the two sides call by different ones of their synonyms."""
    for name, count in LISTS.items():
        ontology = sources.ontology(name)
        for _ in range(count):
            classes = neighbourhoods(ontology, rng.choice([80, 200, 400]), rng.choice([1, 8, 60]), rng)
            agreement = rng.choice([0.3, 0.6, 0.9])
            hands = {number: two_hands(exact_names(ontology, number), agreement, rng) for number in classes}
            shape = Shape(synonyms=rng.choice([0, 0, 0, 0.5]), edges=rng.choice([0, 0.9]), misplaced=0.3)
            copies = two_copies(ontology, hands, shape, rng.choice(OVERLAPS), rng)
            if rng.random() < 1 / 3:
                statements.add_related_synonyms(ontology, copies, rng)
            if rng.random() < 1 / 3 and any(ontology.definitions):
                statements.add_definitions(ontology, copies, rng)
            task = task_of(f"lists: {name}", ontology, copies, rng)
            yield replace(task, with_encoder=rng.random() > 1 / 10)


def schemas(sources: Sources, rng: random.Random) -> Iterator[Task]:
    """A part of a schema, as two groups with their own habits would have written it."""
    for name, count in SCHEMAS.items():
        ontology = sources.ontology(name, with_properties=True)
        for _ in range(count):
            top, classes = _branch(ontology, rng.choice([60, 120]), rng)
            entities = classes + properties_of(ontology, classes, rng)
            agreement = rng.choice([0.3, 0.6, 0.9])
            hands = {number: two_hands(exact_names(ontology, number), agreement, rng) for number in entities}
            shape = Shape(synonyms=0, edges=0.9, misplaced=0.3)
            copies = two_copies(ontology, hands, shape, rng.choice(OVERLAPS[:-2]), rng)
            if rng.random() < 1 / 3 and any(ontology.definitions):
                statements.add_definitions(ontology, copies, rng)
            task = task_of(f"schemas: {name}", ontology, copies, rng, topic=ontology.names[top].lower().split()[-1])
            yield replace(task, weight=2.0)


def _branch(ontology: Ontology, size: int, rng: random.Random) -> tuple[int, list[int]]:
    """Return a class, and the classes nearest to it."""
    hierarchy = ontology.classes.is_a
    top = rng.choice((hierarchy.children.sum(axis=1) >= 3).nonzero()[0].tolist())
    family = [top]
    for member in family:
        if len(family) < size:
            family += [other for other in dict.fromkeys(hierarchy.relatives(member, 12)) if other not in family]
    return top, family[:size]

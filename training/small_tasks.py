"""Small tasks of every degree of overlap: thesauri, schemas with properties, and pairs of languages."""

import random
from collections.abc import Iterator
from dataclasses import replace

from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from alignprompt.matching.problem import Problem
from alignprompt.ontology import Ontology
from alignprompt.ontology.entities import EntityKind, EntityRecord
from alignprompt.ontology.hierarchy import row_of
from training import statements
from training.sources import Sources
from training.statements import Copies
from training.styles import Style
from training.task import Task, same_ids
from training.variation import NamesOfClass, Records, Shape, exact_names, neighbourhoods, shaped_records, two_hands

Hands = dict[int, list[NamesOfClass]]
"""For each entity, its names on the first side and on the second."""

LISTS = {"wordnet": 70, "hpo": 20, "cl": 8, "zfa": 8, "fbbt": 8, "nci": 8, "fma": 8}
SCHEMAS = {"dbpedia": 30, "schema": 30, "wordnet": 40}
TRANSLATED = {"dbpedia": ("de", "de", "fr", "nl", "es", "it", "pt", "el", "ja"), "subjects": ("de", "es", "sv", "uk")}
RARE_WORD_LANGUAGES = ("de", "fr", "it", "es", "nl", "pt", "el")
TASKS_A_LANGUAGE = 10
OVERLAPS = (0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1.0)
"""The share of the entities that are on both sides."""
FEWEST_ENTITIES = 20
NAMES_THE_PARENT = 0.8


def lists(sources: Sources, rng: random.Random) -> Iterator[Task]:
    """Families or scattered terms, which the two sides call by different ones of their synonyms."""
    for name, count in LISTS.items():
        ontology = sources.ontology(name)
        for _ in range(count):
            classes = neighbourhoods(ontology, rng.choice([80, 200, 400]), rng.choice([1, 8, 60]), rng)
            agreement = rng.choice([0.3, 0.6, 0.9])
            hands = {number: two_hands(exact_names(ontology, number), agreement, rng) for number in classes}
            shape = Shape(synonyms=rng.choice([0, 0, 0, 0.5]), edges=rng.choice([0, 0.9]), misplaced=0.3)
            copies = _copies(ontology, hands, shape, rng.choice(OVERLAPS), rng)
            if rng.random() < 1 / 3 and any(ontology.definitions):
                statements.add_definitions(ontology, copies, rng)
            task = _task(f"lists: {name}", ontology, copies, rng)
            yield replace(task, with_encoder=rng.random() > 1 / 10)


def schemas(sources: Sources, rng: random.Random) -> Iterator[Task]:
    """A part of a schema, as two groups with their own habits would have written it."""
    for name, count in SCHEMAS.items():
        ontology = sources.ontology(name, with_properties=True)
        for _ in range(count):
            top, classes = _branch(ontology, rng.choice([60, 120]), rng)
            entities = classes + _properties_of(ontology, classes, rng)
            hands = {number: two_hands(exact_names(ontology, number), 0.9, rng) for number in entities}
            shape = Shape(synonyms=0, edges=0.9, misplaced=0.3)
            copies = _copies(ontology, hands, shape, rng.choice(OVERLAPS[:-2]), rng)
            if rng.random() < 1 / 3 and any(ontology.definitions):
                statements.add_definitions(ontology, copies, rng)
            task = _task(f"schemas: {name}", ontology, copies, rng, topic=ontology.names[top].lower().split()[-1])
            yield replace(task, weight=2.0)


def translations(sources: Sources, rng: random.Random) -> Iterator[Task]:
    """One side has the labels of one language, and the other those of English or of a third."""
    for name, languages in TRANSLATED.items():
        ontology = sources.ontology(name, with_properties=True)
        for language in TASKS_A_LANGUAGE * languages:
            other = rng.choice(["en", "en", "en", *{"de": ["fr", "es"]}.get(language, ["de"])])
            labels = labels_in(ontology, language), labels_in(ontology, other)
            classes = neighbourhoods(ontology.classes, rng.choice([60, 150, 400]), 60, rng)
            entities = [number for number in classes if number in labels[0] and number in labels[1]]
            entities += [own for own in _properties_of(ontology, classes, rng) if own in labels[0] and own in labels[1]]
            if len(set(entities) & set(classes)) < FEWEST_ENTITIES:
                continue
            hands = {number: [[("exact", side[number])] for side in labels] for number in entities}
            shape = Shape(edges=rng.choice([0, 0.9, 0.9, 0.9]), misplaced=0.3)
            copies = _copies(ontology, hands, shape, rng.choice(OVERLAPS), rng)
            for records, tag in zip(copies, (language, other), strict=True):
                for record in records.values():
                    record.language = tag
            yield _task(f"translations: {name}", ontology, copies, rng)


def rare_words(sources: Sources, rng: random.Random) -> Iterator[Task]:
    """A few translations among many words from the dictionary, which an encoder hardly knows, as in a thesaurus."""
    ontology, english = sources.ontology("dbpedia"), sources.ontology("wordnet").names
    for language in RARE_WORD_LANGUAGES:
        words, labels = _dictionary(language), (labels_in(ontology, language), labels_in(ontology, "en"))
        pool, translated = rng.sample(words, 2_000), sorted(labels[0].keys() & labels[1].keys())
        for count in (100, 300, 1_000, 2_000):
            shared = rng.sample(translated, rng.choice([3, 10, 30]))
            fillers = rng.sample(pool, count), rng.sample(english, rng.choice([40, 100]))
            sides = [
                {f"entity:{number:06}": EntityRecord(own[number], language=tag) for number in shared}
                | {f"{tag}:{place:06}": EntityRecord(word, language=tag) for place, word in enumerate(filler)}
                for own, tag, filler in zip(labels, (language, "en"), fillers, strict=True)
            ]
            problem = Problem(*(Ontology.from_records(records, "a list") for records in sides))
            yield same_ids(f"rare words: {language}", problem, 2.0)


def _dictionary(language: str) -> list[str]:
    lemmas = set(DefaultDictionaryFactory().get_dictionary(language).values())
    return sorted(word for word in lemmas if word.isalpha() and (language != "de" or word.istitle()))


def labels_in(ontology: Ontology, language: str) -> dict[int, str]:
    own = {number: ontology.names[number] for number, tag in enumerate(ontology.label_languages) if tag == language}
    translated = ontology.translations.items()
    return {number: name.text for number, names in translated for name in names if name.language == language} | own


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
    return Ontology.from_records(renamed, "a copy").with_kinds(["classes", "properties"])


def _copies(ontology: Ontology, hands: Hands, shape: Shape, overlap: float, rng: random.Random) -> Copies:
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
    _add_homonyms((first, second), hands, ontology, rng)
    return first, second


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


def _add_homonyms(copies: Copies, hands: Hands, ontology: Ontology, rng: random.Random) -> None:
    """Give the second side some of the first's own properties, but as those of another class: a title is many things."""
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


def _task(name: str, ontology: Ontology, copies: Copies, rng: random.Random, topic: str | None = None) -> Task:
    if rng.random() < 1 / 5:
        statements.add_cross_references(ontology, copies, rng)
    if rng.random() < 1 / 3:
        statements.add_disjointness(copies, rng)
    for side, records in enumerate(copies if topic else ()):
        Style.drawn(topic, rng).apply(records, side, rng)
    if rng.random() < 1 / 6:
        statements.add_instances(ontology, copies, rng)
    numbers: dict[str, int] = {}
    problem = Problem(*(without_words_in_iris(records, numbers) for records in copies))
    return same_ids(name, problem, 1.0, ignore_xrefs=False)


def _branch(ontology: Ontology, size: int, rng: random.Random) -> tuple[int, list[int]]:
    """Return a class, and the classes nearest to it."""
    hierarchy = ontology.classes.is_a
    top = rng.choice((hierarchy.children.sum(axis=1) >= 3).nonzero()[0].tolist())
    family = [top]
    for member in family:
        if len(family) < size:
            family += [other for other in dict.fromkeys(hierarchy.relatives(member, 12)) if other not in family]
    return top, family[:size]


def _properties_of(ontology: Ontology, classes: list[int], rng: random.Random) -> list[int]:
    """Return about as many properties of the classes as there are classes."""
    owned = ontology.tied("domain").T.tocsr()
    found = sorted({own for number in classes for own in row_of(owned, number) if ontology.matchable[own]})
    return rng.sample(found, min(len(found), len(classes)))

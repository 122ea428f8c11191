"""Tasks in other languages than English."""

import random
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from alignprompt.matching.problem import Problem
from alignprompt.ontology import Ontology
from alignprompt.ontology.entities import EntityRecord
from training.dealing import OVERLAPS, properties_of, task_of, two_copies, without_words_in_iris
from training.sources import Sources
from training.task import Task, same_ids
from training.variation import Records, Shape, neighbourhoods

TRANSLATED = {"dbpedia": ("de", "de", "fr", "nl", "es", "it", "pt", "el", "ja"), "subjects": ("de", "es", "sv", "uk")}
TASKS_A_LANGUAGE = 10
FEWEST_ENTITIES = 20
RARE_WORD_LANGUAGES = ("de", "fr", "it", "es", "nl", "pt", "el")
FOREIGN_LANGUAGES = (*RARE_WORD_LANGUAGES, "ru", "hi", "pl", "sv")

_LETTERS = regex.compile(r"[\p{L}\p{M}]+")


def translations(sources: Sources, rng: random.Random) -> Iterator[Task]:
    """One side has the labels of one language, and the other those of English or of a third."""
    for name, languages in TRANSLATED.items():
        ontology = sources.ontology(name, with_properties=True)
        for language in TASKS_A_LANGUAGE * languages:
            other = rng.choice(["en", "en", "en", *{"de": ["fr", "es"]}.get(language, ["de"])])
            labels = labels_in(ontology, language), labels_in(ontology, other)
            classes = neighbourhoods(ontology.classes, rng.choice([60, 150, 400]), 60, rng)
            entities = [number for number in classes if number in labels[0] and number in labels[1]]
            entities += [own for own in properties_of(ontology, classes, rng) if own in labels[0] and own in labels[1]]
            if len(set(entities) & set(classes)) < FEWEST_ENTITIES:
                continue
            hands = {number: [[("exact", side[number])] for side in labels] for number in entities}
            shape = Shape(edges=rng.choice([0, 0.9, 0.9, 0.9]), misplaced=0.3)
            copies = two_copies(ontology, hands, shape, rng.choice(OVERLAPS), rng)
            for records, tag in zip(copies, (language, other), strict=True):
                for record in records.values():
                    record.language = tag
            task = task_of(f"translations: {name}", ontology, copies, rng)
            yield replace(task, with_encoder=rng.random() > 1 / 10)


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
            # A word that two languages spell alike may well mean the same in both.
            spelled = {
                name.casefold(): iri for iri, name in zip(problem.target.iris, problem.target.names, strict=True)
            }
            alike = {(iri, spelled.get(record.label.casefold())) for iri, record in sides[0].items()}
            task = same_ids(f"rare words: {language}", problem, 2.0)
            yield replace(task, undecided=alike - task.matches)


def foreign_look_alikes(sources: Sources, rng: random.Random) -> Iterator[Task]:
    """Two lists in one language. Some words are on both, perhaps inflected; others face one that looks alike."""
    for language, count in product(FOREIGN_LANGUAGES, (120, 120, 12, 6, 3, 2, 1, 1)):
        words, forms = _dictionary(language), _inflected(language)
        pool = sorted(rng.sample(words, min(len(words), 20_000)))
        sides: tuple[Records, Records] = {}, {}
        for word in rng.sample(words, count):
            draw, other = rng.random(), word
            if draw < 1 / 2:
                # A word with the same start may be derived from this one, and mean much the same.
                near = process.extract(word, pool, scorer=OSA.distance, limit=5)
                other = next((text for text, *_ in near if word[:-1] not in text and text[:-1] not in word), pool[0])
            label = forms.get(word, word) if draw > 0.85 else other
            sides[0][f"word:{word}"] = EntityRecord(word, language=language)
            sides[1][f"word:{other}"] = EntityRecord(label, language=language)
        numbers: dict[str, int] = {}
        problem = Problem(*(without_words_in_iris(records, numbers) for records in sides))
        yield same_ids(f"look-alikes: {language}", problem, 1.5)


def labels_in(ontology: Ontology, language: str) -> dict[int, str]:
    own = {number: ontology.names[number] for number, tag in enumerate(ontology.label_languages) if tag == language}
    translated = ontology.translations.items()
    return {number: name.text for number, names in translated for name in names if name.language == language} | own


@lru_cache(maxsize=1)
def _inflected(language: str) -> dict[str, str]:
    return {lemma: form for form, lemma in DefaultDictionaryFactory().get_dictionary(language).items()}


@cache
def _dictionary(language: str) -> list[str]:
    lemmas = set(DefaultDictionaryFactory().get_dictionary(language).values())
    return sorted(word for word in lemmas if _LETTERS.fullmatch(word) and (language != "de" or word.istitle()))

"""Which language each of an ontology's names is in."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from operator import itemgetter

from alignprompt.matching.names.english import english
from alignprompt.matching.names.kinds import is_opaque_local_name
from alignprompt.matching.names.languages import guess_language
from alignprompt.matching.names.words import content_words, words_of
from alignprompt.ontology import Ontology
from alignprompt.ontology.entities import Translation
from alignprompt.ontology.identifiers import name_from_iri, split_iri
from alignprompt.ontology.languages import ENGLISH, primary_tag

_MOSTLY = 0.6
"""Where this share of IRIs is made of English words, they are names. Other languages have a few such by chance."""
_SAME_NAMES = 0.5
"""Two languages spell some words alike, but never this share of a list."""

_primary = cache(primary_tag)


def label_languages(ontology: Ontology) -> list[str]:
    """Return the language of each entity's label. All that are untagged are taken to be in one."""
    tagged = zip(ontology.names, ontology.label_languages, strict=True)
    guessed = guess_language([name for name, tag in tagged if not tag])
    return [_primary(tag) if tag else guessed for tag in ontology.label_languages]


def tagged_like(ontology: Ontology, other: Ontology) -> Ontology:
    """Tag the untagged labels with the language in which the other side has most of them, unless that is English.

    That is surer than a guess, and works for a list of three names.
    """
    if all(ontology.label_languages) or not (other.translations or any(other.label_languages)):
        return ontology
    untagged = {name.casefold() for name, tag in zip(ontology.names, ontology.label_languages, strict=True) if not tag}
    tagged = [*zip(other.label_languages, other.names, strict=True)]
    tagged += [(name.language, name.text) for names in other.translations.values() for name in names]
    found = {(_primary(tag), text.casefold()) for tag, text in tagged if tag and text.casefold() in untagged}
    counts = Counter(language for language, _ in sorted(found))
    language, count = max(counts.items(), key=itemgetter(1), default=(ENGLISH, 0))
    if count <= counts[ENGLISH] or count < _SAME_NAMES * len(untagged):
        return ontology
    return replace(ontology, label_languages=tuple(tag or language for tag in ontology.label_languages))


def names_in_other_languages(ontology: Ontology, languages: Sequence[str]) -> Mapping[int, list[Translation]]:
    """Return the live entities' translations. Where the labels are not English, the IRIs' words may be."""
    translations = {
        number: [name._replace(language=_primary(name.language)) for name in names]
        for number, names in ontology.translations.items()
    }
    foreign = [number for number, language in enumerate(languages) if language != ENGLISH and ontology.labels[number]]
    from_iris = {number: name for number in foreign if (name := _english_name_in(ontology.iris[number]))}
    if len(from_iris) > _MOSTLY * len(foreign):
        for number, name in from_iris.items():
            translations.setdefault(number, []).append(Translation(ENGLISH, "label", name))
    return {number: names for number, names in translations.items() if not ontology.deprecated[number]}


def _english_name_in(iri: str) -> str | None:
    if is_opaque_local_name(split_iri(iri)[1]):
        return None
    name = name_from_iri(iri)
    words = content_words(words_of(name))
    return name if words and english().words.issuperset(set(words) - {"has", "is"}) else None

"""One ontology's names, as read. An index knows nothing of the ontology that it will be matched with."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

from alignprompt.matching.names.kinds import Kind, is_acronym, is_opaque_label, is_opaque_local_name, is_placeholder
from alignprompt.matching.names.language_use import label_languages, names_in_other_languages
from alignprompt.matching.names.property_names import with_direction, without_auxiliaries
from alignprompt.matching.names.words import Words, content_words, words_of
from alignprompt.ontology import Hierarchy, Ontology
from alignprompt.ontology.entities import Translation
from alignprompt.ontology.identifiers import split_iri
from alignprompt.ontology.languages import ENGLISH
from alignprompt.storage.machine import collector_paused

_MANY_SYNONYMS = 100
_FEW_EXACT = 0.01
"""Where fewer than this share of many synonyms is marked exact, the authors did not use scopes."""
_CODE_MARK = re.compile(r"[\d=(\[]|[A-Z]{9}")
_KIND_OF_SCOPE = {"label": Kind.LABEL, "exact": Kind.SYNONYM, "related": Kind.RELATED}


class Name(NamedTuple):
    """One name of an entity, with its content words in order."""

    kind: Kind
    text: str
    words: Words
    language: str = ENGLISH


NO_NAME = Name(Kind.LABEL, "", ())


@dataclass(frozen=True, eq=False)
class Index:
    """For each entity, its names in the label's language with the label first; and the hierarchy of kinds and parts.

    An entity that is deprecated, or has nothing but an id, has `NO_NAME` alone.
    """

    names: tuple[tuple[Name, ...], ...]
    translations: Mapping[int, Sequence[Translation]]
    """They are cut into words only if the other side has their language."""
    properties: frozenset[int]
    hierarchy: Hierarchy

    @classmethod
    @collector_paused()
    def of(cls, ontology: Ontology) -> Self:
        """Read an ontology's names."""
        related_kind = Kind.RELATED if _uses_scopes(ontology) else Kind.SYNONYM
        languages = label_languages(ontology)
        added = range(len(ontology.classes), len(ontology))
        properties = frozenset(number for number in added if ontology.kind_of(number).group == "properties")
        names = tuple(
            _label_first(_read(_texts(ontology, number, related_kind, language), language, number in properties))
            for number, language in enumerate(languages)
        )
        translations = names_in_other_languages(ontology, languages)
        return cls(names, translations, properties, ontology.is_a | ontology.part_of)

    @cached_property
    def coverage(self) -> Mapping[str, float]:
        """For each language, the share of the named entities that have a name in it."""
        counts, named = Counter[str](), 0
        for number, (label, *_) in enumerate(self.names):
            if label.words:
                named += 1
                counts[label.language] += 1
                if number in self.translations:
                    counts.update({name.language for name in self.translations[number]} - {label.language})
        return {language: count / named for language, count in counts.items()}

    def names_in(self, languages: Sequence[str]) -> Sequence[Sequence[Name]]:
        """Return each entity's names with those in some languages. The earliest that it has gives its label."""
        names = list(self.names)
        for number in self.translations:
            names[number] = self._with_translations(number, [*languages, names[number][0].language])
        return names

    def _with_translations(self, number: int, languages: list[str]) -> tuple[Name, ...]:
        names = [name for name in self.names[number] if name.words]
        for language, scope, text in self.translations[number]:
            if language in languages and scope in _KIND_OF_SCOPE:
                # `names` holds a synonym in the chosen language under the label's language.
                names = [name for name in names if name.text != text or name.kind == Kind.LABEL or scope == "label"]
                names += _read(_usable([text], _KIND_OF_SCOPE[scope], language), language, number in self.properties)
        return _label_first(sorted(names, key=lambda name: languages.index(name.language)))


_indexes: WeakKeyDictionary[Ontology, Index] = WeakKeyDictionary()


def index_of(ontology: Ontology) -> Index:
    """Return an ontology's index, which is kept as long as the ontology is."""
    if ontology not in _indexes:
        _indexes[ontology] = Index.of(ontology)
    return _indexes[ontology]


def _uses_scopes(ontology: Ontology) -> bool:
    exact, related = (sum(map(len, ontology.synonyms[scope])) for scope in ("exact", "related"))
    return related < _MANY_SYNONYMS or exact >= _FEW_EXACT * related


def _read(texts: Iterable[tuple[Kind, str]], language: str, of_property: bool) -> list[Name]:
    if of_property and language == ENGLISH:
        texts = list(texts)
        texts += [(max(kind, Kind.SYNONYM), bare) for kind, text in texts if (bare := without_auxiliaries(text))]
        names = (Name(kind, text, with_direction(words_of(text))) for kind, text in texts)
    else:
        names = (Name(kind, text, _words(text, kind, language), language) for kind, text in texts)
    return [name for name in names if name.words]


def _label_first(names: list[Name]) -> tuple[Name, ...]:
    """Where the label is an id or a placeholder, the best synonym stands for it. Further labels are synonyms."""
    names.sort(key=lambda name: name.kind)
    if not names or names[0].kind == Kind.RELATED:
        return (NO_NAME, *names)
    best, *others = names
    synonyms = (name._replace(kind=Kind.SYNONYM) if name.kind == Kind.LABEL else name for name in others)
    return (best if best.kind == Kind.LABEL else best._replace(kind=Kind.LABEL), *synonyms)


def _texts(ontology: Ontology, number: int, related_kind: Kind, language: str) -> Iterator[tuple[Kind, str]]:
    if ontology.deprecated[number]:
        return
    if label := ontology.labels[number]:
        yield from _usable([label], Kind.LABEL, language)
    elif not is_opaque_local_name(split_iri(ontology.iris[number])[1]):
        yield Kind.LABEL, ontology.names[number]
    if exact := ontology.synonyms["exact"][number]:
        yield from _usable(exact, Kind.SYNONYM, language)
    if related := ontology.synonyms["related"][number]:
        yield from _usable(related, related_kind, language)


def _usable(texts: Iterable[str], kind: Kind, language: str) -> Iterator[tuple[Kind, str]]:
    for text in texts:
        if is_placeholder(text, kind, language):
            continue
        if kind != Kind.LABEL:
            yield Kind.ACRONYM if is_acronym(text, language) else kind, text
        elif not is_opaque_label(text):
            yield kind, text


def _words(text: str, kind: Kind, language: str) -> Words:
    """A related synonym that is a code, such as a formula, is one word. Some ontologies have myriads."""
    is_code = kind == Kind.RELATED and " " not in text and _CODE_MARK.search(text)
    return (text,) if is_code else content_words(words_of(text, language), language)

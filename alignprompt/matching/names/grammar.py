"""The part that small words play in each language's names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from alignprompt.matching.names.scripts import HAN_COUNTERS, unify_letters
from alignprompt.matching.names.small_words import SMALL_WORDS, UNKNOWN_LANGUAGE
from alignprompt.matching.names.spelling import plain_spelling
from alignprompt.ontology.languages import ENGLISH

BREAK = ","
"""Stands for any mark that parts two phrases: a comma, a semicolon or an opening bracket."""
HAN_NEGATIONS = frozenset("非无無不未")

# Han and kana words are known by their script, so they hold in every language.
_UNSPACED_OF = frozenset("的の")
_FUNCTION_WORDS = _UNSPACED_OF | {BREAK}
_LINKS = _UNSPACED_OF | {">", "<"}

_COUNTERS = "type typ tipo тип stadium stade estadio klasse classe clase класс phase fase gruppe groupe grupo faktor"
_HEAD_FIRST = frozenset({"ar", "ca", "es", "fa", "fr", "gl", "he", "id", "it", "pt", "ro", "vi"})


@dataclass(frozen=True, eq=False)
class Grammar:
    """Words are in their normal forms."""

    function_words: frozenset[str]
    directed_links: frozenset[str]
    """Words whose two sides cannot change places."""
    phrase_ends: frozenset[str]
    negations: frozenset[str]
    counters: frozenset[str]
    """Words that a serial number goes with. Only after one of them is X ten."""
    negating_prefixes: frozenset[str] = frozenset()
    small_words: Mapping[str, str] = field(default_factory=dict)
    """The normal form of each small word, by its plain spelling."""
    elided: Mapping[str, str] = field(default_factory=dict)
    no_answers: frozenset[str] = frozenset()
    head_comes_first: bool = False


@cache
def grammar_of(language: str) -> Grammar:
    """Return a language's grammar. Any tag will do.

    >>> "der" in grammar_of("de").function_words, "der" in grammar_of("xx").function_words
    (True, False)
    """
    return _english_grammar() if language == ENGLISH else _listed_grammar(language)


def _english_grammar() -> Grammar:
    links = _LINKS | _split("of to into from by in on for per via than before after without")
    counters = _split("type subtype stage grade class phase group factor level part chapter number")
    return Grammar(
        function_words=_FUNCTION_WORDS | _split("of the an and in to for by on at"),
        directed_links=links,
        phrase_ends=(links - _UNSPACED_OF) | {BREAK, "with", "at", "due", "during"},
        negations=HAN_NEGATIONS | _split("no non not without never neither nor except excluding"),
        counters=counters.union(HAN_COUNTERS),
    )


def _listed_grammar(language: str) -> Grammar:
    listed = SMALL_WORDS.get(language, UNKNOWN_LANGUAGE)

    def spelled(words: str) -> list[str]:
        return [plain_spelling(word, language) for word in unify_letters(words).split()]

    def normal_forms(words: str) -> frozenset[str]:
        return frozenset(small_words[word] for word in spelled(words))

    small_words = {word: _as_word(word) for word in spelled(f"{listed.fillers} {listed.links} {listed.negations}")}
    of_words = spelled(listed.of)
    if of_words:
        small_words |= dict.fromkeys(of_words, of_words[0])
    links = _LINKS | normal_forms(f"{listed.of} {listed.links}")
    return Grammar(
        function_words=_FUNCTION_WORDS | normal_forms(f"{listed.of} {listed.fillers}"),
        directed_links=links,
        phrase_ends=(links - _UNSPACED_OF) | {BREAK},
        negations=HAN_NEGATIONS | normal_forms(listed.negations),
        counters=_split(_COUNTERS).union(HAN_COUNTERS),
        negating_prefixes=frozenset(spelled(listed.negating_prefixes)),
        small_words=small_words,
        elided=dict(pair.split(":") for pair in listed.elided.split()),
        no_answers=_split(listed.no_answers),
        head_comes_first=language in _HEAD_FIRST,
    )


def _as_word(word: str) -> str:
    """A dot tells a word of one letter from the symbol: the Spanish for "and" from the Y of a chromosome."""
    return f"{word}." if len(word) == 1 else word


def _split(words: str) -> frozenset[str]:
    return frozenset(words.split())

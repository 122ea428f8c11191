# ruff: noqa: RUF001 (the endings are in many alphabets)
"""The singular of a word in a language other than English.

A stemmer takes "Medizin" and "Mediziner" for one word, and a lemmatiser "Verband" and "verbunden". So a word is
changed only where a dictionary lists it under another, and the two differ by an ending that makes plurals.
"""

import re
from functools import cache

from alignprompt.matching.names.dictionaries import has_dictionary, lemma_of
from alignprompt.matching.names.spelling import without_accents

_SHORTEST_PLURAL = 4
"""A shorter word is seldom a plural, and often the form of some other word."""
_SHORTEST_FIRST_PART, _SHORTEST_LAST_PART = 4, 6
"""Shorter words turn up inside others by chance."""

# Each is a plural's ending, and after a colon the singular's, if it has one.
_ENDINGS = {
    "ca": "s os es:a",
    "cs": "y e i y:a y:o a:o",
    "da": "e r er",
    "de": ": e n en er s nen ien ien:ium een:eum tren:trum men:mus men:ma",
    "es": "s es ces:z",
    "fr": "s x aux:al aux:ail",
    "it": "i:o i:e i:a e:a i:io hi:o he:a",
    "nl": "s en eren ven:f zen:s heden:heid",
    "no": "e r er",
    "pl": "y i e owie y:a i:a e:a a:o a:e",
    "pt": "s es oes:ao aes:ao is:l is:il ns:m",
    "ru": "ы и а ы:а и:а и:я и:ь и:й а:о я:е ые:ый ая:ый ое:ый ие:ий ая:ий ое:ий",
    "sv": "r ar er n or:a ar:e",
    "tr": "lar ler",
    "uk": "и і и:а і:а і:я ї:я і:ь а:о",
}
_PLAIN_S = re.compile(r"(?<![isu])s$")
_SURE_ENDINGS = {
    **dict.fromkeys(("es", "fr", "pt"), _PLAIN_S),
    "de": re.compile(r"(?:(?<=...ung|...ion)|(?<=heit|keit|taet)|(?<=schaft))en$"),
}
"""These make a plural even of a word that no dictionary has: a new compound, or one typed without its accents."""
_WRITTEN_OUT_UMLAUT = re.compile(r"ae|oe|(?<![aeq])ue")
_UMLAUTS = {"ae": "ä", "oe": "ö", "ue": "ü"}
_DOUBLE_LETTER = re.compile(r"(.)\1")


def singular(word: str, language: str) -> str:
    """Return the singular of a word as `spelling.lower_case` gives it, or else the word.

    >>> [singular(word, "de") for word in ("buecher", "reisen", "reise", "mediziner", "quallenbuecher")]
    ['buch', 'reise', 'reise', 'mediziner', 'quallenbuch']
    """
    if language not in _ENDINGS or len(word) < _SHORTEST_PLURAL:
        return word
    # A German compound is as new as its author likes, and has the plural of its last part.
    cuts = range(_SHORTEST_FIRST_PART, len(word) - _SHORTEST_LAST_PART + 1) if language == "de" else ()
    for cut in (0, *cuts):
        if listed := _listed_singular(word[cut:], language):
            return word[:cut] + listed
    ending = _SURE_ENDINGS.get(language)
    return ending.sub("", word) if ending else word


def is_listed(word: str, language: str) -> bool:
    """Say whether a word is in its language's dictionary. Without one, any word may be."""
    return not has_dictionary(language) or any(lemma_of(spelling, language) for spelling in _spellings(word, language))


def _listed_singular(word: str, language: str) -> str | None:
    for spelling in _spellings(word, language):
        lemma = (lemma_of(spelling, language) or "").lower()
        if lemma == spelling:
            return word
        if lemma and _is_plural_of(spelling, lemma, language):
            return lemma
    return None


def _spellings(word: str, language: str) -> list[str]:
    """The German dictionary has umlauts and sharp s, which the word has lost."""
    if language != "de":
        return [word]
    with_umlauts = _WRITTEN_OUT_UMLAUT.sub(lambda vowel: _UMLAUTS[vowel[0]], word)
    return list(dict.fromkeys([with_umlauts, with_umlauts.replace("ss", "ß"), word]))


def _is_plural_of(word: str, lemma: str, language: str) -> bool:
    word, lemma = without_accents(word.casefold()), without_accents(lemma.casefold())
    for plural_ending, singular_ending in _endings(language):
        has_endings = word.endswith(plural_ending) and lemma.endswith(singular_ending)
        if has_endings and _root(word, plural_ending) == _root(lemma, singular_ending):
            return True
    return False


def _root(word: str, ending: str) -> str:
    """An ending may double a letter before it, or undo a double one: "school" and "scholen"."""
    return _DOUBLE_LETTER.sub(r"\1", word.removesuffix(ending))


@cache
def _endings(language: str) -> list[tuple[str, str]]:
    parts = (endings.partition(":") for endings in _ENDINGS[language].split())
    return [(plural_ending, singular_ending) for plural_ending, _, singular_ending in parts]

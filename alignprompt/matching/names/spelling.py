"""One spelling for a word that is typed with or without its capitals and accents."""

import unicodedata

import regex

_LATIN_ACCENT = regex.compile(r"(?<=\p{Latin})\p{M}+")
_GREEK_ACCENT = regex.compile(r"(?<=\p{Greek})\p{M}+")
_ARABIC_ARTICLE = regex.compile(r"^(?:\u0627\u0644)+(?=..)")
"""Many a word starts with the article's letters by itself, and has to lose them both with and without an article."""
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_TURKISH_CAPITALS = str.maketrans({"İ": "i", "I": "\u0131"})
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae"})
_ACCENTS_MAKE_LETTERS = frozenset({"da", "et", "fi", "is", "nn", "no", "sv", "vi"})
"""In these languages nobody leaves the marks off, and many words differ by nothing else."""


def without_accents(text: str) -> str:
    """Take the accents off Latin letters, which people often type without. Other scripts keep their marks."""
    return text if text.isascii() else _without(_LATIN_ACCENT, text)


def lower_case(token: str, language: str) -> str:
    """Return a word in lower case, with its accents. German umlauts are written out, since that loses nothing.

    >>> lower_case("Größe", "de"), lower_case("İZMİR", "tr")
    ('groesse', 'izmir')
    """
    if language in ("tr", "az"):
        token = token.translate(_TURKISH_CAPITALS)
    word = unicodedata.normalize("NFC", token.casefold())
    return word.translate(_UMLAUTS) if language == "de" else word


def plain_spelling(token: str, language: str) -> str:
    """Return a word in lower case, without what writers of its language may leave off.

    >>> plain_spelling("Œuvrée", "fr"), plain_spelling("Får", "sv")
    ('oeuvree', 'får')
    """
    word = lower_case(token, language)
    if word.isascii() or language in _ACCENTS_MAKE_LETTERS:
        return word
    if language == "ar":
        word = _ARABIC_ARTICLE.sub("", word)
    if language == "el":
        word = _without(_GREEK_ACCENT, word)
    return without_accents(word).translate(_LIGATURES)


def _without(accent: regex.Pattern[str], text: str) -> str:
    return unicodedata.normalize("NFC", accent.sub("", unicodedata.normalize("NFD", text)))

"""The word lists of languages other than English. Each is loaded when it is first asked for a word."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from simplemma.strategies import DictionaryLookupStrategy

_DICTIONARY_NAMES = {"no": "nb", "hr": "hbs", "bs": "hbs", "sr": "hbs"}


def has_dictionary(language: str) -> bool:
    """Say whether there is a word list for a language."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return _DICTIONARY_NAMES.get(language, language) in SUPPORTED_LANGUAGES


def lemma_of(word: str, language: str) -> str | None:
    """Return the entry that a word is a form of, or None if it is not listed. Nothing is guessed.

    >>> lemma_of("chevaux", "fr"), lemma_of("horses", "fr"), lemma_of("horses", "und")
    ('cheval', None, None)
    """
    if not has_dictionary(language):
        return None
    if language == "de":
        # In lower case, many a noun is listed as the form of a verb.
        word = word.capitalize()
    return _lookup().get_lemma(word, _DICTIONARY_NAMES.get(language, language))


@cache
def _lookup() -> "DictionaryLookupStrategy":
    from simplemma.strategies import DictionaryLookupStrategy
    from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

    # The faster kind takes over 100 MB for one language, and a thesaurus may have a dozen.
    return DictionaryLookupStrategy(LOW_MEMORY_DICTIONARY_FACTORY)

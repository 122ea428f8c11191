"""A name as words, in order. The rules are those of its language and script, not of any field."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

import regex

from alignprompt.matching.names.english import english
from alignprompt.matching.names.grammar import BREAK, grammar_of
from alignprompt.matching.names.plurals import singular
from alignprompt.matching.names.scripts import cut_unspaced, unify_letters
from alignprompt.matching.names.spelling import lower_case, plain_spelling, without_accents
from alignprompt.matching.names.stemming import stem
from alignprompt.ontology.greek import LETTER_NAMES, spell_greek
from alignprompt.ontology.languages import ENGLISH

Words = tuple[str, ...]

MAX_NAME_LENGTH = 1_000
"""A longer text is taken as one word, for comparing every word with every other would take too long."""

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx"
_NUMBERS = {
    word: str(number)
    for series in (_ORDINALS, _CARDINALS, _ROMAN)
    for number, word in enumerate(series.split(), start=1)
    if word != "x"
}
_ROMAN_NUMBERS = {word: _NUMBERS[word] for word in _ROMAN.split() if word in _NUMBERS}
_GREEK_NAMES = frozenset(LETTER_NAMES)

_TYPED_FORMS = str.maketrans(
    dict.fromkeys("\u2018\u2019\u2032\u02b9\u02bc", "'") | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
)
_CAMEL_HUMP = regex.compile(r"(?<=\p{Ll})(?=\p{Lu}\p{Ll})|(?<=\p{Ll}{2})(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{3})")
_TOKEN = regex.compile(
    r"""
      (?: (?<=\w)'[sS]\b | (?<=\d)(?:st|nd|rd|th)\b )   # A possessive or ordinal ending, which is passed over.
    | ( \p{L}'+(?!\p{L})                                # A letter with primes.
      | [\p{L}\p{M}]+                                   # A word, with the marks of its script.
      | \d+(?:\.\d+)?'*                                 # A number, with any primes.
      | [+\#<>±≤≥,;(]
      | (?<=[\w(/])-(?=\)) | ^-(?=\d)                    # A minus that is a sign, as in (-) or -5,
      | (?<=\d|\p{Lu}\p{Ll}?)-(?=[,/]|$)                 # or after a symbol, as in CD4- or Rh-.
      )
    """,
    regex.VERBOSE,
)
_NUMERAL_AND_LETTER = re.compile(r"(?i:type|stage|grade|class) (?:I{1,3}|IV|VI{0,3}|IX)(?=[A-Ea-e]\b)")
"""As in "type IIa". Elsewhere such letters are an acronym."""
_ELISION = regex.compile(r"\b(\p{L}+)'(?=\p{L})")
_CYRILLIC_LETTER = regex.compile(r"\p{Cyrillic}")


def as_plain_words(name: str) -> str:
    """Write a name with spaces between its words, Greek symbols spelled out, and one form of each mark.

    >>> as_plain_words("BodyOfWater"), as_plain_words("β_cell")
    ('Body Of Water', 'beta cell')
    """
    if not name.isascii():
        name = unicodedata.normalize("NFKC", spell_greek(name)).translate(_TYPED_FORMS)
    name = name.replace("_", " ")
    return name if " " in name else _CAMEL_HUMP.sub(" ", name)


def tokens_of(name: str, language: str = ENGLISH) -> list[str]:
    """Cut a name into words, numbers, signs and breaks, each in its own letter case.

    >>> tokens_of("3'-β-D-glucoside (+)")
    ["3'", 'beta', 'D', 'glucoside', '(', '+']
    """
    return [token for chunk in _chunks(name, language) for token in _tokens_of_chunk(chunk)]


def words_of(name: str, language: str = ENGLISH) -> Words:
    """Return all of a name's words, each in its one form. `language` is any primary tag, such as "de".

    >>> words_of("Tumours of the 5th Vertebrae")
    ('tumor', 'of', 'the', '5', 'vertebra')
    >>> words_of("type X"), words_of("trisomy X")
    (('type', '10'), ('trisomy', 'x'))
    >>> words_of("histoire de l'art", "fr")
    ('histoire', 'de', 'le', 'art')
    """
    if len(name) > MAX_NAME_LENGTH:
        return (name.casefold(),)
    if language != ENGLISH:
        return _words_of_other_language(name, language)
    words = tuple(chain.from_iterable(map(_words_of_chunk, _chunks(name, ENGLISH))))
    if "x" in words or "a" in words:
        return tuple(_in_context(words, place) for place in range(len(words)))
    return words


def content_words(words: Words, language: str = ENGLISH) -> Words:
    """Leave out the function words, unless nothing else is there."""
    function_words = grammar_of(language).function_words
    content = tuple([word for word in words if word not in function_words])
    return content or tuple(word for word in words if word != BREAK)


@lru_cache(maxsize=1 << 18)
def normal_form(token: str, language: str = ENGLISH) -> str:
    """Return a token in lower case and in the singular, with a number in digits and Latin letters unaccented."""
    if token in ",;(":
        return BREAK
    if token.isdigit():
        return token.lstrip("0") or "0"
    if language != ENGLISH:
        return _form_in_other_language(token, language)
    word = without_accents(token.casefold())
    if word in _NUMBERS:
        return _NUMBERS[word]
    return stem(english().singulars.get(word, word))


@lru_cache(maxsize=1 << 16)
def is_serial(word: str) -> bool:
    """Say whether a word only tells members of a series apart: a number, a sign, or a letter of an alphabet.

    >>> [is_serial(word) for word in ("3'", "+", "d", "gamma", "left")]
    [True, True, True, True, False]
    """
    if word in _GREEK_NAMES or not word[0].isalpha():
        return word != BREAK
    return len(word.rstrip("'")) == 1 and (word.isascii() or bool(_CYRILLIC_LETTER.match(word)))


def _chunks(name: str, language: str) -> list[str]:
    """Cut a name at its spaces. Names share most of these parts, so each needs to be read only once."""
    text = as_plain_words(name)
    if not text.isascii():
        text = unify_letters(text)
    if language != ENGLISH and "'" in text:
        text = _without_elisions(text, language)
    if " I" in text or " V" in text:
        text = _NUMERAL_AND_LETTER.sub(r"\g<0> ", text)
    return text.split()


def _without_elisions(text: str, language: str) -> str:
    elided = grammar_of(language).elided

    def in_full(word: regex.Match[str]) -> str:
        short = word[1].lower()
        return f"{elided[short]} " if short in elided else word[0]

    return _ELISION.sub(in_full, text)


def _tokens_of_chunk(chunk: str) -> list[str]:
    tokens = [chunk] if chunk.isalpha() else list(filter(None, _TOKEN.findall(chunk)))
    return tokens if chunk.isascii() else list(chain.from_iterable(map(cut_unspaced, tokens)))


@lru_cache(maxsize=1 << 17)
def _words_of_chunk(chunk: str) -> Words:
    return tuple(map(normal_form, _tokens_of_chunk(chunk)))


def _in_context(words: Words, place: int) -> str:
    word = words[place]
    previous = words[place - 1] if place else None
    grammar = grammar_of(ENGLISH)
    if word == "x" and previous in grammar.counters:
        return "10"
    is_article = word == "a" and previous in grammar.function_words and previous != BREAK and place < len(words) - 1
    return "an" if is_article else word


def _words_of_other_language(name: str, language: str) -> Words:
    grammar = grammar_of(language)
    tokens = tokens_of(name, language)
    words = [normal_form(token, language) for token in tokens]
    for place, token in enumerate(tokens):
        is_counted = place > 0 and words[place - 1] in grammar.counters
        if is_counted and words[place] == "x":
            words[place] = "10"
        elif not is_counted and _may_be_a_word_of_one_letter(token, words[place + 1 : place + 2]):
            words[place] = grammar.small_words.get(plain_spelling(token, language), words[place])
    return tuple(words)


def _may_be_a_word_of_one_letter(token: str, following: list[str]) -> bool:
    """As a capital, or at the end of a phrase, the letter is a symbol or a numeral: "vitamina E"."""
    return len(token) == 1 and not token.isupper() and following not in ([], [BREAK])


def _form_in_other_language(token: str, language: str) -> str:
    if token.lower() in _ROMAN_NUMBERS:
        return _ROMAN_NUMBERS[token.lower()]
    spelled = plain_spelling(token, language)
    small_words = grammar_of(language).small_words
    if len(spelled) > 1 and spelled in small_words:
        return small_words[spelled]
    return plain_spelling(singular(lower_case(token, language), language), language)

"""What kind of name a text is, or whether it is none."""

import re
from enum import IntEnum

from alignprompt.matching.names.dictionaries import lemma_of
from alignprompt.matching.names.english import english
from alignprompt.matching.names.grammar import grammar_of
from alignprompt.matching.names.words import normal_form
from alignprompt.ontology.languages import ENGLISH


class Kind(IntEnum):
    """Where a class's name comes from, the most telling first."""

    LABEL = 0
    SYNONYM = 1
    LENT = 2
    """By a background ontology."""
    ACRONYM = 3
    RELATED = 4


FULL = Kind.LENT
"""Names up to this kind are full names, and are compared word by word. The later kinds count only where equal."""

_LONGEST_ACRONYM = 8
_LONGEST_SYMBOL = 2
_SHORTEST_SHOUTED_WORD = 4
"""From this length, a word in capitals is more often that word than an acronym."""

_EMPTY_CELL = re.compile(r"NA|na|(?i:#?n/a|n\.a\.?|nan|null|tb[acd]|todo)|[\W_]*")
_NO_ANSWER = re.compile(
    r"(?i)none|nil|unknown|missing|other|unspecified|undefined|no synonyms?|not (?:applicable|available|specified)|0"
)
_PADDED_ID = re.compile(r"(?:[A-Za-z]|[A-Za-z]+[_:])0\d{2,}|[A-Za-z]+[_:]\d{4,}")
_NUMBERED_ID = re.compile(r"[A-Za-z]?\d+|[A-Za-z_]*[\W_]?\d{3}[\d\W_]*|(?=.*\d)[0-9a-fA-F_-]{16,}")


def is_placeholder(text: str, kind: Kind, language: str = ENGLISH) -> bool:
    """Say whether a text only fills a gap. "Unknown" can be a class's label, but is nobody's synonym.

    >>> is_placeholder("NA", Kind.SYNONYM), is_placeholder("Na", Kind.SYNONYM), is_placeholder("none", Kind.LABEL)
    (True, False, False)
    """
    if _EMPTY_CELL.fullmatch(text):
        return True
    if kind == Kind.LABEL:
        return False
    if language != ENGLISH and text.lower() in grammar_of(language).no_answers:
        return True
    return bool(_NO_ANSWER.fullmatch(text))


def is_opaque_label(label: str) -> bool:
    """Say whether a label is plainly an id.

    >>> [is_opaque_label(label) for label in ("C0042", "HP:0001250", "CD40", "SB203580")]
    [True, True, False, False]
    """
    return bool(_PADDED_ID.fullmatch(label))


def is_opaque_local_name(local_name: str) -> bool:
    """Say whether the end of an IRI is an id, and not words. The benefit of the doubt goes to the id.

    >>> [is_opaque_local_name(name) for name in ("Q42", "concept_1234", "Type2Diabetes")]
    [True, True, False]
    """
    return bool(_NUMBERED_ID.fullmatch(local_name))


def is_acronym(text: str, language: str = ENGLISH) -> bool:
    """Say whether a name is an acronym or a symbol, such as unrelated things often share.

    >>> [is_acronym(text) for text in ("MS", "ms", "CMT2A", "A.D.P.", "GOUT", "flu")]
    [True, True, True, True, False, False]
    """
    if len(text) > 2 * _LONGEST_ACRONYM or " " in text:
        return False
    if not text.isascii() and (language == ENGLISH or not _is_capitals_and_digits(text)):
        return False
    letters = "".join(filter(str.isalpha, text))
    if len(letters) <= _LONGEST_SYMBOL:
        return True
    if len(letters) > _LONGEST_ACRONYM or 2 * sum(map(str.isupper, letters)) <= len(letters):
        return False
    return len(letters) < _SHORTEST_SHOUTED_WORD or not _is_word(text, language)


def _is_capitals_and_digits(text: str) -> bool:
    """Han, Arabic and Indian letters have no capitals, and two of them make a whole word."""
    return text.isupper() and all(letter.isupper() for letter in text if letter.isalpha())


def _is_word(text: str, language: str) -> bool:
    if language == ENGLISH:
        return normal_form(text) in english().words
    return lemma_of(text.lower(), language) is not None

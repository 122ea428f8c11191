"""Words that deny each other, in the languages that have no list of opposites as English has."""

from rapidfuzz.distance import Postfix, Prefix

from alignprompt.matching.names.english import SHORTEST_ROOT
from alignprompt.matching.names.grammar import HAN_NEGATIONS, grammar_of
from alignprompt.matching.names.words import Words

_LEARNED_PREFIXES = [("hyper", "hypo"), ("hiper", "hipo"), ("iper", "ipo"), ("гипер", "гипо")]
"""Languages that have these took them from Greek, and mean the same by them."""
_HAN_AFFIRMATIONS = ("", "有", "已")
"""What stands in the place of a negation: nothing, "with" or "already"."""


def are_opposites_by_prefix(left: str, right: str, language: str) -> bool:
    """Say whether two words of one language, in their normal forms, differ by a prefix that denies.

    >>> are_opposites_by_prefix("reif", "unreif", "de"), are_opposites_by_prefix("in", "out", "de")
    (True, False)
    """
    return _denies(left, right, language) or _denies(right, left, language)


def is_negated_by_han_letter(left: Words, right: Words) -> bool:
    """Say whether two names differ only by a Han negation, however they were cut into words.

    >>> is_negated_by_han_letter(("非金属材料",), ("金属", "材料"))
    True
    """
    own, other = _differing_letters("".join(left), "".join(right))
    if own in HAN_NEGATIONS:
        return other in _HAN_AFFIRMATIONS
    return other in HAN_NEGATIONS and own in _HAN_AFFIRMATIONS


def may_hold_han_negation(words: Words) -> bool:
    """Say whether a word starts with a Han negation, as some that deny nothing do too."""
    return any(word[0] in HAN_NEGATIONS for word in words)


def _denies(word: str, other: str, language: str) -> bool:
    negating = [(prefix, "") for prefix in grammar_of(language).negating_prefixes]
    for prefix, other_prefix in negating + _LEARNED_PREFIXES:
        root = word[len(prefix) :]
        if word.startswith(prefix) and len(root) >= SHORTEST_ROOT and other == other_prefix + root:
            return True
    return False


def _differing_letters(left: str, right: str) -> tuple[str, str]:
    start = Prefix.similarity(left, right)
    left, right = left[start:], right[start:]
    end = Postfix.similarity(left, right)
    return left[: len(left) - end], right[: len(right) - end]

"""How nearly two names with the same words are the same name."""

import unicodedata
from enum import IntEnum

import numpy as np

from alignprompt.matching.names.contradictions import Difference, contradictions
from alignprompt.matching.names.english import english
from alignprompt.matching.names.kinds import Kind
from alignprompt.matching.names.lexicon import EMPTY_BAG, Lexicon
from alignprompt.matching.names.words import normal_form
from alignprompt.matching.numbering import NameNumbers
from alignprompt.ontology.hierarchy import Indices

_LONGEST_SYMBOL = 2


class Sameness(IntEnum):
    """The higher, the nearer."""

    DIFFERENT = 0
    SAME_WORDS = 1
    """But for endings, punctuation, function words or a harmless order."""
    SAME_TEXT = 2
    """But for capitals, and underscores in the place of spaces."""
    IDENTICAL = 3


def sameness_of(lexicon: Lexicon, source_names: NameNumbers, target_names: NameNumbers) -> Indices:
    """Return the `Sameness` of each pair of names."""
    source, target = lexicon.source, lexicon.target
    bags = source.bag[source_names]
    alike = np.flatnonzero((bags == target.bag[target_names]) & (bags != EMPTY_BAG))
    alike = alike[lexicon.are_comparable(source_names[alike], target_names[alike])]
    lefts, rights = source_names[alike], target_names[alike]
    has_acronym = (source.kind[lefts] == Kind.ACRONYM) | (target.kind[rights] == Kind.ACRONYM)
    levels = np.zeros(len(source_names), dtype=np.int8)
    cases = zip(source.written(lefts), target.written(rights), has_acronym.tolist(), strict=True)
    levels[alike] = [_sameness(lexicon, *case) for case in cases]
    return levels


def _sameness(lexicon: Lexicon, first: tuple[str, str], second: tuple[str, str], has_acronym: bool) -> Sameness:
    left, right = first[0], second[0]
    if left == right:
        return Sameness.IDENTICAL
    if has_acronym and (_is_plain_word(left) or _is_plain_word(right)):
        return Sameness.DIFFERENT
    same_text = _folded(left) == _folded(right)
    if same_text and min(map(len, _folded(left).split())) > _LONGEST_SYMBOL:
        return Sameness.SAME_TEXT
    if contradictions(Difference(lexicon.read(*first), lexicon.read(*second))):
        return Sameness.DIFFERENT
    return Sameness.SAME_TEXT if same_text else Sameness.SAME_WORDS


def _is_plain_word(text: str) -> bool:
    """The acronym CAT is not the word cat."""
    return text[1:].islower() and normal_form(text) in english().words


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().replace("_", " ").split())

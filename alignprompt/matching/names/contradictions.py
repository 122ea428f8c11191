"""Ways in which two names that look alike say different things. Each check gives the same for both orders."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import product, starmap

from alignprompt.matching.names.english import english
from alignprompt.matching.names.grammar import BREAK, grammar_of
from alignprompt.matching.names.kinds import is_acronym
from alignprompt.matching.names.opposites import (
    are_opposites_by_prefix,
    is_negated_by_han_letter,
    may_hold_han_negation,
)
from alignprompt.matching.names.reading import Marker, Reading
from alignprompt.matching.names.scripts import is_unspaced
from alignprompt.matching.names.spelling import lower_case, without_accents
from alignprompt.matching.names.words import Words, is_serial, normal_form, tokens_of
from alignprompt.ontology.languages import ENGLISH

_LONGEST_SYMBOL = 2
_LONGEST_AMBIGUOUS_WORD = 4
"""A word this short often has an unaccented neighbour that is another word: año and ano."""
_MAY_HOLD_SYMBOL = re.compile(r"[^\x00-\x7f]|(?<![A-Za-z])(?:[A-Z][A-Za-z]|[a-z][A-Z])(?![A-Za-z])")
"""An accent, or two letters with a capital. Few names have either, and the rest need no closer look."""
_OTHER_SERIALS = "other numbers, letters or signs"
_TOWARDS = frozenset({"to", "into"})
_SIGN_WORDS = {"+": ("positive", "plus"), "-": ("negative", "minus")}


@dataclass(frozen=True, eq=False)
class Difference:
    """Two names, side by side."""

    left: Reading
    right: Reading

    @cached_property
    def only_left(self) -> list[str]:
        """The content words that the right name lacks."""
        return _without(self.left.content, self.right.content)

    @cached_property
    def only_right(self) -> list[str]:
        """The content words that the left name lacks."""
        return _without(self.right.content, self.left.content)

    @cached_property
    def odd_serials(self) -> tuple[list[str], list[str]]:
        """Each name's numbers, letters and signs that the other has neither as such nor spelled out."""
        return _odd_serials(self.only_left, self.only_right), _odd_serials(self.only_right, self.only_left)

    @property
    def has_same_words(self) -> bool:
        """Whether the names differ at most in order, function words and how the words are written."""
        return not (self.only_left or self.only_right)


def has_opposites(names: Difference) -> bool:
    """One name has a word, and the other its opposite: left and right, hyper- and hypo-, to and from."""
    language = names.left.language
    pairs = product(names.only_left, names.only_right)
    if language != ENGLISH:
        return any(are_opposites_by_prefix(left, right, language) for left, right in pairs)
    if any(starmap(english().are_opposites, pairs)):
        return True
    return _goes_back(names.left, names.right) or _goes_back(names.right, names.left)


def has_one_negation(names: Difference) -> bool:
    """Only one name has a word such as "non" or "without"."""
    left, right = names.left, names.right
    if left.text.isascii() and right.text.isascii():
        return left.is_negated != right.is_negated
    if is_negated_by_han_letter(left.content, right.content):
        return True
    # The segmenter cuts a negation off some words, and leaves it on others.
    if may_hold_han_negation(left.content) and may_hold_han_negation(right.content):
        return False
    return left.is_negated != right.is_negated


def has_other_numbers(names: Difference) -> bool:
    """Each name has a number that the other lacks. This alone means the same across languages."""
    return all(any(word[0].isdigit() for word in words) for words in (names.only_left, names.only_right))


def has_other_serials(names: Difference) -> bool:
    """Each name has a number, letter or sign that the other lacks: 17 and 18, L and D, 3 and 3'."""
    return all(names.odd_serials)


def has_swapped_roles(names: Difference) -> bool:
    """The same words play other parts: "left-to-right" and "right-to-left", "5'-3'" and "3'-5'"."""
    left, right = names.left, names.right
    if left.content == right.content:
        return False
    links = left.grammar.directed_links.intersection(left.words, right.words)
    if any(_cross_link(left, right, link) for link in links):
        return True
    if not names.has_same_words:
        return False
    return _markers_moved(left, right) or _opposites_exchanged(left, right) or _joined_words_exchanged(left, right)


def has_swapped_head(names: Difference) -> bool:
    """Two nouns have changed places, so that another one is the head: "house boat" and "boat house"."""
    left, right = names.left, names.right
    if not names.has_same_words:
        return False
    if not left.text.isascii() and _unspaced_words_moved(left, right):
        return True
    if left.language != ENGLISH or left.head == right.head:
        return False
    return left.is_plain_compound and right.is_plain_compound and {left.head, right.head} <= english().nouns


def has_other_symbols(names: Difference) -> bool:
    """The same words are written as other symbols: Co and CO, año and ano."""
    left, right = names.left, names.right
    if not names.has_same_words or left.text == right.text:
        return False
    if len(left.content) > 1 and not (_MAY_HOLD_SYMBOL.search(left.text) and _MAY_HOLD_SYMBOL.search(right.text)):
        return False
    language = left.language
    left_tokens, right_tokens = tokens_of(left.text, language), tokens_of(right.text, language)
    if len(left_tokens) == len(right_tokens) == 1:
        return _are_other_names(left_tokens[0], right_tokens[0], language)
    shouted = left.text.isupper() or right.text.isupper()
    written = {normal_form(token, language): token for token in right_tokens}
    counterparts = [(token, written.get(normal_form(token, language), token)) for token in left_tokens]
    if any(_have_other_accents(*pair, language) for pair in counterparts):
        return True
    return not shouted and any(_have_other_capitals(*pair, language) for pair in counterparts)


CONTRADICTIONS = {
    "opposites": has_opposites,
    "one is negated": has_one_negation,
    _OTHER_SERIALS: has_other_serials,
    "words in other roles": has_swapped_roles,
    "another head noun": has_swapped_head,
    "other symbols": has_other_symbols,
}
"""Each check of two names in one language, under the words that users read."""


def contradictions(names: Difference) -> list[str]:
    """Name the ways in which two names contradict each other.

    >>> contradictions(Difference(Reading.of("left-to-right shunt", {}), Reading.of("right-to-left shunt", {})))
    ['words in other roles']
    >>> contradictions(Difference(Reading.of("palate, cleft", {}), Reading.of("cleft palate", {})))
    []
    """
    if names.left.text == names.right.text:
        return []
    if names.left.language != names.right.language:
        return [_OTHER_SERIALS] if has_other_numbers(names) else []
    return [name for name, applies in CONTRADICTIONS.items() if applies(names)]


def _without(words: Words, others: Words) -> list[str]:
    """A word that stands twice has to stand twice in the other name too."""
    rest = list(words)
    for word in others:
        if word in rest:
            rest.remove(word)
    return rest


def _odd_serials(own: list[str], other: list[str]) -> list[str]:
    return [word for word in own if is_serial(word) and not any(_stand_for_each_other(word, it) for it in other)]


def _stand_for_each_other(serial: str, word: str) -> bool:
    """A letter may be a word's initial, as in "T4 vertebra", and a sign may be spelled out."""
    if word in _SIGN_WORDS.get(serial, ()):
        return True
    short, long = sorted((serial, word), key=len)
    return len(short) == 1 and long.isalpha() and long.startswith(short)


def _goes_back(towards: Reading, back: Reading) -> bool:
    only_towards = not _TOWARDS.isdisjoint(towards.words) and "from" not in towards.words
    only_back = "from" in back.words and _TOWARDS.isdisjoint(back.words)
    return only_towards and only_back


def _cross_link(left: Reading, right: Reading, link: str) -> bool:
    """One word has gone from before the link to after it, and another the other way."""
    left_before, left_after = left.sides_of(link)
    right_before, right_after = right.sides_of(link)
    return bool(left_before & right_after) and bool(left_after & right_before)


def _markers_moved(left: Reading, right: Reading) -> bool:
    """A number may move with its word, as in "stage 2 type 1". It may not go to another word."""
    if len(left.markers) == len(right.markers) == 1 and not left.is_negated:
        return left.markers[0].words != right.markers[0].words
    if len(left.markers) != len(right.markers):
        return False
    negations = left.grammar.negations
    return not all(any(_is_in_place(marker, other, negations) for other in right.markers) for marker in left.markers)


def _is_in_place(marker: Marker, other: Marker, negations: frozenset[str]) -> bool:
    if marker.words != other.words:
        return False
    keeps_next = marker.after is not None and marker.after == other.after
    keeps_previous = marker.before is not None and marker.before == other.before
    return keeps_next or (keeps_previous and negations.isdisjoint(marker.words))


def _opposites_exchanged(left: Reading, right: Reading) -> bool:
    """As "high tide, low wind" and "low tide, high wind". "Left and right" may be turned round."""
    moved = [(own, other) for own, other in zip(left.content, right.content, strict=True) if own != other]
    if left.language != ENGLISH or len(moved) != 2 or not english().are_opposites(*moved[0]):
        return False
    first, second = moved[0]
    return not any(f"{first} {joint} {second}" in " ".join(left.words) for joint in ("and", "or"))


def _joined_words_exchanged(left: Reading, right: Reading) -> bool:
    """As in "solid-liquid transition". Capitals mark people's names, which may stand in either order."""
    return any((second, first) in right.hyphenated for first, second in left.hyphenated - right.hyphenated)


def _unspaced_words_moved(left: Reading, right: Reading) -> bool:
    """Chinese and Japanese put what qualifies before what it qualifies, unless a comma or bracket parts the two."""
    if BREAK in left.words or BREAK in right.words:
        return False
    return _last_unspaced_word(left) != _last_unspaced_word(right)


def _last_unspaced_word(name: Reading) -> str | None:
    words = [word for word in name.content if is_unspaced(word) and word not in name.grammar.counters]
    return words[-1] if words else None


def _are_other_names(left: str, right: str, language: str) -> bool:
    """Compare two one-word names that have the same normal form."""
    if _have_other_accents(left, right, language):
        return True
    if left.casefold() == right.casefold():
        return left != right and len(left) <= _LONGEST_SYMBOL and left.isascii()
    if lower_case(left, language) == lower_case(right, language):
        return False
    if without_accents(left).casefold() == without_accents(right).casefold():
        return len(left) <= _LONGEST_AMBIGUOUS_WORD
    # The capital S that ends an acronym is no plural.
    longer = max(left, right, key=len)
    if not longer.endswith("S") or len(longer) > _LONGEST_AMBIGUOUS_WORD:
        return False
    return is_acronym(left, language) or is_acronym(right, language)


def _have_other_accents(left: str, right: str, language: str) -> bool:
    """Accents may be left off, but other accents make another word."""
    if left.isascii() or right.isascii():
        return False
    if language == ENGLISH:
        return left.casefold() != right.casefold()
    # A plural may move an accent, so only the same letters are compared.
    left, right = lower_case(left, language), lower_case(right, language)
    return left != right and without_accents(left) == without_accents(right)


def _have_other_capitals(left: str, right: str, language: str) -> bool:
    if left == right or not len(left) == len(right) == _LONGEST_SYMBOL or left.islower() or right.islower():
        return False
    word = normal_form(left, language)
    return word.isalpha() and word not in grammar_of(language).function_words

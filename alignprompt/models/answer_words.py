"""Find the words in a reply that may be its answer, and the probability of each alternative where they stand.

A model does not know which question it was asked, nor where in a long reply the answer is. So it notes every such
word, and whoever parses the reply picks one.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence

from alignprompt.models.protocol import AnswerWord

YES_NO = ("yes", "no")
RELATIONS = ("same", "narrower", "broader", "different")
LETTERS = tuple("ABCDEFGH")
"""They stop before "I", which is a word of most replies."""
NONE = "none"

Family = tuple[str, ...]
"""The words that answer one kind of question."""
FAMILIES: tuple[Family, ...] = (YES_NO, RELATIONS, (*LETTERS, NONE))

Alternatives = Callable[[int, Family], dict[str, float]]
"""Takes a token's place in the reply, and gives the probability that each word of a family would have begun there."""

_FAMILY_OF = {word: family for family in FAMILIES for word in family}
_WORD = re.compile(rf"(?<![^\W_])(?:(?ai:{'|'.join((*YES_NO, *RELATIONS, NONE))})|[{''.join(LETTERS)}])(?![^\W_])")
_AROUND_A_WORD = " \n'\"*`([:"
# "nar" can hardly begin anything but "narrower" in such a place. "n" can.
_SHORTEST_BEGINNING = 3


def find_words(text: str) -> Iterator[tuple[int, str]]:
    """Yield where each word starts that could be an answer, and its plain spelling.

    >>> list(find_words("**No**, a nose is B's."))
    [(2, 'no'), (18, 'B')]
    """
    return ((found.start(), _plain(found[0])) for found in _WORD.finditer(text))


def opening_word(text: str) -> tuple[int, str] | None:
    """Return the word that a text opens with, if it could be an answer."""
    first = next(find_words(text), None)
    return first if first and not re.search(r"[^\W_]", text[: first[0]]) else None


def answer_words(text: str, token_ends: Sequence[int], alternatives: Alternatives) -> tuple[AnswerWord, ...]:
    """Return a reply's possible answers. An opening yes or no is left out, since `yes_probability` tells of that."""
    opening = opening_word(text)
    found = []
    for start, word in find_words(text):
        place = bisect_right(token_ends, start)
        if place >= len(token_ends) or (word in YES_NO and (start, word) == opening):
            continue
        probabilities = alternatives(place, _FAMILY_OF[word])
        if probabilities.get(word):
            found.append(AnswerWord(start, word, probabilities))
    return tuple(found)


def begins(token: str, word: str) -> bool:
    """Say whether a token is a word, or enough of its beginning to stand for it.

    >>> begins(" Narrow", "narrower"), begins("n", "narrower"), begins("(B", "B"), begins(" a", "A")
    (True, False, True, False)
    """
    text = _plain(token.strip(_AROUND_A_WORD))
    return text == word or (len(text) >= _SHORTEST_BEGINNING and word.startswith(text))


def among_listed(log_probabilities: Mapping[str, float], family: Family) -> dict[str, float]:
    """Return each word's probability, from the few likeliest tokens that a server lists."""
    listed = {token: math.exp(value) for token, value in log_probabilities.items()}
    found = {word: sum(share for token, share in listed.items() if begins(token, word)) for word in family}
    # A word that is not listed is no likelier than the last token that is, or than its share of what is left.
    absent = sum(share == 0 for share in found.values())
    unlisted = min(min(listed.values()), max(1 - sum(listed.values()), 0) / max(absent, 1))
    return {word: share or unlisted for word, share in found.items()}


def _plain(word: str) -> str:
    return word if len(word) == 1 else word.lower()

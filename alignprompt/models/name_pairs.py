"""Two names as the input of a pair classifier. Tuning and answering both read names through this."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from alignprompt.models.checkpoints import read_tokenizer
from alignprompt.ontology.greek import spell_greek

IN_OTHER_ORDER = [0, 2, 1, 3]
"""The classifier's outputs are `RELATIONS`. This is the place of each once the names have changed places."""

FIRST_SHARED, SECOND_SHARED, FIRST_ONLY, SECOND_ONLY = range(4)
ROLE_COUNT = 4
"""A piece's role is its token type. Told which pieces both names have, the model need not learn to find them."""
POOL_COUNT = 3

MAX_NAME_PIECES = 96
"""Only systematic chemical names are longer. Two such names stay well within BERT's 512 positions."""

_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_DIGITS = {
    word: str(number) for series in (_ROMAN, _ORDINALS, _CARDINALS) for number, word in enumerate(series.split(), 1)
}
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_ORDINAL_ENDING = re.compile(r"(?<=\d)(st|nd|rd|th)\b")
_WORD = re.compile(r"[^\W_]+|[+<>=%]")


def plain_name(name: str) -> str:
    """Write a name in small letters and without punctuation, with Greek letters as words and numerals as digits.

    >>> plain_name("TNFβ receptor, type II"), plain_name("hasFirstAuthor"), plain_name("5th_toe")
    ('tnf beta receptor type 2', 'has 1 author', '5 toe')
    """
    text = _CAMEL_HUMP.sub(" ", spell_greek(name)).lower().replace("_", " ")
    text = _ORDINAL_ENDING.sub("", text)
    return " ".join(_DIGITS.get(word, word) for word in _WORD.findall(text))


@dataclass(frozen=True, slots=True)
class EncodedPair:
    """The word pieces of `[CLS] first [SEP] second [SEP]`, and the role of each."""

    pieces: list[int]
    roles: list[int]


class PairTokenizer:
    """A BERT model's tokenizer, for pairs of names."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = read_tokenizer(folder)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._start, self._end = self._tokenizer.encode("").ids

    def pieces(self, name: str) -> list[int]:
        """Return the word pieces of one name."""
        return self._tokenizer.encode(plain_name(name), add_special_tokens=False).ids[:MAX_NAME_PIECES]

    def encode(self, first_name: str, second_name: str) -> EncodedPair:
        """Return the model's input."""
        first, second = self.pieces(first_name), self.pieces(second_name)
        first_roles = [FIRST_SHARED if piece in second else FIRST_ONLY for piece in first]
        second_roles = [SECOND_SHARED if piece in first else SECOND_ONLY for piece in second]
        return EncodedPair(
            pieces=[self._start, *first, self._end, *second, self._end],
            roles=[FIRST_SHARED, *first_roles, FIRST_SHARED, *second_roles, SECOND_SHARED],
        )


def pooling_weights(pairs: Sequence[EncodedPair]) -> NDArray[np.float32]:
    """Return for pairs of one length the weights of three means: of all pieces, and of those that each name alone has.

    >>> pooling_weights([EncodedPair([5, 6, 7, 8], [FIRST_SHARED, FIRST_ONLY, FIRST_ONLY, SECOND_SHARED])]).tolist()
    [[[0.25, 0.25, 0.25, 0.25], [0.0, 0.5, 0.5, 0.0], [0.0, 0.0, 0.0, 0.0]]]
    """
    roles = np.array([pair.roles for pair in pairs])
    members = np.stack([np.ones_like(roles), roles == FIRST_ONLY, roles == SECOND_ONLY], axis=1)
    sizes = members.sum(axis=2, keepdims=True)
    return (members / np.maximum(sizes, 1)).astype(np.float32)

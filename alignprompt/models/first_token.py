"""The probability of each answer, read from a local model's logits for the answer's first token."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from alignprompt.models.answer_words import FAMILIES, YES_NO, Family, answer_words, begins, find_words
from alignprompt.models.protocol import AnswerWord

Logits = NDArray[np.floating]
Encode = Callable[[str], Sequence[int]]
Decode = Callable[[Sequence[int]], str]


@dataclass(frozen=True)
class AnswerTokens:
    """The ids of the tokens with which a tokenizer begins each answer word."""

    by_word: Mapping[str, list[int]]
    decode: Decode

    @classmethod
    def of(cls, encode: Encode, decode: Decode) -> Self:
        """Find the tokens of each word's usual spellings."""
        return cls({word: _first_tokens(word, encode, decode) for family in FAMILIES for word in family}, decode)

    @cached_property
    def ids(self) -> list[int]:
        """All those tokens. The methods take the logits of these alone, in this order."""
        return sorted({token for tokens in self.by_word.values() for token in tokens})

    def is_yes_or_no(self, token: int) -> bool:
        """Say whether a token spells one of the two."""
        return any(token in self.by_word[word] for word in YES_NO)

    def yes_probability(self, logits: Logits) -> float | None:
        """Return the share of yes in the probability of yes and no together."""
        return self._shares(logits, YES_NO)["yes"] if all(self.by_word[word] for word in YES_NO) else None

    def answer_words(self, written: Sequence[int], logits_at: Callable[[int], Logits]) -> tuple[AnswerWord, ...]:
        """Return the possible answers among a reply's tokens."""
        text = self.decode(written)
        if not any(find_words(text)):
            return ()
        ends = [len(self.decode(written[: place + 1])) for place in range(len(written))]
        return answer_words(text, ends, lambda place, family: self._shares(logits_at(place), family))

    def _shares(self, logits: Logits, family: Family) -> dict[str, float]:
        words = [word for word in family if self.by_word[word]]
        columns = (np.searchsorted(self.ids, self.by_word[word]) for word in words)
        weights = np.array([np.logaddexp.reduce(logits[own].astype(float)) for own in columns])
        return dict(zip(words, np.exp(weights - np.logaddexp.reduce(weights)).tolist(), strict=True))


def _first_tokens(word: str, encode: Encode, decode: Decode) -> list[int]:
    spellings = {word, word.capitalize(), word.upper()}
    found = set()
    for text in (space + spelling for spelling in spellings for space in ("", " ")):
        tokens = list(encode(text))
        # The yes-probability has always been that of whole tokens, and stored baselines hold it.
        is_usable = len(tokens) == 1 or word not in YES_NO
        if tokens and is_usable and begins(decode(tokens[:1]), word):
            found.add(tokens[0])
    return sorted(found)

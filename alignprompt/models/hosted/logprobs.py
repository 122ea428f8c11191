"""The probabilities of answers, from the log-probabilities that Chat Completions lists for a reply's tokens."""

from itertools import accumulate
from typing import Any

from alignprompt.models.answer_words import YES_NO, Family, among_listed, answer_words
from alignprompt.models.protocol import AnswerWord

Token = dict[str, Any]

_QUOTES = " \n'\"*`"


def yes_probability(tokens: list[Token]) -> float | None:
    """Read the first token that is more than a quote, if it is a yes or a no."""
    first = next((token for token in tokens if token["token"].strip(_QUOTES)), None)
    if first is None or first["token"].strip(_QUOTES).lower() not in YES_NO:
        return None
    yes, no = _alternatives(first, YES_NO).values()
    return yes / (yes + no) if yes + no else None


def listed_answer_words(text: str, tokens: list[Token]) -> tuple[AnswerWord, ...]:
    """Return a reply's possible answers, or none if its tokens cannot be laid over its text."""
    spelt, ends = _spelling(tokens)
    # A server may list the tokens of thoughts or of an ending that it leaves out of the text, or list only the first.
    offset = 0 if text.startswith(spelt) else spelt.rfind(text)
    if offset < 0:
        return ()
    ends = [end - offset for end in ends]
    return answer_words(text, ends, lambda place, family: _alternatives(tokens[place], family))


def _spelling(tokens: list[Token]) -> tuple[str, list[int]]:
    """Return the tokens' text, and where each ends in it. A token may hold only part of a character's bytes."""
    pieces = [bytes(token.get("bytes") or token["token"].encode(errors="replace")) for token in tokens]
    lengths = (sum(not _continues_a_character(byte) for byte in piece) for piece in pieces)
    return b"".join(pieces).decode(errors="replace"), list(accumulate(lengths))


def _continues_a_character(byte: int) -> bool:
    return byte & 0b1100_0000 == 0b1000_0000


def _alternatives(token: Token, family: Family) -> dict[str, float]:
    listed = {option["token"]: option["logprob"] for option in [*(token.get("top_logprobs") or []), token]}
    return among_listed(listed, family)

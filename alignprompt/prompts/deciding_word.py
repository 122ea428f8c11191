"""Which word of a reply is its answer, so that the probabilities there can be used and no others."""

import re
from collections.abc import Callable, Collection

from alignprompt.models.answer_words import YES_NO, find_words, opening_word
from alignprompt.models.protocol import Reply

ReadAnswer = Callable[[str], str | None]

_ONLY_A_LABEL = re.compile(r"(?i)\W*(?:(?:final )?answer\W*)?")


def probabilities_at_answer(
    reply: Reply, read: ReadAnswer, spellings: Collection[str], rival: str
) -> dict[str, float] | None:
    """Return the probabilities where the answer stands: where a rival word would have changed what is read."""
    for start, word, probabilities in reversed(reply.answer_words):
        if word in spellings and _decides(reply.text, start, word, rival, read):
            return probabilities
    return None


def answers_at_once(text: str, read: ReadAnswer) -> bool:
    """Say whether the probability of a reply's first word is that of its yes or no."""
    deciding = [
        start
        for start, word in find_words(text)
        if word in YES_NO and _decides(text, start, word, "no" if word == "yes" else "yes", read)
    ]
    if deciding:
        return bool(_ONLY_A_LABEL.fullmatch(text, 0, deciding[-1]))
    # The answer is in other words, such as "not equivalent". An opening yes or no was then overruled.
    opening = opening_word(text)
    return opening is None or opening[1] not in YES_NO


def _decides(text: str, start: int, word: str, rival: str, read: ReadAnswer) -> bool:
    return read(text[:start] + rival + text[start + len(word) :]) != read(text)

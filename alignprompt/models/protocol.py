"""What every language model takes and gives."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

Status = Literal["complete", "cut_off", "refused", "failed"]


class AnswerWord(NamedTuple):
    """A word of a reply that may be its answer, and how likely it and each other answer were in its place."""

    start: int
    word: str
    probabilities: dict[str, float]


@dataclass(frozen=True, slots=True)
class Reply:
    """A model's raw answer to one prompt. The text of a failed reply is the cause."""

    text: str
    yes_probability: float | None = None
    """Of yes against no, as the reply's first word."""
    input_tokens: int = 0
    output_tokens: int = 0
    status: Status = "complete"
    cost: float | None = 0.0
    """US dollars; `None` where the model has no known price."""
    answer_words: tuple[AnswerWord, ...] = ()


Answers = Generator[tuple[int, Reply], None, None]
"""Replies as they arrive, each with its prompt's place in the batch."""


class Model(Protocol):
    """A batch of prompts in, replies out."""

    @property
    def name(self) -> str:
        """The name that users give."""

    @property
    def identity(self) -> Mapping[str, object]:
        """All that can change a reply besides the prompt, as JSON values. It holds no secret."""

    def answer(self, prompts: Sequence[str]) -> Answers:
        """Yield one reply a prompt, in any order."""


def missing_members(model: object) -> list[str]:
    """Return what an object lacks to be a `Model`."""
    # To read a property may fetch weights, so one that is listed is not read.
    listed = dir(model)
    return [member for member in ("name", "identity", "answer") if not (member in listed or hasattr(model, member))]

"""What is asked about one pair, whatever the kind of question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from alignprompt.models.protocol import Reply
from alignprompt.prompts.dynamic import Aliases
from alignprompt.prompts.orders import combined
from alignprompt.prompts.verdict import Verdict, read_verdict

Pair = tuple[int, int, Aliases]
"""A source and a target by number, each under its own names or under an alias."""


@dataclass(frozen=True, slots=True)
class Order:
    """A prompt, and how its reply is read for one pair."""

    prompt: str
    read: Callable[[Reply], Verdict] = read_verdict


@dataclass(frozen=True, slots=True)
class Inquiry:
    """A pair's question, in one order or in both."""

    orders: tuple[Order, ...]
    shared: bool = False
    """Whether an earlier pair has the same prompts, as in a choice. Their tokens and cost then count for that one."""

    @property
    def prompts(self) -> list[str]:
        """The prompt of each order."""
        return [order.prompt for order in self.orders]

    def verdict(self, replies: Sequence[Reply]) -> Verdict:
        """Read the reply to each prompt."""
        first, *others = (order.read(reply) for order, reply in zip(self.orders, replies, strict=True))
        return combined(first, others[0]) if others else first


class Questioner(Protocol):
    """Writes one kind of question under one configuration."""

    def inquiries(self, pairs: Sequence[Pair]) -> list[Inquiry]:
        """Return an inquiry for each pair."""


def prompts_of(inquiries: Sequence[Inquiry]) -> list[str]:
    """Return all the prompts, in order. Equal ones are sent only once."""
    return [order.prompt for inquiry in inquiries for order in inquiry.orders]


def replies_by_inquiry(inquiries: Sequence[Inquiry], replies: Sequence[Reply]) -> list[list[Reply]]:
    """Deal out the replies to `prompts_of` the inquiries."""
    remaining = iter(replies)
    return [[next(remaining) for _ in inquiry.orders] for inquiry in inquiries]

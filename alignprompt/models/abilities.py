"""What a model declares of itself, so that no caller tests its class or its name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

from alignprompt.models.protocol import Model, Reply
from alignprompt.storage.cache import ReplyCache

KeyedReplies = Iterator[tuple[str, Reply]]
BatchAnswerer = Callable[[str, dict[str, str], ReplyCache], KeyedReplies]
"""Takes the model's identity, the prompts by key, and the cache. It removes the prompts that it answers."""


class Billing(Protocol):
    """The side of a model that costs money. Amounts are US dollars."""

    @property
    def charged(self) -> float:
        """What the spending cap has counted for this model."""

    def quote(self, input_tokens: int, output_tokens: int) -> float | None:
        """Return what a question would cost, if the price is known."""

    def worst_case(self, prompt: str) -> float:
        """Return the most that the cap could count for a question."""

    def require_key(self) -> None:
        """Raise if a question could not be sent for want of a key."""


@dataclass(frozen=True, kw_only=True)
class Abilities:
    """A model's optional `abilities` attribute. The defaults suit a model that declares nothing."""

    default_prompt: str = "rich"
    probabilities: bool = False
    """Whether its replies can hold a yes-probability."""
    other_names: bool = False
    """Whether it knows enough to be asked for synonyms and translations."""
    billing: Billing | None = None
    batches: BatchAnswerer | None = None
    english_only: bool = False
    """Whether it would only guess about names in other languages, and so is not asked about them."""


def abilities_of(model: Model) -> Abilities:
    """Return what a model declares."""
    return getattr(model, "abilities", Abilities())

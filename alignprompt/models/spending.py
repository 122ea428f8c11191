"""What a run asked of a model, and whether it ended well."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from alignprompt.errors import UnfinishedRunError
from alignprompt.models.protocol import Reply


@dataclass
class Spending:
    """What was asked of a model, or would be. Tokens and cost are those of the questions that were not cached."""

    model: str
    questions: int = 0
    cached: int = 0
    failed: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    """US dollars; `None` where the model has no known price."""
    most_cost: float | None = None
    """In an estimate, what the cap would count if every reply ran to the token limit."""
    last_failure: str | None = None
    charged: float = 0.0
    """What the cap counted: the cost, with lost replies and an unknown price at their worst."""
    outcomes: dict[str, int] = field(default_factory=dict)
    """How the replies were read, cached ones too."""

    @classmethod
    def total(cls, model: str, parts: Sequence[Self]) -> Self:
        """Sum what several askers asked of one model. How the replies were read is left out."""
        costs = [part.cost for part in parts if part.cost is not None]
        most_costs = [part.most_cost for part in parts if part.most_cost is not None]
        return cls(
            model,
            questions=sum(part.questions for part in parts),
            cached=sum(part.cached for part in parts),
            failed=sum(part.failed for part in parts),
            input_tokens=sum(part.input_tokens for part in parts),
            output_tokens=sum(part.output_tokens for part in parts),
            cost=sum(costs, 0.0) if len(costs) == len(parts) else None,
            most_cost=sum(most_costs) if most_costs else None,
            last_failure=next((part.last_failure for part in reversed(parts) if part.failed), None),
            # Each part has the model's running total.
            charged=max((part.charged for part in parts), default=0.0),
        )

    def add(self, reply: Reply) -> None:
        """Count a new reply."""
        self.input_tokens += reply.input_tokens
        self.output_tokens += reply.output_tokens
        self.cost = None if self.cost is None or reply.cost is None else self.cost + reply.cost
        if reply.status == "failed":
            self.failed, self.last_failure = self.failed + 1, reply.text

    def count_outcomes(self, outcomes: Iterable[str]) -> None:
        """Note how some replies were read."""
        self.outcomes = dict(Counter(self.outcomes) + Counter(outcomes))

    def require_no_failure(self) -> None:
        """Raise if any question is still without a reply, or if no reply could be read."""
        if self.failed:
            raise UnfinishedRunError(
                f"{self.model}: {self.failed:,} of {self.questions:,} questions failed and count as unanswered; "
                f"the same command asks them again. The last cause: {self.last_failure}"
            )
        require_an_answer(self.model, self.outcomes)


def require_an_answer(subject: str, outcomes: Mapping[str, int]) -> None:
    """Raise if there were replies, and none of them was a yes or a no."""
    if not outcomes or outcomes.get("yes") or outcomes.get("no"):
        return
    counts = ", ".join(f"{count:,} {outcome.replace('_', ' ')}" for outcome, count in outcomes.items())
    advice = "Raise --max-tokens, or try" if "cut_off" in outcomes else "Try"
    raise UnfinishedRunError(
        f"{subject}: no reply could be read as a yes or a no ({counts}). {advice} another prompt or model"
    )

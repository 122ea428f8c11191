"""How tuning is counted, and what it came to. Callers can know both without importing torch."""

from dataclasses import dataclass

BATCH_SIZE = 32
"""The most examples in a step. With fewer, a CPU's matrix products run below their full speed."""


@dataclass(frozen=True)
class Tuning:
    """How many examples there were, the step that was kept, and the share of held-out examples that are right."""

    examples: int
    held_out: int
    step: int
    accuracy_before: float
    accuracy: float

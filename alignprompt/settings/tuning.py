"""How long a model is tuned, and from which."""

from dataclasses import dataclass
from pathlib import Path

from alignprompt import defaults
from alignprompt.settings.base import Settings
from alignprompt.settings.option import Range, option

# A fifth of the shipped model's tuning: a few minutes on a CPU.
_DEFAULT_STEPS = 300
# The seeds that NumPy and torch both take.
_LAST_SEED = 2**32 - 1


@dataclass(frozen=True, kw_only=True)
class TuneOptions(Settings):
    """The options of `tune`."""

    steps: int = option(_DEFAULT_STEPS, "Batches of up to 32 examples to tune on.", Range(least=1))
    start: Path | None = option(None, f"Go on from this tuned model's folder, in place of {defaults.TUNED_MODEL}.")
    seed: int = option(0, "For the choice and the order of the examples.", Range(least=0, most=_LAST_SEED))

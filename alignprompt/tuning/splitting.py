"""Which examples are tuned on, and which choose the checkpoint."""

import random
from collections import defaultdict
from collections.abc import Iterable

from alignprompt.errors import InputError
from alignprompt.tuning.examples import Example

MIN_PAIRS = 20
"""With fewer, not even two could be held out."""
HELD_OUT_SHARE = 0.1
MAX_HELD_OUT = 2_000
"""Enough to know an accuracy to about a point. More would only slow each checkpoint."""


def split(examples: Iterable[Example], rng: random.Random) -> tuple[list[Example], list[Example]]:
    """Return the examples to tune on, and those held out. No pair of names is in both, in any spelling or order.

    >>> tuned_on, held_out = split([Example(f"{n}", "number", "narrower") for n in range(20)], random.Random(0))
    >>> len(tuned_on), len(held_out)
    (18, 2)
    """
    by_key = defaultdict(list)
    for example in examples:
        by_key[example.key].append(example)
    if len(by_key) < MIN_PAIRS:
        raise InputError(
            f"there are only {len(by_key)} pairs of names to tune on, and at least {MIN_PAIRS} are needed. "
            "They come from synonyms, parents and decisions"
        )
    groups = rng.sample(list(by_key.values()), len(by_key))
    count = min(MAX_HELD_OUT, round(HELD_OUT_SHARE * len(groups)))
    return [example for group in groups[count:] for example in group], [group[0] for group in groups[:count]]

"""What the models that run on this machine share."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from alignprompt.models.abilities import Abilities

# Flan-T5 on a CPU pays for every word, and gains nothing from instructions.
FLAN_ABILITIES = Abilities(default_prompt="short", probabilities=True)
TUNED_ABILITIES = Abilities(default_prompt="names", probabilities=True, english_only=True)
TRANSFORMERS_ABILITIES = Abilities(probabilities=True, other_names=True)


def as_plain_text(prompts: Sequence[str], control_tokens: Collection[str]) -> list[str]:
    """Break up any text that spells a control token, such as `</s>` in a label."""
    if not control_tokens:
        return list(prompts)
    pattern = re.compile("|".join(map(re.escape, control_tokens)))
    return [pattern.sub(lambda found: f"{found[0][0]} {found[0][1:]}", prompt) for prompt in prompts]


def batches_by_length(lengths: Sequence[int], max_tokens: int) -> Iterator[list[int]]:
    """Group places of like length, so that little of a batch is padding."""
    batch: list[int] = []
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[place] > max_tokens:
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch


def batches_of_one_length(lengths: Sequence[int], max_tokens: int) -> Iterator[list[int]]:
    """Group places so that no text is padded, since padding changes how its sums are rounded.

    >>> list(batches_of_one_length([4, 3, 4], 8))
    [[1], [0, 2]]
    """
    in_order = sorted(range(len(lengths)), key=lengths.__getitem__)
    for length, group in groupby(in_order, key=lengths.__getitem__):
        places = list(group)
        size = max(1, max_tokens // max(1, length))
        for start in range(0, len(places), size):
            yield places[start : start + size]

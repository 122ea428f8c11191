"""The loop that tunes an adapter, for the shipped model and for users' own."""

import logging
import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path

import torch

from alignprompt.models.adapter import Adapter
from alignprompt.models.answer_words import RELATIONS
from alignprompt.models.checkpoints import Weights
from alignprompt.models.name_pairs import EncodedPair, PairTokenizer
from alignprompt.tuning.examples import Example
from alignprompt.tuning.network import PairNetwork
from alignprompt.tuning.progress import BATCH_SIZE, Tuning
from alignprompt.tuning.splitting import split

_LEARNING_RATE = 4e-4
"""At 1.5e-3 the held-out loss stalled. The rate stays constant; the running mean does the work of a decay."""
_WARM_UP_STEPS = 40
"""Adam's first steps are as large as they can be, and at the full rate would undo what the model knows."""
_MEAN_SPAN = 0.1
"""The running mean of the weights reaches back over about this share of the steps so far."""
_MAX_GRADIENT_NORM = 1.0
"""As in BERT's own training."""
_MIN_CHECKPOINTS, _MAX_STEPS_BETWEEN = 4, 500
"""A checkpoint costs as much as 30 steps at most, so in a long run they take about a twentieth of the time."""

_Batch = tuple[list[EncodedPair], torch.Tensor]

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Checkpoint:
    """An adapter's weights after some steps, and how they do on the held-out examples."""

    step: int
    loss: float
    accuracy: float
    weights: Weights


def tune_adapter(
    start: Adapter, examples: Iterable[Example], output: Path, *, steps: int, seed: int, record: Mapping[str, object]
) -> Tuning:
    """Go on from an adapter, which may have no weights yet. `output` always holds the best checkpoint so far."""
    rng = random.Random(seed)
    torch.manual_seed(seed)
    tuned_on, held_out = split(examples, rng)
    checkpoints = _checkpoints(start, tuned_on, held_out, steps, rng)
    first = next(checkpoints)
    lowest_loss = math.inf
    for checkpoint in chain([first], checkpoints):
        if checkpoint.loss < lowest_loss:
            lowest_loss = checkpoint.loss
            tuning = Tuning(len(tuned_on), len(held_out), checkpoint.step, first.accuracy, checkpoint.accuracy)
            Adapter(start.base, checkpoint.weights).write(output, {**asdict(tuning), "seed": seed, **record})
    return tuning


def _checkpoints(
    start: Adapter, examples: Sequence[Example], held_out: Sequence[Example], steps: int, rng: random.Random
) -> Iterator[_Checkpoint]:
    """Yield the start, a checkpoint every so many steps, and the end."""
    tokenizer, network = PairTokenizer(start.base_folder), PairNetwork(start.base_folder)
    if start.weights:
        network.set_adapter_weights(start.weights)
    steps_between = min(_MAX_STEPS_BETWEEN, math.ceil(steps / _MIN_CHECKPOINTS))
    parameters = list(network.tuned_parameters().values())
    optimizer = torch.optim.AdamW(parameters, lr=_LEARNING_RATE, fused=True)
    warm_up = torch.optim.lr_scheduler.LinearLR(optimizer, 1 / _WARM_UP_STEPS, total_iters=_WARM_UP_STEPS)
    held_out_batches = _batches(held_out, tokenizer, rng)

    mean = network.adapter_weights()
    yield _measured(network, mean, held_out_batches, step=0)
    for step, (pairs, relations) in enumerate(islice(_endless_batches(examples, tokenizer, rng), steps), 1):
        # Dividing by the full size keeps a rare length's few examples from counting as much as a whole batch.
        loss = torch.nn.functional.cross_entropy(network(pairs), relations, reduction="sum") / BATCH_SIZE
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, _MAX_GRADIENT_NORM)
        optimizer.step()
        optimizer.zero_grad()
        warm_up.step()
        pull = 1 / (1 + _MEAN_SPAN * step)
        mean = {name: mean[name] + pull * (now - mean[name]) for name, now in network.adapter_weights().items()}
        if step % steps_between == 0 or step == steps:
            yield _measured(network, mean, held_out_batches, step)


def _endless_batches(examples: Sequence[Example], tokenizer: PairTokenizer, rng: random.Random) -> Iterator[_Batch]:
    while True:
        yield from _batches(examples, tokenizer, rng)


def _batches(examples: Sequence[Example], tokenizer: PairTokenizer, rng: random.Random) -> list[_Batch]:
    """Turn each example round or not, and group those of one length, so that no time goes to padding."""
    by_length = defaultdict(list)
    for example in rng.sample(examples, len(examples)):
        first, second, relation = rng.choice([example, example.reversed()])
        pair = tokenizer.encode(first, second)
        by_length[len(pair.pieces)].append((pair, RELATIONS.index(relation)))
    batches = []
    for group in by_length.values():
        for start in range(0, len(group), BATCH_SIZE):
            pairs, relations = zip(*group[start : start + BATCH_SIZE], strict=True)
            batches.append((list(pairs), torch.tensor(relations)))
    return rng.sample(batches, len(batches))


def _measured(network: PairNetwork, weights: Weights, batches: list[_Batch], step: int) -> _Checkpoint:
    current = network.adapter_weights()
    network.set_adapter_weights(weights)
    with torch.no_grad():
        logits = torch.cat([network(pairs) for pairs, _ in batches])
    network.set_adapter_weights(current)
    relations = torch.cat([relations for _, relations in batches])
    loss = torch.nn.functional.cross_entropy(logits, relations).item()
    accuracy = (logits.argmax(dim=1) == relations).float().mean().item()
    _log.info("Step %d: %.1f%% of the held-out examples are right, with a loss of %.3f", step, 100 * accuracy, loss)
    return _Checkpoint(step, loss, accuracy, weights)

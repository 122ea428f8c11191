"""A tuned BERT that tells how two names are related, on the CPU, through CTranslate2."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alignprompt.models.adapter import HEAD_BIAS, HEAD_WEIGHT, Adapter
from alignprompt.models.answer_words import RELATIONS
from alignprompt.models.converted import merged
from alignprompt.models.local import batches_of_one_length
from alignprompt.models.name_pairs import IN_OTHER_ORDER, EncodedPair, PairTokenizer, pooling_weights
from alignprompt.storage.machine import core_count

_BATCH_TOKENS = 512
"""As for the sentence encoder, which is the same network."""


class PairClassifier:
    """An adapter on its encoder. The two are merged and loaded at the first question."""

    def __init__(self, adapter: Adapter) -> None:
        self.adapter = adapter

    def probabilities(self, names: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
        """Return a row a pair, with a column for each of `RELATIONS`. Both orders are read, so they always agree."""
        forward = self.logits([self.tokenizer.encode(first, second) for first, second in names])
        backward = self.logits([self.tokenizer.encode(second, first) for first, second in names])
        mean = (forward + backward[:, IN_OTHER_ORDER]) / 2
        odds = np.exp(mean - mean.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def logits(self, pairs: Sequence[EncodedPair]) -> NDArray[np.float64]:
        """Return a row a pair, for the names in the order given."""
        logits = np.empty((len(pairs), len(RELATIONS)))
        if not pairs:
            return logits
        batches = list(batches_of_one_length([len(pair.pieces) for pair in pairs], _BATCH_TOKENS))
        encoder = self._encoder
        with ThreadPoolExecutor(core_count()) as pool:
            results = pool.map(lambda batch: self._classify(encoder, [pairs[place] for place in batch]), batches)
            for batch, rows in zip(batches, results, strict=True):
                logits[batch] = rows
        return logits

    def _classify(self, encoder: Any, pairs: list[EncodedPair]) -> NDArray[np.float32]:
        output = encoder.forward_batch([pair.pieces for pair in pairs], token_type_ids=[pair.roles for pair in pairs])
        means = pooling_weights(pairs) @ np.asarray(output.last_hidden_state)
        whole, first, second = means.swapaxes(0, 1)
        features = np.hstack([whole, first, second, np.abs(first - second)])
        return features @ self.adapter.weights[HEAD_WEIGHT].T + self.adapter.weights[HEAD_BIAS]

    @cached_property
    def tokenizer(self) -> PairTokenizer:
        """What turns names into its input."""
        return PairTokenizer(self.adapter.base_folder)

    @cached_property
    def _encoder(self) -> Any:
        import ctranslate2

        return ctranslate2.Encoder(str(merged(self.adapter)), inter_threads=core_count(), intra_threads=1)

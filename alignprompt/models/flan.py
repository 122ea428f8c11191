"""Flan-T5 on the CPU, through CTranslate2."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from alignprompt.models.checkpoints import TOKENIZER, WEIGHTS, read_tokenizer
from alignprompt.models.converted import converted
from alignprompt.models.first_token import AnswerTokens, Logits
from alignprompt.models.hub import revision, snapshot
from alignprompt.models.local import FLAN_ABILITIES, as_plain_text, batches_by_length
from alignprompt.models.protocol import Answers, Reply
from alignprompt.storage.machine import core_count

MAX_PROMPT_TOKENS = 2_048

_BATCH_TOKENS = 1_024
_REPLY_TOKENS = 16


class FlanT5:
    """One of google's Flan-T5 models, decoded greedily. The weights are loaded at the first question."""

    abilities = FLAN_ABILITIES

    def __init__(self, name: str, max_tokens: int | None = None) -> None:
        self.name = name
        self._max_tokens = max_tokens or _REPLY_TOKENS

    @property
    def identity(self) -> Mapping[str, object]:
        """The weights' commit, the runtime and the length of a reply."""
        return {
            "model": self.name,
            "revision": revision(self._folder),
            "runtime": "ctranslate2 float32",
            "max_tokens": self._max_tokens,
        }

    def answer(self, prompts: Sequence[str]) -> Answers:
        """Yield replies batch by batch, with a batch on each core."""
        control = [token.content for token in self._tokenizer.get_added_tokens_decoder().values()]
        encodings = self._tokenizer.encode_batch_fast(as_plain_text(prompts, control))
        encoded = [list(map(self._tokenizer.id_to_token, encoding.ids)) for encoding in encodings]
        fitting = []
        for place, tokens in enumerate(encoded):
            if len(tokens) <= MAX_PROMPT_TOKENS:
                fitting.append(place)
            else:
                cause = f"the prompt has {len(tokens):,} tokens; the limit is {MAX_PROMPT_TOKENS:,}"
                yield place, Reply(cause, status="failed")
        if not fitting:
            return
        translator, lengths = self._translator, [len(encoded[place]) for place in fitting]
        size = min(_BATCH_TOKENS, sum(lengths) // core_count() + max(lengths))
        batches = [[fitting[place] for place in batch] for batch in batches_by_length(lengths, size)]
        pool = ThreadPoolExecutor(core_count())
        try:
            replies = pool.map(lambda batch: self._decode(translator, [encoded[i] for i in batch]), batches)
            for batch, decoded in zip(batches, replies, strict=True):
                yield from zip(batch, decoded, strict=True)
        finally:
            pool.shutdown(cancel_futures=True)

    def _decode(self, translator: Any, batch: list[list[str]]) -> list[Reply]:
        results = translator.translate_batch(
            batch,
            beam_size=1,
            max_input_length=0,
            min_decoding_length=0,
            max_decoding_length=self._max_tokens,
            return_logits_vocab=True,
            return_end_token=True,
        )
        return [self._reply(prompt, result) for prompt, result in zip(batch, results, strict=True)]

    def _reply(self, prompt: list[str], result: Any) -> Reply:
        tokens, logits, answers = result.hypotheses[0], result.logits[0], self._answer_tokens
        written = [self._tokenizer.token_to_id(token) or 0 for token in tokens]

        def logits_at(place: int) -> Logits:
            return np.asarray(logits[place]).ravel()[answers.ids]

        return Reply(
            self._tokenizer.decode(written),
            answers.yes_probability(logits_at(0)),
            input_tokens=len(prompt),
            output_tokens=len(tokens),
            status="complete" if tokens[-1:] == ["</s>"] else "cut_off",
            answer_words=answers.answer_words(written, logits_at),
        )

    @cached_property
    def _folder(self) -> Path:
        return snapshot(f"google/{self.name}", [TOKENIZER, WEIGHTS])

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = read_tokenizer(self._folder)
        tokenizer.no_truncation()
        tokenizer.no_padding()
        return tokenizer

    @cached_property
    def _answer_tokens(self) -> AnswerTokens:
        tokenizer = self._tokenizer
        return AnswerTokens.of(lambda word: tokenizer.encode(word, add_special_tokens=False).ids, tokenizer.decode)

    @cached_property
    def _translator(self) -> Any:
        import ctranslate2

        folder = converted(self._folder, "t5")
        return ctranslate2.Translator(str(folder), inter_threads=core_count(), intra_threads=1)

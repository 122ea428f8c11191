"""Ask a model through the cache."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict
from functools import cached_property
from typing import Any

from tqdm import tqdm

from alignprompt.errors import ModelError, UnfinishedRunError
from alignprompt.models.abilities import KeyedReplies, abilities_of
from alignprompt.models.cost import likely_tokens
from alignprompt.models.protocol import AnswerWord, Model, Reply
from alignprompt.models.spending import Spending
from alignprompt.storage.cache import IN_MEMORY, ReplyCache

# An answer with its confidence, such as "yes:0.8", and a bare answer with its end token.
_LIKELY_HOSTED_TOKENS = 8
_LIKELY_LOCAL_TOKENS = 2
# Version 0.1.0 stored a provider's mid-reply failure as an empty reply. This field marks one that truly was empty.
_TRULY_EMPTY = "truly_empty"

_log = logging.getLogger(__name__)


class Asker:
    """Takes replies from the cache, asks for the rest, and stores each as it arrives. Failures are not stored."""

    def __init__(self, model: Model, *, cache_local: bool = True) -> None:
        self.model = model
        self.abilities = abilities_of(model)
        self.spending = Spending(model.name)
        self._billing = self.abilities.billing
        self._keeps_replies = cache_local or self._billing is not None

    def ask(self, prompts: Sequence[str], repeats: Sequence[int] | None = None) -> list[Reply]:
        """Return a reply a prompt. Equal prompts share a reply, unless their repeat numbers differ."""
        keys = self._keys(prompts, repeats)
        with ExitStack() as stack:
            cache = stack.enter_context(closing(self._open_cache()))
            replies = self._stored(cache, keys)
            missing = {key: prompt for key, prompt in zip(keys, prompts, strict=True) if key not in replies}
            self.spending.questions += len(replies) + len(missing)
            self.spending.cached += len(replies)
            if missing:
                if self._billing:
                    cache.require_writable()
                bar = stack.enter_context(tqdm(total=len(missing), desc=self.model.name, disable=None, leave=False))
                for key, reply in self._answers(dict(missing), cache, stack):
                    if reply.status != "failed" and cache.writable:
                        cache.put(key, self._record(reply))
                    if key in missing:
                        replies[key] = reply
                        self.spending.add(reply)
                        bar.update()
        if self._billing:
            self.spending.charged = self._billing.charged
        return [replies[key] for key in keys]

    def check_key(self, prompts: Sequence[str], repeats: Sequence[int]) -> None:
        """Raise now if these questions will need a key that is not set."""
        if self._billing is None:
            return
        try:
            self._billing.require_key()
        except ModelError:
            if self._uncached(prompts, repeats)[1]:
                raise

    def estimate(
        self,
        prompts: Sequence[str],
        repeats: Sequence[int] | None = None,
        more_tokens: Mapping[str, int] | None = None,
    ) -> Spending:
        """Say what asking would take. Nothing is sent, and no local model is fetched or loaded.

        `more_tokens` says for some prompts what their replies will have besides a short answer.
        """
        more = Counter(more_tokens)
        if self._billing is None:
            distinct = set(zip(prompts, repeats or [0] * len(prompts), strict=True))
            tokens = sum(likely_tokens(prompt) for prompt, _ in distinct)
            written = sum(_LIKELY_LOCAL_TOKENS + more[prompt] for prompt, _ in distinct)
            return Spending(self.model.name, len(distinct), input_tokens=tokens, output_tokens=written)
        count, missing = self._uncached(prompts, repeats)
        spending = Spending(self.model.name, count, count - len(missing))
        for prompt in missing:
            tokens, written = likely_tokens(prompt), _LIKELY_HOSTED_TOKENS + more[prompt]
            spending.add(Reply("", None, tokens, written, cost=self._billing.quote(tokens, written)))
        spending.most_cost = sum(map(self._billing.worst_case, missing))
        return spending

    def _uncached(self, prompts: Sequence[str], repeats: Sequence[int] | None) -> tuple[int, list[str]]:
        """Return the number of distinct questions, and the prompts of those without a stored reply."""
        by_key = dict(zip(self._keys(prompts, repeats), prompts, strict=True))
        with closing(self._open_cache()) as cache:
            cached = self._stored(cache, list(by_key))
        return len(by_key), [prompt for key, prompt in by_key.items() if key not in cached]

    def _stored(self, cache: ReplyCache, keys: Sequence[str]) -> dict[str, Reply]:
        replies = {}
        for key, record in cache.get(keys).items():
            truly_empty = record.pop(_TRULY_EMPTY, False)
            words = tuple(AnswerWord(*word) for word in record.pop("answer_words", ()))
            reply = Reply(**record, answer_words=words)
            if truly_empty or not self._looks_failed(reply):
                replies[key] = reply
        return replies

    def _record(self, reply: Reply) -> dict[str, Any]:
        record = asdict(reply)
        if not reply.answer_words:
            del record["answer_words"]
        if self._looks_failed(reply):
            record[_TRULY_EMPTY] = True
        return record

    def _looks_failed(self, reply: Reply) -> bool:
        return self._billing is not None and reply.status == "complete" and not reply.text.strip()

    def _answers(self, missing: dict[str, str], cache: ReplyCache, stack: ExitStack) -> KeyedReplies:
        if self.abilities.batches:
            yield from self.abilities.batches(self._identity, missing, cache)
        keys = list(missing)
        for place, reply in stack.enter_context(closing(self.model.answer(list(missing.values())))):
            yield keys[place], reply

    def _open_cache(self) -> ReplyCache:
        if self._keeps_replies:
            try:
                return ReplyCache()
            except UnfinishedRunError as error:
                if self._billing:
                    raise
                # A reply that is free can be had again, so a read-only home need not stop the run.
                _log.warning("Replies are not kept (%s); ALIGNPROMPT_CACHE moves the cache", error.__cause__)
                self._keeps_replies = False
        return ReplyCache(IN_MEMORY)

    @cached_property
    def _identity(self) -> str:
        return json.dumps(self.model.identity, sort_keys=True)

    def _keys(self, prompts: Sequence[str], repeats: Sequence[int] | None) -> list[str]:
        return [
            hashlib.sha256(f"{self._identity}\n{repeat}\n{prompt}".encode(errors="backslashreplace")).hexdigest()
            for prompt, repeat in zip(prompts, repeats or [0] * len(prompts), strict=True)
        ]

"""Concurrent questions to a provider, within the budget."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from queue import SimpleQueue
from threading import Event, Thread

from alignprompt.errors import AlignPromptError, UnfinishedRunError
from alignprompt.models.abilities import Abilities, KeyedReplies
from alignprompt.models.cost import Budget, CapReachedError
from alignprompt.models.hosted.batches import Batches
from alignprompt.models.hosted.faults import RequestFailedError, may_be_billed, with_retries
from alignprompt.models.hosted.meter import Meter
from alignprompt.models.hosted.provider import Provider
from alignprompt.models.protocol import Answers, Reply
from alignprompt.settings.models import ModelOptions
from alignprompt.storage.cache import ReplyCache

# As many as are in flight by default: one outage can fail them all, and more would only repeat it.
MAX_FAILURES_IN_A_ROW = 16

Arrival = tuple[int, Reply | AlignPromptError]


class HostedModel:
    """A provider's model. No key is needed until a question is sent."""

    def __init__(self, provider: Provider, options: ModelOptions, budget: Budget) -> None:
        self.provider, self.options = provider, options
        self.name = provider.full_name
        self._meter = Meter(provider, budget)
        self.abilities = Abilities(
            probabilities=provider.gives_probabilities,
            other_names=True,
            billing=self._meter,
            batches=self._answer_in_batches,
        )

    @property
    def identity(self) -> Mapping[str, object]:
        """The endpoint and the request's parameters."""
        return {
            "provider": self.provider.name,
            "endpoint": self.provider.endpoint,
            **self.provider.parameters(),
        }

    def answer(self, prompts: Sequence[str]) -> Answers:
        """Yield replies as they arrive. When the run must stop, those in flight are still waited for."""
        return self._answer(prompts, len(prompts))

    @cached_property
    def _connected(self) -> Provider:
        self.provider.connect()
        _ = self._meter.price  # Looked up here, so that no worker thread has to.
        return self.provider

    def _answer_in_batches(self, identity: str, missing: dict[str, str], cache: ReplyCache) -> KeyedReplies:
        """Collect earlier batches that hold any missing key and, in batch mode, send the rest as new ones."""
        batches = Batches(self._connected, self._meter, identity, missing, cache)
        yield from batches.collect()
        if not (self.options.batch and missing):
            return
        # A provider reports a bad parameter only when the batch has ended, so one question goes the ordinary way.
        key, prompt = next(iter(missing.items()))
        [(_, trial)] = self._answer([prompt], len(missing))
        if trial.status == "failed":
            raise UnfinishedRunError(f"{self.name}: no batch was sent, because a trial question failed: {trial.text}")
        del missing[key]
        yield key, trial
        yield from batches.answer_all(trial)

    def _answer(self, prompts: Sequence[str], unanswered: int) -> Answers:
        if not prompts:
            return
        questions: SimpleQueue[int | None] = SimpleQueue()
        arrivals: SimpleQueue[Arrival] = SimpleQueue()
        stop = Event()
        _ = self._connected

        def work() -> None:
            while (place := questions.get()) is not None:
                arrivals.put((place, self._ask(prompts[place], stop)))

        # Daemon threads, since a pool would hold up Ctrl-C until its requests time out.
        workers = [Thread(target=work, daemon=True) for _ in range(min(self.options.concurrency, len(prompts)))]
        try:
            for worker in workers:
                worker.start()
            for answer in self._dispatch(len(prompts), questions, arrivals, stop):
                unanswered -= 1
                yield answer
        except CapReachedError as error:
            raise self._meter.explained(error, unanswered) from None
        finally:
            stop.set()
            for _worker in workers:
                questions.put(None)

    def _dispatch(
        self, count: int, questions: SimpleQueue[int | None], arrivals: SimpleQueue[Arrival], stop: Event
    ) -> Answers:
        fatal: AlignPromptError | None = None
        sent = arrived = failures = 0
        window = 1  # The first question goes alone: it shows whether the key, the model and the parameters work.
        while True:
            while not fatal and sent < min(count, arrived + window):
                questions.put(sent)
                sent += 1
            if arrived == sent:
                break
            place, reply = arrivals.get()
            arrived += 1
            window = self.options.concurrency
            if isinstance(reply, Reply):
                failures = failures + 1 if reply.status == "failed" else 0
                yield place, reply
                if failures < MAX_FAILURES_IN_A_ROW or sent == count:
                    continue
                reply = UnfinishedRunError(
                    f"{self.name}: stopped after {failures} questions failed in a row: {reply.text}"
                )
            fatal = fatal or reply
            stop.set()
        if fatal:
            raise fatal

    def _ask(self, prompt: str, stop: Event) -> Reply | AlignPromptError:
        try:
            return with_retries(self.provider, lambda: self._attempt(prompt, stop), stop=stop)
        except RequestFailedError as error:
            return error.as_reply()
        except AlignPromptError as error:
            return error

    def _attempt(self, prompt: str, stop: Event) -> Reply:
        """Send a question once. Every attempt can be billed, so each must fit under the cap."""
        meter = self._meter
        worst_case = meter.most_cost(prompt, self.provider.max_tokens, batch=False)
        meter.budget.reserve(worst_case)
        cost = 0.0
        try:
            if stop.is_set():
                raise UnfinishedRunError("the run stopped while this question waited for room under the cap")
            try:
                text = self.provider.send(prompt)
            except Exception as error:
                cost = worst_case if may_be_billed(error) else 0.0
                raise
            cost = worst_case  # Until the body says otherwise.
            body = json.loads(text)
            usage, cost = meter.bill(body, worst_case, batch=False)
            return meter.priced(self.provider.read(body), usage, cost)
        finally:
            meter.charge(cost, reserved=worst_case)

"""OpenAI's Chat Completions, which vLLM, Ollama and llama.cpp also serve."""

import json
import re
from collections.abc import Mapping
from itertools import islice
from typing import Any, Final

from alignprompt.models.hosted.faults import may_be_billed, whole_text
from alignprompt.models.hosted.logprobs import listed_answer_words, yes_probability
from alignprompt.models.hosted.provider import WHOLE_BATCH, BatchResult, FailedReplyError, Provider, Submission
from alignprompt.models.prices import Usage
from alignprompt.models.protocol import Reply, Status
from alignprompt.settings.models import ModelOptions

_PATH: Final = "/v1/chat/completions"
# Beside OpenAI's own reasons for an ending stand those of OpenRouter, Mistral, DeepSeek and vLLM.
_STATUS: dict[str, Status] = {"length": "cut_off", "model_length": "cut_off", "content_filter": "refused"}
_FAILURES = {"error", "abort", "aborted", "insufficient_system_resource"}
_ENDED = {"completed", "failed", "expired", "cancelled"}
_ALTERNATIVES = 5
_BATCHES_SEARCHED = 500
_REASONING_MODEL = re.compile(r"gpt-[5-9]|o\d")
_UNKNOWN_PARAMETER = re.compile(r"unsupported|not supported|unrecognized|unknown|not permitted|extra_forbidden")


class OpenAIProvider(Provider):
    """Asks for log-probabilities until the model rejects them."""

    name = "openai"
    official_url = "https://api.openai.com/v1"

    def __init__(self, model: str, options: ModelOptions) -> None:
        super().__init__(model, options)
        self.gives_probabilities = options.reasoning_effort in (None, "none")
        # OpenAI's reasoning models reject max_tokens. Mistral rejects the newer name, and Ollama ignores it.
        self._limit_name, self._other_limit_name = "max_tokens", "max_completion_tokens"
        if self.endpoint == self.official_url or _REASONING_MODEL.match(model):
            self._limit_name, self._other_limit_name = self._other_limit_name, self._limit_name

    def connect(self) -> None:
        import openai

        # Azure's versioned API takes its key in a header of its own.
        headers = {"api-key": self.key} if "api-version" in self.address.query else None
        self._client = openai.OpenAI(**self.client_settings(), default_headers=headers)

    def parameters(self) -> dict[str, Any]:
        chosen = {"reasoning_effort": self.options.reasoning_effort, "temperature": self.options.temperature}
        given = {name: value for name, value in chosen.items() if value is not None}
        return {"model": self.model, "max_completion_tokens": self.max_tokens, **given}

    def send(self, prompt: str) -> str:
        from openai import APIStatusError

        request = self._request(prompt, self.max_tokens)
        try:
            return self._client.chat.completions.with_raw_response.create(**request).text
        except APIStatusError as error:
            self._heed(whole_text(error).lower(), request)
            if may_be_billed(error) or self._request(prompt, self.max_tokens) == request:
                raise
        return self.send(prompt)

    def _heed(self, complaint: str, request: dict[str, Any]) -> None:
        """Stop sending what the server says that it does not take. Each change is made once at most."""
        if "logprob" in complaint:
            self.gives_probabilities = False
        if self._limit_name in request and self._limit_name in complaint and _UNKNOWN_PARAMETER.search(complaint):
            self._limit_name = self._other_limit_name

    def _request(self, prompt: str, max_tokens: int) -> dict[str, Any]:
        request = {**self.parameters(), "messages": [{"role": "user", "content": prompt}]}
        del request["max_completion_tokens"]
        request[self._limit_name] = max_tokens
        if self.gives_probabilities:
            request |= {"logprobs": True, "top_logprobs": _ALTERNATIVES}
        return request

    def read(self, body: Any) -> Reply:
        if body.get("error"):
            raise FailedReplyError(body["error"])
        choice = body["choices"][0]
        # Gemini puts a detail after the reason, and then may send no message.
        reason = str(choice.get("finish_reason")).partition(":")[0].lower()
        if choice.get("error") or reason in _FAILURES:
            raise FailedReplyError(choice.get("error") or f"finish_reason is {reason}")
        message = (choice.get("message") or {}) if reason in _STATUS else choice["message"]
        text = _text(message.get("refusal") or message.get("content") or "")
        tokens = (choice.get("logprobs") or {}).get("content") or []
        return Reply(
            text,
            yes_probability(tokens),
            status="refused" if message.get("refusal") else _STATUS.get(reason, "complete"),
            answer_words=listed_answer_words(text, tokens),
        )

    def usage(self, body: Any) -> Usage:
        usage = body["usage"]
        details = usage.get("prompt_tokens_details") or {}
        read = int(usage["prompt_tokens"])
        # Some providers bill thinking, but count it only in the total.
        written = max(int(usage["completion_tokens"]), int(usage.get("total_tokens") or 0) - read)
        return Usage(read, written, int(details.get("cached_tokens") or 0), int(details.get("cache_write_tokens") or 0))

    def submit(self, prompts: Mapping[str, str], tag: str, max_tokens: int) -> str:
        rows = (
            {"custom_id": key, "method": "POST", "url": _PATH, "body": self._request(prompt, max_tokens)}
            for key, prompt in prompts.items()
        )
        content = "".join(json.dumps(row) + "\n" for row in rows).encode()
        file = self._client.files.create(file=("questions.jsonl", content), purpose="batch")
        return self._client.batches.create(
            input_file_id=file.id, endpoint=_PATH, completion_window="24h", metadata={"alignprompt": tag}
        ).id

    def recover(self, submission: Submission, tag: str) -> str | None:
        recent = islice(self._client.batches.list(limit=100), _BATCHES_SEARCHED)
        return next((batch.id for batch in recent if (batch.metadata or {}).get("alignprompt") == tag), None)

    def results(self, batch_id: str) -> list[BatchResult] | None:
        batch = self._client.batches.retrieve(batch_id)
        if batch.status not in _ENDED:
            return None
        files = [self._client.files.content(file).text for file in (batch.output_file_id, batch.error_file_id) if file]
        rows = [json.loads(line) for text in files for line in text.split("\n") if line.strip()]
        errors = batch.errors.data or [] if batch.errors else []
        faults = [BatchResult(WHOLE_BATCH, None, f"{error.code}: {error.message}") for error in errors]
        return [*map(_result, rows), *faults]


def _text(content: Any) -> str:
    """Mistral's reasoning models give a list of parts, of which the thinking is no answer."""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part["type"] == "text")
    return str(content)


def _result(row: dict[str, Any]) -> BatchResult:
    response = row.get("response") or {}
    if response.get("status_code") == 200:
        return BatchResult(row["custom_id"], response.get("body") or {})
    return BatchResult(row["custom_id"], None, json.dumps(row.get("error") or response.get("body")))

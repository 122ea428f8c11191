"""Any Hugging Face model through transformers, on a GPU where there is one. It needs the `hf` extra."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from alignprompt.errors import ModelError, require_extra
from alignprompt.models.first_token import AnswerTokens, Logits
from alignprompt.models.hub import PINNED_REVISIONS, ModelFiles, revision
from alignprompt.models.local import TRANSFORMERS_ABILITIES, as_plain_text, batches_by_length
from alignprompt.models.protocol import Answers, Reply
from alignprompt.models.recipes import Recipe
from alignprompt.models.vectors import Vectors

_REPLY_TOKENS = 32
_BATCH_TOKENS = {"cpu": 1_024, "mps": 4_096, "cuda": 16_384}


class _Pretrained:
    """A checkpoint whose parts are loaded when they are first needed."""

    def __init__(self, identifier: str) -> None:
        for library in ("torch", "transformers"):
            require_extra(library, "hf")
        self._identifier = identifier
        self._revision = PINNED_REVISIONS.get(identifier)

    @cached_property
    def _device(self) -> str:
        import torch

        return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"

    @cached_property
    def _tokenizer(self) -> Any:
        tokenizer = self._load("AutoTokenizer")
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        return tokenizer

    def _weights(self, kind: str) -> Any:
        return self._load(kind, dtype="float32" if self._device == "cpu" else "auto").to(self._device).eval()

    def _load(self, kind: str, **options: object) -> Any:
        import transformers

        try:
            return getattr(transformers, kind).from_pretrained(
                self._identifier, revision=self._revision, trust_remote_code=False, **options
            )
        except (OSError, ValueError, RuntimeError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise ModelError(f"{self._identifier}: cannot be loaded: {cause}") from error

    def _padded(self, ids: list[list[int]], side: str) -> Any:
        return self._tokenizer.pad({"input_ids": ids}, padding_side=side, return_tensors="pt").to(self._device)


class TransformersModel(_Pretrained):
    """An encoder-decoder or chat model, decoded greedily."""

    def __init__(self, identifier: str, max_tokens: int | None = None) -> None:
        super().__init__(identifier)
        self.name = f"hf:{identifier}"
        # Told by the name, since a dry run fetches nothing. T5 mostly repeats the name that it is given.
        self.abilities = replace(TRANSFORMERS_ABILITIES, other_names="t5" not in Path(identifier).name.lower())
        self._max_tokens = max_tokens or _REPLY_TOKENS

    @property
    def identity(self) -> Mapping[str, object]:
        """The weights' revision, the device, whose precision may differ, and the length of a reply."""
        _ = self._config  # Brings the hub's copy up to date before its revision is read.
        return {
            "model": self.name,
            "revision": revision(ModelFiles(self._identifier).folder),
            "runtime": f"transformers {self._device}",
            "max_tokens": self._max_tokens,
        }

    def answer(self, prompts: Sequence[str]) -> Answers:
        """Yield replies batch by batch."""
        tokenizer = self._tokenizer
        texts = as_plain_text(prompts, tokenizer.all_special_tokens)
        if chat := bool(tokenizer.chat_template) and not self._config.is_encoder_decoder:
            turns = [[{"role": "user", "content": text}] for text in texts]
            texts = tokenizer.apply_chat_template(
                turns, tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
        ids = tokenizer(texts, add_special_tokens=not chat)["input_ids"]
        room = getattr(self._config, "max_position_embeddings", np.inf) - self._max_tokens
        for batch in batches_by_length([len(tokens) for tokens in ids], _BATCH_TOKENS[self._device]):
            for place in (place for place in batch if len(ids[place]) > room):
                yield (
                    place,
                    Reply(f"the prompt has {len(ids[place]):,} tokens; {room:,} fit", status="failed"),
                )
            if fitting := [place for place in batch if len(ids[place]) <= room]:
                yield from zip(fitting, self._generate([ids[place] for place in fitting]), strict=True)

    def _generate(self, prompts: list[list[int]]) -> list[Reply]:
        steps: list[Logits] = []

        def keep_answer_logits(_: Any, logits: Any) -> Any:
            steps.append(logits[:, self._answer_tokens.ids].float().cpu().numpy())
            return logits

        two_sided = self._config.is_encoder_decoder
        inputs = self._padded(prompts, "right" if two_sided else "left")
        output = self._model.generate(
            **inputs,
            max_new_tokens=self._max_tokens,
            do_sample=False,
            num_beams=1,
            repetition_penalty=1.0,
            pad_token_id=self._tokenizer.pad_token_id,
            logits_processor=[keep_answer_logits],
        )
        written = output[:, 1 if two_sided else inputs["input_ids"].shape[1] :].tolist()
        return [self._reply(*row) for row in zip(prompts, written, np.stack(steps, axis=1), strict=True)]

    def _reply(self, prompt: list[int], written: list[int], logits: Logits) -> Reply:
        ends = set(np.ravel(self._model.generation_config.eos_token_id).tolist())
        length = next((place + 1 for place, token in enumerate(written) if token in ends), None)
        answers = self._answer_tokens
        return Reply(
            self._tokenizer.decode(written[:length], skip_special_tokens=True),
            answers.yes_probability(logits[0]) if answers.is_yes_or_no(written[0]) else None,
            input_tokens=len(prompt),
            output_tokens=length or len(written),
            status="complete" if length else "cut_off",
            answer_words=answers.answer_words(written[:length], logits.__getitem__),
        )

    @cached_property
    def _config(self) -> Any:
        return self._load("AutoConfig")

    @cached_property
    def _model(self) -> Any:
        return self._weights("AutoModelForSeq2SeqLM" if self._config.is_encoder_decoder else "AutoModelForCausalLM")

    @cached_property
    def _answer_tokens(self) -> AnswerTokens:
        encode = partial(self._tokenizer.encode, add_special_tokens=False)
        return AnswerTokens.of(encode, partial(self._tokenizer.decode, skip_special_tokens=True))


class TransformersEncoder(_Pretrained):
    """A sentence encoder of any architecture."""

    def __init__(self, identifier: str, recipe: Recipe) -> None:
        super().__init__(identifier)
        self._recipe = recipe

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return a row a text."""
        import torch

        if len(texts) == 0:
            return self.encode([""])[:0]  # Only a vector shows how wide the rows are.
        recipe = self._recipe
        prefix_tokens = len(self._tokenizer.tokenize(recipe.prefix.rstrip()))
        ids = self._tokenizer(recipe.texts(texts), truncation=True, max_length=recipe.max_tokens(prefix_tokens))[
            "input_ids"
        ]
        vectors: dict[int, Any] = {}
        for batch in batches_by_length([len(tokens) for tokens in ids], _BATCH_TOKENS[self._device]):
            inputs = self._padded([ids[place] for place in batch], "right")
            with torch.inference_mode():
                states = self._model(**inputs).last_hidden_state.float().cpu().numpy()
            pooled = recipe.vectors(states, [len(ids[place]) for place in batch], prefix_tokens)
            vectors.update(zip(batch, pooled, strict=True))
        return np.array([vectors[place] for place in range(len(ids))])

    def sketch(self, texts: Sequence[str]) -> Vectors:
        """Return the full vectors, since there is no cheaper way that suits every architecture."""
        return self.encode(texts)

    @cached_property
    def _model(self) -> Any:
        model = self._weights("AutoModel")
        return model.get_encoder() if model.config.is_encoder_decoder else model

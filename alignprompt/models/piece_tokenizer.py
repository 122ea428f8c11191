"""Texts cut into a model's word pieces, without the cost of loading a large vocabulary whole."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from tokenizers import Tokenizer

from alignprompt.models.checkpoints import TOKENIZER, read_tokenizer
from alignprompt.storage.machine import collector_paused

# A smaller file loads in a tenth of a second or so, and pruning would not repay its cost at each call.
PRUNED_FROM_BYTES = 2_000_000


class PieceTokenizer(Protocol):
    """A checkpoint's tokenizer, which pads nothing."""

    def cut_at(self, max_tokens: int) -> None:
        """Cut longer texts off from now on."""

    def pieces(self, texts: list[str], *, special_tokens: bool = False) -> list[list[int]]:
        """Return the numbers of each text's pieces, perhaps between the tokens that the model expects around them."""


def open_tokenizer(folder: Path) -> PieceTokenizer:
    """Return a folder's tokenizer, in the form that is quickest to load."""
    file = folder / TOKENIZER
    if file.is_file() and file.stat().st_size >= PRUNED_FROM_BYTES:
        # If the file is damaged, the library will say how. It has no exception of its own.
        with suppress(Exception), collector_paused():
            description = json.loads(file.read_bytes())
            if _can_be_pruned(description):
                return PrunedTokenizer(description)
    return WholeTokenizer(read_tokenizer(folder))


def _can_be_pruned(description: dict[str, Any]) -> bool:
    model = description["model"]
    if model.get("type") != "Unigram" or model.get("byte_fallback") or not description["pre_tokenizer"]:
        return False
    return all(token["id"] < len(model["vocab"]) for token in description["added_tokens"])


class WholeTokenizer:
    """The library's tokenizer, with all its pieces."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()

    def cut_at(self, max_tokens: int) -> None:
        """Cut longer texts off from now on."""
        self._tokenizer.enable_truncation(max_tokens)

    def pieces(self, texts: list[str], *, special_tokens: bool = False) -> list[list[int]]:
        """Return the numbers of each text's pieces."""
        encodings = self._tokenizer.encode_batch_fast(texts, add_special_tokens=special_tokens)
        return [encoding.ids for encoding in encodings]


class PrunedTokenizer:
    """A Unigram tokenizer that is built for each call, from just the pieces that occur in its texts.

    The library's tree of 250,000 pieces takes nearly 300 MB. Other pieces could not be chosen, so the result is equal.
    """

    def __init__(self, description: dict[str, Any]) -> None:
        vocabulary = description["model"].pop("vocab")
        self._description: dict[str, Any] = {**description, "padding": None, "truncation": None}
        self._pieces = [piece for piece, _ in vocabulary]
        self._scores = np.array([score for _, score in vocabulary])
        self._numbers = {piece: number for number, piece in enumerate(self._pieces)}
        self._longest_piece = max(map(len, self._pieces))
        added = description["added_tokens"]
        self._added_token = re.compile("|".join(re.escape(token["content"]) for token in added) or "(?!)")
        # The least likely piece sets the score of an unknown character.
        least_likely = int(self._scores.argmin())
        self._always_kept = {description["model"]["unk_id"], least_likely, *(token["id"] for token in added)}
        self._word_cutter = self._with_only(sorted(self._always_kept))
        self._max_tokens: int | None = None

    def cut_at(self, max_tokens: int) -> None:
        """Cut longer texts off from now on."""
        self._max_tokens = max_tokens

    def pieces(self, texts: list[str], *, special_tokens: bool = False) -> list[list[int]]:
        """Return the numbers of each text's pieces."""
        words = {word for text in texts for word in self._words(text)}
        kept = sorted(self._always_kept | {number for word in words for number in self._pieces_within(word)})
        tokenizer = self._with_only(kept)
        if self._max_tokens is not None:
            tokenizer.enable_truncation(self._max_tokens)
        encodings = tokenizer.encode_batch_fast(texts, add_special_tokens=special_tokens)
        return [_original_numbers(encoding, kept) for encoding in encodings]

    def _words(self, text: str) -> Iterator[str]:
        """Give the stretches that the library will cut into pieces."""
        normalizer, pre_tokenizer = self._word_cutter.normalizer, self._word_cutter.pre_tokenizer
        for part in self._added_token.split(text):
            normalized = normalizer.normalize_str(part) if normalizer else part
            for word, _ in pre_tokenizer.pre_tokenize_str(normalized):
                yield word

    def _pieces_within(self, word: str) -> Iterator[int]:
        for start in range(len(word)):
            for stop in range(start + 1, min(start + self._longest_piece, len(word)) + 1):
                if (number := self._numbers.get(word[start:stop])) is not None:
                    yield number

    def _with_only(self, kept: list[int]) -> Tokenizer:
        """Return a tokenizer that numbers the kept pieces by their places."""
        model = self._description["model"]
        vocabulary = [(self._pieces[number], self._scores[number]) for number in kept]
        pruned_model = {**model, "vocab": vocabulary, "unk_id": kept.index(model["unk_id"])}
        added = [{**token, "id": kept.index(token["id"])} for token in self._description["added_tokens"]]
        return Tokenizer.from_str(json.dumps({**self._description, "model": pruned_model, "added_tokens": added}))


def _original_numbers(encoding: Any, kept: list[int]) -> list[int]:
    """The tokens around a text come from a template, which still has their own numbers."""
    tokens = zip(encoding.ids, encoding.special_tokens_mask, strict=True)
    return [number if from_template else kept[number] for number, from_template in tokens]

"""Sentence encoders: texts in, unit vectors out."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from alignprompt import defaults
from alignprompt.models.cached_encoder import CachedEncoder, encoder_identity
from alignprompt.models.checkpoints import TOKENIZER, TOKENIZER_CONFIG, VOCABULARY, WEIGHTS
from alignprompt.models.converted import converted, piece_table_folder
from alignprompt.models.hub import CONFIG, ModelFiles, read_json
from alignprompt.models.local import batches_of_one_length
from alignprompt.models.piece_table import PieceTable, read_piece_table
from alignprompt.models.piece_tokenizer import PieceTokenizer, open_tokenizer
from alignprompt.models.recipes import Recipe, read_recipe
from alignprompt.models.sketches import sketch_texts
from alignprompt.models.vectors import Encoder, Vectors, unit_rows
from alignprompt.storage.machine import core_count

__all__ = ["BertEncoder", "Encoder", "Vectors", "open_encoder", "unit_rows"]

_BATCH_TOKENS = 512
_WORD_PIECE_TOKENIZERS = (None, "BertTokenizer", "BertTokenizerFast")


def open_encoder(name: str) -> Encoder:
    """Open a hub model or a folder: BERT models in safetensors on the fast path, others with transformers.

    Only the fast path's vectors are cached, since only they do not depend on their batch.
    """
    files = ModelFiles(name)
    recipe = read_recipe(files)
    if name == defaults.ENCODER:
        # The scorer was fitted on the fast path, so a failed download must not lead to the other.
        files.get(TOKENIZER)
        files.get(WEIGHTS)
    if _is_plain_bert(files) and _has_plain_tokenizer(files) and files.find(WEIGHTS):
        return CachedEncoder(BertEncoder(files.folder, recipe), encoder_identity(files.folder, recipe))
    from alignprompt.models.huggingface import TransformersEncoder

    return TransformersEncoder(name, recipe)


def _is_plain_bert(files: ModelFiles) -> bool:
    config = read_json(files.get(CONFIG))
    positions = config.get("position_embedding_type", "absolute")
    return (config.get("model_type"), config.get("hidden_act"), positions) == ("bert", "gelu", "absolute")


def _has_plain_tokenizer(files: ModelFiles) -> bool:
    if files.find(TOKENIZER):
        return True
    settings = files.find(TOKENIZER_CONFIG)
    kind = read_json(settings).get("tokenizer_class") if settings else None
    return kind in _WORD_PIECE_TOKENIZERS and files.find(VOCABULARY) is not None


class BertEncoder:
    """A BERT model on the CPU, with eight-bit weights. Each part is loaded when it is first needed."""

    def __init__(self, folder: Path, recipe: Recipe) -> None:
        self._folder, self._recipe = folder, recipe

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return a row a text, which is the same to the last bit whatever the other texts are."""
        if len(texts) == 0:
            return self.encode([""])[:0]  # Only a vector shows how wide the rows are.
        ids = self._tokenizer.pieces(self._recipe.texts(texts), special_tokens=True)
        (prefix,) = self._tokenizer.pieces([self._recipe.prefix])
        batches = list(batches_of_one_length([len(tokens) for tokens in ids], _BATCH_TOKENS))
        model = self._model

        def pooled(batch: list[int]) -> Vectors:
            output = model.forward_batch([ids[place] for place in batch])
            lengths = [len(ids[place]) for place in batch]
            return self._recipe.vectors(np.asarray(output.last_hidden_state), lengths, len(prefix))

        with ThreadPoolExecutor(core_count()) as pool:
            vectors = np.concatenate(list(pool.map(pooled, batches)))
        return vectors[np.argsort(np.concatenate(batches))]

    def sketch(self, texts: Sequence[str]) -> Vectors:
        """Return a rough row a text, from its word pieces alone, without running the model."""
        if self._recipe.lowercase:
            texts = [text.lower() for text in texts]
        return sketch_texts(texts, self._tokenizer.pieces, self._piece_table)

    @cached_property
    def _tokenizer(self) -> PieceTokenizer:
        tokenizer = open_tokenizer(self._folder)
        (prefix,) = tokenizer.pieces([self._recipe.prefix])
        tokenizer.cut_at(self._recipe.max_tokens(len(prefix)))
        return tokenizer

    @cached_property
    def _piece_table(self) -> PieceTable:
        return read_piece_table(piece_table_folder(self._folder))

    @cached_property
    def _model(self) -> Any:
        import ctranslate2

        folder = converted(self._folder, "bert")
        return ctranslate2.Encoder(str(folder), inter_threads=core_count(), intra_threads=1)

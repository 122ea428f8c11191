"""A short, static vector for each word piece of a BERT model, made from its input embeddings."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from alignprompt.errors import ModelError
from alignprompt.models.checkpoints import WEIGHTS, read_rows, weight_shapes
from alignprompt.models.piece_tokenizer import open_tokenizer
from alignprompt.models.vectors import Vectors

PieceTable = NDArray[np.float16]
"""By piece and dimension. Half precision is ample for rough vectors, and halves the file."""

TABLE_FILE = "pieces.npy"

_EMBEDDINGS = "embeddings.word_embeddings.weight"
# No model has a piece for it, so it shows which pieces stand for the unknown.
_UNKNOWN_LETTER = "\N{LINEAR B SYLLABLE B008 A}"
# Recall of synonyms and translations is two points lower with 64, and at most one higher with 128 or 192.
_DIMENSIONS = 96
# The piece at this share of the vocabulary gets half weight. Vocabularies list frequent pieces first.
_HALF_WEIGHT_SHARE = 0.01
# An axis with less than this share of the first one's variance is rounding error, which whitening would magnify.
_LEAST_VARIANCE = 1e-5
# About 12 MB at a time, where a multilingual model's embeddings take 380 MB.
_ROWS_A_BLOCK = 8_192


def write_piece_table(source: Path, output: Path) -> None:
    """Write a checkpoint's table into a folder: its embeddings, whitened, and weighted by rarity."""
    mean, axes = _whitening(source)
    blocks = [((block - mean) @ axes).astype(np.float16) for block in _embedding_blocks(source)]
    table = np.concatenate(blocks)
    table *= _rarity(len(table))[:, None]
    # Otherwise all words that the tokenizer does not know would be synonyms.
    (unknown,) = open_tokenizer(source).pieces([_UNKNOWN_LETTER])
    table[unknown] = 0
    np.save(output / TABLE_FILE, table)


def read_piece_table(folder: Path) -> PieceTable:
    """Map a table into memory, so that only the rows in use are read."""
    try:
        return np.load(folder / TABLE_FILE, mmap_mode="r")
    except (OSError, ValueError, EOFError) as error:
        raise ModelError(f"{folder}: is damaged ({error}); delete the folder, and it is made again") from error


def _embedding_blocks(source: Path) -> Iterator[Vectors]:
    shapes = weight_shapes(source / WEIGHTS)
    name = _EMBEDDINGS if _EMBEDDINGS in shapes else f"bert.{_EMBEDDINGS}"
    piece_count = shapes[name][0]
    for start in range(0, piece_count, _ROWS_A_BLOCK):
        yield read_rows(source / WEIGHTS, name, start, min(start + _ROWS_A_BLOCK, piece_count))


def _whitening(source: Path) -> tuple[Vectors, Vectors]:
    """Return the embeddings' mean, and their principal axes as columns, scaled to give each a variance of 1."""
    count, sums, products = 0, np.zeros(1), np.zeros((1, 1))
    for block in _embedding_blocks(source):
        count += len(block)
        sums = sums + block.sum(axis=0)
        products = products + block.T @ block
    mean = sums / count
    variances, axes = np.linalg.eigh(products / count - np.outer(mean, mean))
    kept = np.flatnonzero(variances > _LEAST_VARIANCE * variances.max())[-_DIMENSIONS:]
    scaled_axes = axes[:, kept] / np.sqrt(variances[kept])
    return mean.astype(np.float32), scaled_axes.astype(np.float32)


def _rarity(piece_count: int) -> NDArray[np.floating]:
    """Return smooth inverse frequencies, taking a piece's frequency to be inverse to its rank.

    >>> _rarity(1_000)[[0, 10, 990]].tolist()
    [0.0, 0.5, 0.99]
    """
    ranks = np.arange(piece_count)
    return ranks / (ranks + _HALF_WEIGHT_SHARE * piece_count)

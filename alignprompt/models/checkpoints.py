"""A checkpoint's weights and tokenizer, read without torch."""

import json
import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import deserialize, safe_open
from tokenizers import BertWordPieceTokenizer, Tokenizer

from alignprompt.errors import ModelError
from alignprompt.models.hub import read_json

Weights = dict[str, NDArray[np.float32]]

WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"
TOKENIZER_CONFIG = "tokenizer_config.json"
VOCABULARY = "vocab.txt"


def read_weights(path: Path) -> Weights:
    """Return a safetensors file's arrays in float32, whatever their precision."""
    with safe_open(path, "numpy") as file:
        names = file.keys()
        in_bfloat16 = {name for name in names if file.get_slice(name).get_dtype() == "BF16"}
        weights = {name: file.get_tensor(name).astype(np.float32, copy=False) for name in set(names) - in_bfloat16}
    if in_bfloat16:
        for name, tensor in deserialize(path.read_bytes()):
            if name in in_bfloat16:
                weights[name] = _from_bfloat16(tensor["data"]).reshape(tensor["shape"])
    return weights


def weight_shapes(path: Path) -> dict[str, list[int]]:
    """Return the shape of each array in a safetensors file."""
    with safe_open(path, "numpy") as file:
        names = file.keys()
        return {name: file.get_slice(name).get_shape() for name in names}


def read_rows(path: Path, name: str, start: int, stop: int) -> NDArray[np.float32]:
    """Return some rows of one array in float32, without holding the others in memory."""
    with safe_open(path, "numpy") as file:
        array = file.get_slice(name)
        if array.get_dtype() != "BF16":
            return array[start:stop].astype(np.float32, copy=False)
        width = array.get_shape()[1]
    # The library cannot give NumPy a slice of this type. The file holds a length, a JSON header, and the arrays.
    with path.open("rb") as content:
        header = json.loads(content.read(int.from_bytes(content.read(8), "little")))
        row_bytes = 2 * width
        content.seek(header[name]["data_offsets"][0] + start * row_bytes, os.SEEK_CUR)
        return _from_bfloat16(content.read((stop - start) * row_bytes)).reshape(-1, width)


def _from_bfloat16(content: bytes) -> NDArray[np.float32]:
    """NumPy lacks the type, which is the upper half of a float32.

    >>> _from_bfloat16(bytes([0xC0, 0x3F])).tolist()
    [1.5]
    """
    return (np.frombuffer(content, dtype="<u2").astype(np.uint32) << 16).view(np.float32)


def read_tokenizer(folder: Path) -> Tokenizer:
    """Return a folder's tokenizer. Older BERT models, such as SapBERT, have only a vocabulary."""
    try:
        if (folder / TOKENIZER).is_file():
            return Tokenizer.from_file(str(folder / TOKENIZER))
        settings = read_json(folder / TOKENIZER_CONFIG) if (folder / TOKENIZER_CONFIG).is_file() else {}
        word_pieces = BertWordPieceTokenizer(
            str(folder / VOCABULARY),
            lowercase=settings.get("do_lower_case", True),
            strip_accents=settings.get("strip_accents"),
            handle_chinese_chars=settings.get("tokenize_chinese_chars", True),
        )
        return Tokenizer.from_str(word_pieces.to_str())
    except Exception as error:  # The library has no exception of its own.
        raise ModelError(f"{folder}: the tokenizer cannot be read: {error}") from error

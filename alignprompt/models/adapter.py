"""An adapter's folder: the few weights that turn a BERT encoder into a pair classifier."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import save

from alignprompt.errors import ModelError
from alignprompt.models.adapter_files import ADAPTER_RECORD, ADAPTER_WEIGHTS
from alignprompt.models.checkpoints import TOKENIZER, WEIGHTS, Weights, read_weights
from alignprompt.models.hub import read_json, snapshot
from alignprompt.storage.files import write_file

HEAD_WEIGHT, HEAD_BIAS = "head.weight", "head.bias"
_FORMAT = 1
"""It also stands for how `name_pairs` reads names, since an adapter is only right for the input it was tuned on."""


@dataclass(frozen=True)
class Adapter:
    """The name of the encoder that was tuned, and what tuning changed."""

    base: str
    weights: Weights

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Read a folder that `write` filled."""
        record = read_json(folder / ADAPTER_RECORD)
        if not isinstance(record, dict) or record.get("format") != _FORMAT or not isinstance(record.get("base"), str):
            raise ModelError(f"{folder}: this version of alignprompt cannot read the adapter; tune it again")
        try:
            weights = read_weights(folder / ADAPTER_WEIGHTS)
        except (OSError, SafetensorError) as error:
            raise ModelError(f"{folder / ADAPTER_WEIGHTS}: cannot be read: {error}") from error
        if not {HEAD_WEIGHT, HEAD_BIAS} <= weights.keys():
            raise ModelError(f"{folder / ADAPTER_WEIGHTS}: lacks the classifier's head")
        return cls(record["base"], weights)

    def write(self, folder: Path, tuning: Mapping[str, object]) -> None:
        """Write the weights at half precision, and a record of how they were tuned."""
        halved = {name: array.astype(np.float16) for name, array in self.weights.items()}
        write_file(folder / ADAPTER_WEIGHTS, save(halved))
        record = {"format": _FORMAT, "base": self.base, "tuning": tuning}
        write_file(folder / ADAPTER_RECORD, json.dumps(record, indent=1) + "\n")

    @cached_property
    def base_folder(self) -> Path:
        """The encoder's files, which are downloaded if need be."""
        return snapshot(self.base, [TOKENIZER, WEIGHTS])

    @cached_property
    def digest(self) -> str:
        """What tells these weights from any others, wherever their folder is."""
        content = hashlib.sha256()
        for name in sorted(self.weights):
            content.update(name.encode() + self.weights[name].tobytes())
        return content.hexdigest()[:40]

    def merged_into(self, base: Weights) -> Weights:
        """Return the encoder's weights with each low-rank change added, and each other tuned array replaced."""
        merged = base | {name: array for name, array in self.weights.items() if name in base}
        for layer in (name.removesuffix(".up") for name in self.weights if name.endswith(".up")):
            change = self.weights[f"{layer}.up"] @ self.weights[f"{layer}.down"]
            merged[f"{layer}.weight"] = base[f"{layer}.weight"] + change
        return merged

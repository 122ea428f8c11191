"""Where an adapter's files are. This stands apart so that looking up a model's name imports nothing heavy."""

import os
from pathlib import Path

from alignprompt import defaults

SHIPPED_FOLDER = Path(__file__).with_name(defaults.TUNED_MODEL)
ADAPTER_WEIGHTS, ADAPTER_RECORD = "adapter.safetensors", "adapter.json"


def is_adapter_folder(folder: str | Path) -> bool:
    """Say whether a path, or any other text, names a tuned model's folder."""
    # Unlike Path's method, this is silent on a name that is too long to be a path.
    return os.path.isfile(Path(folder) / ADAPTER_RECORD)  # noqa: PTH113

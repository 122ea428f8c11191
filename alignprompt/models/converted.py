"""Where models that were converted for the CPU are kept."""

import logging
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock

from alignprompt.errors import ModelError
from alignprompt.models.adapter import Adapter
from alignprompt.models.hub import revision
from alignprompt.models.piece_table import TABLE_FILE, write_piece_table
from alignprompt.storage.locations import cache_folder

Architecture = Literal["t5", "bert"]
_Conversion = Callable[[Path, Path], None]
"""Reads a checkpoint's folder, and fills another."""

CONVERSION_VERSION = 1
_PIECE_TABLE_VERSION = 1
_STORE = "alignprompt"
_PARTIAL = ".partial"

_log = logging.getLogger(__name__)


def converted(source: Path, architecture: Architecture) -> Path:
    """Return a model's CTranslate2 folder, converting it on first use.

    It goes beside the downloads, in the hub's cache. Where that is read-only, it goes in the user's own cache.
    """

    def convert(source: Path, output: Path) -> None:
        from alignprompt.models.conversion import convert_bert, convert_t5

        _log.info("Converting the model for the CPU, for this once")
        (convert_t5 if architecture == "t5" else convert_bert)(source, output)

    return _stored(source, convert, f"{revision(source)}-{CONVERSION_VERSION}", "model.bin")


def merged(adapter: Adapter) -> Path:
    """Return the CTranslate2 folder of an encoder with an adapter merged into it, making it on first use."""

    def convert(source: Path, output: Path) -> None:
        from alignprompt.models.conversion import convert_adapted_bert

        _log.info("Merging the adapter into %s, for this once", adapter.base)
        convert_adapted_bert(adapter, source, output)

    name = f"{revision(adapter.base_folder)}-{adapter.digest}-{CONVERSION_VERSION}"
    return _stored(adapter.base_folder, convert, name, "model.bin")


def piece_table_folder(source: Path) -> Path:
    """Return the folder of a BERT model's table of word pieces, making it on first use, beside the conversions."""
    return _stored(source, write_piece_table, f"{revision(source)}-pieces-{_PIECE_TABLE_VERSION}", TABLE_FILE)


def _stored(source: Path, convert: _Conversion, name: str, main_file: str) -> Path:
    from huggingface_hub.constants import HF_HOME, HF_HUB_CACHE

    shared, own = Path(HF_HUB_CACHE) / _STORE, cache_folder() / "models"
    stores = [shared, own]
    if Path(HF_HUB_CACHE).parent == Path(HF_HOME):
        stores.append(Path(HF_HOME) / _STORE)  # Version 0.1.0 kept them here.
    for store in stores:
        _tidy_if_idle(store)
    for store in stores:
        if os.access(store / name / main_file, os.R_OK):
            return store / name
    causes = []
    for store in (shared, own):
        try:
            return _convert(source, convert, store / name, main_file)
        except OSError as error:
            causes.append(f"{store}: {error.strerror or error}")
    raise ModelError(f"cannot store the converted model ({'; '.join(causes)}). HF_HUB_CACHE names another place")


def _convert(source: Path, convert: _Conversion, final: Path, main_file: str) -> Path:
    from safetensors import SafetensorError

    partial = final.with_name(final.name + _PARTIAL)
    final.parent.mkdir(parents=True, exist_ok=True)
    with _lock(final.parent):
        if os.access(final / main_file, os.R_OK):  # Another process was quicker.
            return final
        _remove_partials(final.parent)
        try:
            # A plain folder follows the umask, as the downloads do; a temporary one would be its owner's alone.
            partial.mkdir()
            convert(source, partial)
            partial.rename(final)
        except (SafetensorError, KeyError, ValueError) as error:
            cause = f"{type(error).__name__}: {error}"
            raise ModelError(f"{source}: the weights are damaged, or do not fit config.json ({cause})") from error
        finally:
            shutil.rmtree(partial, ignore_errors=True)
    return final


def _lock(store: Path) -> FileLock:
    """Whoever converts holds this, and the system frees it when a process is killed."""
    return FileLock(store / ".lock")


def _tidy_if_idle(store: Path) -> None:
    with suppress(OSError):  # The store is read-only, or a conversion is under way.
        if any(store.glob(f"*{_PARTIAL}")):
            with _lock(store).acquire(blocking=False):
                _remove_partials(store)


def _remove_partials(store: Path) -> None:
    for partial in store.glob(f"*{_PARTIAL}"):
        shutil.rmtree(partial, ignore_errors=True)

"""Model files, found in a folder or on the Hugging Face hub."""

import hashlib
import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from alignprompt import defaults
from alignprompt.errors import ModelError

# The scorer was fitted, and the gate's baseline recorded, with these commits. The reply cache is keyed by them too.
PINNED_REVISIONS = {
    defaults.ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    defaults.MULTILINGUAL_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "google/flan-t5-small": "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "google/flan-t5-large": "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a",
}
CONFIG = "config.json"

_log = logging.getLogger(__name__)


class _AbsentFileError(ModelError):
    """The model has no such file."""


class ModelFiles:
    """The files of a folder, or of one commit on the hub. The network is used only for those that are missing."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.is_local = Path(name).is_dir()
        self.commit = None if self.is_local else PINNED_REVISIONS.get(name)
        self.folder = self.get(CONFIG).parent
        if not self.is_local:
            self.commit = self.folder.name

    def get(self, file: str) -> Path:
        """Return a file that the model must have."""
        if self.is_local:
            path = Path(self.name) / file
            if not path.is_file():
                raise _AbsentFileError(f"{self.name}: the model folder lacks {file}")
            return path
        try:
            return self._from_hub(file)
        except ModelError:
            raise
        except Exception as error:  # The hub's client raises its HTTP library's errors beside its own.
            cause = str(error).strip().partition("\n")[0]
            kind = _AbsentFileError if _is_404(error) else ModelError
            raise kind(f"{self.name}: cannot get {file} from the Hugging Face hub: {cause}") from error

    def find(self, file: str) -> Path | None:
        """Return a file that the model may lack. Without a network, it is taken to lack what is not cached."""
        try:
            return self.get(file)
        except _AbsentFileError:
            return None
        except ModelError as error:
            from huggingface_hub.errors import LocalEntryNotFoundError

            if not isinstance(error.__cause__, LocalEntryNotFoundError):
                raise
            _log.warning("%s: the hub cannot be reached, so it is taken to have no %s", self.name, file)
            return None

    def _from_hub(self, file: str) -> Path:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        cached = try_to_load_from_cache(self.name, file, revision=self.commit)
        if isinstance(cached, str):
            return Path(cached)
        if cached is not None:  # The cache also remembers which files a commit lacks.
            raise _AbsentFileError(f"{self.name}: has no {file} on the Hugging Face hub")
        if file.endswith(".safetensors"):
            _log.info("Downloading %s of %s, for this once", file, self.name)
        return Path(hf_hub_download(self.name, file, revision=self.commit))


def _is_404(error: Exception) -> bool:
    # A mirror's 404 reaches us as the cause of another error.
    responses = (getattr(raised, "response", None) for raised in (error, error.__cause__))
    return any(getattr(response, "status_code", None) == 404 for response in responses)


def snapshot(name: str, files: Sequence[str]) -> Path:
    """Return the folder that holds a model's files."""
    model = ModelFiles(name)
    for file in files:
        model.get(file)
    return model.folder


def read_json(path: Path) -> Any:
    """Return the content of one of a model's JSON files."""
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise ModelError(f"{path}: cannot be read as JSON: {error}") from error


def revision(folder: Path) -> str:
    """Return a hub snapshot's commit or, for any other folder, a digest of its files' names, sizes and times."""
    if folder.parent.name == "snapshots":
        return folder.name
    listing = sorted((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in folder.iterdir())
    return hashlib.sha256(repr(listing).encode()).hexdigest()[:40]

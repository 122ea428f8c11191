"""LogMap's alignments of all kinds of entities. They are slow to make, so they are kept in the cache folder."""

import hashlib
import os
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

import alignprompt
from alignprompt.storage.files import read_bytes, write_file
from alignprompt.storage.locations import cache_folder
from benchmarks.common import LOGMAP
from benchmarks.tracks import TaskFiles


class LogMapError(Exception):
    """LogMap gave no alignment. That is not cached, since the cause may be passing, such as a missing Java."""


def logmap_mappings(task: TaskFiles) -> pd.DataFrame:
    if not LOGMAP.is_file():
        raise LogMapError(f"{LOGMAP} does not exist; set LOGMAP to its command")
    cached = cache_folder() / "benchmarks" / "logmap" / f"{_checksum(LOGMAP, task.source, task.target)}.tsv"
    if not cached.is_file():
        write_file(cached, _run(task))
    return alignprompt.read_mappings(cached)


def _checksum(*files: Path) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(file.read_bytes()).digest() for file in files)).hexdigest()


def _run(task: TaskFiles) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        source, target = (
            _unpacked(task.source, Path(scratch, "source")),
            _unpacked(task.target, Path(scratch, "target")),
        )
        output = Path(scratch, "mappings.tsv")
        environment = {**os.environ, "KINDS": "all"}
        ran = subprocess.run([LOGMAP, source, target, output], env=environment, capture_output=True, text=True)
        if ran.returncode or not output.is_file():
            last_line = ran.stderr.strip().rpartition("\n")[2]
            raise LogMapError(f"it failed on {task.reference.parent.name}: {last_line.strip()}")
        return output.read_bytes()


def _unpacked(ontology: Path, folder: Path) -> Path:
    """LogMap reads no gzip."""
    if ontology.suffix != ".gz":
        return ontology
    write_file(plain := folder / ontology.stem, read_bytes(ontology))
    return plain

"""What every command that writes does first: it reads its inputs, and makes sure that no output destroys work."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from alignprompt.errors import InputError
from alignprompt.ontology import Ontology, OntologyLike, apart_from
from alignprompt.ontology.loading import load_classes, of_kinds
from alignprompt.settings.checking import converted
from alignprompt.settings.reading import ReadOptions
from alignprompt.storage.files import PathLike, check_writable, is_same_file
from alignprompt.storage.locations import TEMPLATES
from alignprompt.storage.runs import RunFolder
from alignprompt.storage.sniffing import may_hold_decisions

if TYPE_CHECKING:
    import pandas as pd

    from alignprompt.mappings import MappingSet


class Preparation:
    """A run's outputs, and the inputs that they must leave alone.

    It is made before any work is done, so that none is done in vain. An output of `None` was not asked for.
    Inputs are added as they become known, for an ontology's imports show only when it is read.

    No output may replace a person's decisions, unless told to `overwrite`. A `mapping_file` is an output that may
    carry them over, so its check waits for `check_carried`.

    >>> Preparation(["p.toml"]).protect("./p.toml")
    Traceback (most recent call last):
    alignprompt.errors.InputError: p.toml: is also an input (./p.toml), and would be overwritten
    """

    def __init__(
        self,
        outputs: Iterable[PathLike | None] = (),
        folder: RunFolder | None = None,
        *,
        mapping_file: PathLike | None = None,
        overwrite: bool = False,
    ) -> None:
        self.folder = folder
        self._mapping_file = mapping_file
        self._overwrite = converted("overwrite", overwrite, bool)
        self._inputs: list[PathLike] = []
        self._ontologies: list[Ontology] = []
        self._outputs = [output for output in (mapping_file, *outputs) if output is not None]
        if folder:
            self._outputs += folder.files
        for output in self._outputs:
            check_writable(output)
        for first, second in combinations(self._outputs, 2):
            _check_apart(first, second)
        # Every prompt is made from these. They are part of the program, so a run does not record them.
        self._check_not_written(TEMPLATES.iterdir())
        if folder:
            folder.check_not_foreign()
        for output in self._outputs:
            if output is not mapping_file:
                self._check_decisions(output, None)

    def check_carried(self, mappings: "MappingSet | None") -> None:
        """Refuse the run if the mapping file has decisions besides these, which are sure to be written to it."""
        if self._mapping_file is not None:
            self._check_decisions(self._mapping_file, mappings)

    def protect_mappings(self, mappings: object) -> None:
        """Protect a mapping file, and the file beside it that holds its metadata."""
        from alignprompt.mappings.metadata import metadata_file

        for file in _files_of(mappings):
            self.protect(file, metadata_file(file))

    def protect(self, *inputs: object) -> None:
        """Refuse the run if it would write over one of these. Whatever is no file or ontology is passed over."""
        files = [file for given in inputs for file in _files_of(given)]
        self._check_not_written(files)
        self._inputs += files

    def load(
        self,
        ontology: OntologyLike,
        reading: ReadOptions | None = None,
        branch: Sequence[str] = (),
        kinds: Sequence[str] | None = ("classes",),
    ) -> Ontology:
        """Read an ontology, keep its ids apart from the earlier ones', and protect all the files that it came from.

        With no `kinds`, the caller chooses them later, so a file without classes is not refused.
        """
        self.protect(ontology)
        loaded = apart_from(load_classes(ontology, reading, branch), self._ontologies)
        loaded = loaded if kinds is None else of_kinds(loaded, kinds)
        self._ontologies.append(loaded)
        self.protect(loaded)
        return loaded

    def record(self, settings: object, summary: object, files: Mapping[str, "pd.DataFrame | str | bytes"]) -> None:
        """Fill the run folder, if there is one. Its manifest lists the inputs."""
        if self.folder:
            self.folder.write(settings, self._inputs, summary, files)

    def _check_decisions(self, output: PathLike, carried: "MappingSet | None") -> None:
        if not self._overwrite and may_hold_decisions(output):
            # It brings pandas, which some commands do without.
            from alignprompt.mappings.decisions import check_decisions_kept

            check_decisions_kept(output, carried)

    def _check_not_written(self, inputs: Iterable[PathLike]) -> None:
        for given in inputs:
            for output in self._outputs:
                if is_same_file(output, given):
                    other_name = "" if os.fspath(given) == os.fspath(output) else f" ({given})"
                    raise InputError(f"{output}: is also an input{other_name}, and would be overwritten")


def _files_of(given: object) -> Sequence[PathLike]:
    if isinstance(given, Ontology):
        return given.files
    if isinstance(given, str | os.PathLike):
        return [given]
    return []


def _check_apart(first: PathLike, second: PathLike) -> None:
    if is_same_file(first, second):
        raise InputError(f"{first}: this run would write it twice; name another file or folder")
    for outer, inner in ((first, second), (second, first)):
        if Path(inner).resolve().is_relative_to(Path(outer).resolve()):
            raise InputError(f"{outer}: cannot be both a file and the folder of {inner}")

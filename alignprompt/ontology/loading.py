"""From a file, or another library's object, to an `Ontology`."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from alignprompt.errors import InputError
from alignprompt.ontology.documents import Documents, origin_of, read_documents
from alignprompt.ontology.entities import EntityKind, EntityRecord
from alignprompt.ontology.individuals import individuals_reader
from alignprompt.ontology.namespaces import MadeUp
from alignprompt.ontology.ontology import Ontology
from alignprompt.ontology.options import Naming
from alignprompt.ontology.others import Others
from alignprompt.ontology.retirement import retire_unflagged
from alignprompt.ontology.vocabulary import RDF
from alignprompt.settings.checking import converted
from alignprompt.settings.reading import Kinds, ReadOptions
from alignprompt.storage.files import PathLike
from alignprompt.storage.machine import collector_paused

OntologyLike = Ontology | PathLike | Any
"""Also an `rdflib.Graph`, or an owlready2 or DeepOnto ontology."""

_log = logging.getLogger(__name__)


def load(
    ontology: OntologyLike,
    *,
    language: str = ReadOptions.language,
    name_properties: str | Sequence[str] = ReadOptions.name_properties,
    branch: str | Sequence[str] = (),
    reason: bool = ReadOptions.reason,
    kinds: str | Sequence[str] = "classes",
) -> Ontology:
    """Read an ontology in any syntax that `docs/formats.md` lists. Nothing is fetched.

    With `branch`, only those classes and their subclasses are aligned; the rest stay as context.
    With `reason`, the hierarchy is the one that a reasoner infers.
    `kinds` says which of classes, properties and individuals are wanted.

    >>> from alignprompt.storage.locations import DATASETS
    >>> load(DATASETS / "demo" / "clinic.ttl").names[0]
    'disease'
    """
    reading = ReadOptions.from_keywords({"language": language, "name_properties": name_properties, "reason": reason})
    tops = converted("branch", branch or (), tuple[str, ...])
    groups = Kinds.from_keywords({"kinds": kinds}).kinds
    return of_kinds(load_classes(ontology, reading, tops), groups)


def load_classes(ontology: OntologyLike, reading: ReadOptions | None = None, tops: Sequence[str] = ()) -> Ontology:
    """Read an ontology for a caller that chooses the kinds later. It may have no class at all."""
    reading = reading or ReadOptions()
    if not isinstance(ontology, Ontology):
        ontology = _read(ontology, reading)
    elif reading != ReadOptions():
        ontology = _read_again(ontology.classes, reading)
    return _restricted(ontology.classes, tops) if tops else ontology.classes


def of_kinds(ontology: Ontology, groups: Collection[str]) -> Ontology:
    """Return the ontology with some kinds of entity, and refuse it if that leaves nothing."""
    chosen = ontology.with_kinds(groups)
    if not len(chosen):
        declared = " and ".join(sorted({record.kind.group for record in ontology.others.values()}))
        raise InputError(f"{ontology.origin}: no {' or '.join(groups)} found; it declares only {declared}")
    return chosen


def _read_again(loaded: Ontology, reading: ReadOptions) -> Ontology:
    """Other names, or another hierarchy, must not undo the choice of a branch."""
    if loaded.given is None:
        raise InputError(f"{loaded.origin}: has no file to read with {', '.join(reading.keywords())}")
    fresh = replace(_read(loaded.given, reading), made_up=loaded.made_up)
    if fresh.iris != loaded.iris:
        return fresh
    return replace(fresh, use_in_alignment=loaded.use_in_alignment)


@collector_paused()
def _read(given: object, reading: ReadOptions) -> Ontology:
    naming = Naming(reading.language, reading.name_properties)
    origin, documents = origin_of(given), read_documents(given, naming)
    records = documents.records()
    classes = {iri: record for iri, record in records.items() if record.kind == EntityKind.CLASS}
    individuals = individuals_reader(documents.statements, naming, records)
    if not classes and (documents.missing or not (records or individuals())):
        raise InputError(f"{origin}: no classes found; {_why_empty(documents)}")
    if documents.missing:
        missing = ", ".join(sorted(documents.missing))
        _log.warning("%s: these imports are neither beside it nor in a catalog, and are left out: %s", origin, missing)
    if retired := retire_unflagged(classes):
        example = records[retired[0]].label or retired[0]
        _log.info("%s: %d classes are retired by their label or parent, such as '%s'", origin, len(retired), example)
    _warn_of_names(origin, classes, documents)
    if reading.reason:
        from alignprompt.ontology.reasoning import infer_parents

        infer_parents(classes, documents, origin)
    ontology = Ontology.from_records(records, origin, given)
    others = Others(ontology.others.at_hand, individuals)
    return replace(ontology, others=others, files=tuple(documents.files), made_up=_made_up(documents, ontology))


def _made_up(documents: Documents, ontology: Ontology) -> MadeUp | None:
    for name, document in documents.by_file.items():
        iris = chain(ontology.iris, ontology.others.at_hand)
        if document.made_up and any(iri.startswith(document.made_up) for iri in iris):
            return MadeUp(document.made_up, Path(name).resolve())
    return None


def _why_empty(documents: Documents) -> str:
    if documents.missing:
        return f"they may be in its imports, which are not beside it: {', '.join(sorted(documents.missing))}"
    types = {str(kind) for kinds in documents.statements[RDF + "type"].values() for kind in kinds}
    if any("alignment" in kind.lower() for kind in types):
        return "it holds mappings, not an ontology"
    return "it declares none"


def _warn_of_names(origin: str, records: dict[str, EntityRecord], documents: Documents) -> None:
    if unlabelled := sum(record.label is None and not record.deprecated for record in records.values()):
        _log.warning("%s: %d of %d classes have no label; their IRIs name them", origin, unlabelled, len(records))
    naming = documents.naming
    if all(document.rdf for document in documents.by_file.values()):
        for name, iri in zip(naming.properties, naming.iris, strict=True):
            if not documents.statements[iri]:
                _log.warning("%s: nothing has the name property %s (%s)", origin, name, iri)


def _restricted(ontology: Ontology, tops: Sequence[str]) -> Ontology:
    inside = np.isin(np.arange(len(ontology)), [ontology.find(top) for top in tops])
    wanted = ontology.use_in_alignment & (inside | ontology.is_a.ancestors @ inside)
    wanted.flags.writeable = False
    return replace(ontology, use_in_alignment=wanted)

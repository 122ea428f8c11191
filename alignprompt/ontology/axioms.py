"""An ontology's axioms as one file without imports, which the Java tools can open with no network."""

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import NamedNode, Quad, RdfFormat, Triple, serialize

from alignprompt.errors import InputError, require_extra
from alignprompt.ontology.documents import Documents
from alignprompt.ontology.entities import EntityKind, EntityRecord
from alignprompt.ontology.vocabulary import OWL, RDF, RDFS

_TYPE, _IMPORTS = NamedNode(RDF + "type"), NamedNode(OWL + "imports")
_CLASS, _ONTOLOGY, _SUBCLASS = (
    NamedNode(OWL + "Class"),
    NamedNode(OWL + "Ontology"),
    NamedNode(RDFS + "subClassOf"),
)


def require_java_extra(library: str, extra: str) -> Path:
    """Return the folder of an extra's library, or say how to get what is missing."""
    folder = require_extra(library, extra)
    if shutil.which("java") is None:
        raise InputError(f"{library} needs Java 11 or later on the PATH. On Debian: apt install default-jre-headless")
    return folder


def write_axioms(documents: Documents, records: Mapping[str, EntityRecord], path: Path, syntax: RdfFormat) -> None:
    """Write every RDF statement, and each class with its parents, whatever syntax stated them."""
    serialize(_statements(documents, records, path), path, syntax)


def _statements(documents: Documents, records: Mapping[str, EntityRecord], path: Path) -> Iterator[Triple]:
    yield Triple(NamedNode(f"urn:alignprompt:{path.stem}"), _TYPE, _ONTOLOGY)
    for iri, record in records.items():
        if record.kind != EntityKind.CLASS:
            continue
        yield Triple(own := _node(iri), _TYPE, _CLASS)
        yield from (Triple(own, _SUBCLASS, _node(parent)) for parent in record.parents)
    for document in documents.by_file.values():
        if document.rdf:
            with document.rdf.quads() as quads:
                yield from (quad.triple for quad in quads if _is_axiom(quad))


def _is_axiom(quad: Quad) -> bool:
    return quad.predicate != _IMPORTS and quad.object != _ONTOLOGY


def _node(iri: str) -> NamedNode:
    try:
        return NamedNode(iri)
    except ValueError:
        return NamedNode(f"urn:alignprompt:{quote(iri, safe='')}")

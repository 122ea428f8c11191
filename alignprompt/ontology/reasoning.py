"""The hierarchy that owlready2's reasoner, HermiT, infers. It needs the `reason` extra and Java."""

import logging
import tempfile
from pathlib import Path
from typing import Any

from pyoxigraph import RdfFormat

from alignprompt.errors import InputError
from alignprompt.ontology.axioms import require_java_extra, write_axioms
from alignprompt.ontology.documents import Documents
from alignprompt.ontology.entities import EntityRecord
from alignprompt.ontology.vocabulary import OWL, RDFS

_log = logging.getLogger(__name__)


def infer_parents(records: dict[str, EntityRecord], documents: Documents, origin: str) -> None:
    """Add the inferred direct superclasses. A class that can have no members keeps its stated ones."""
    require_java_extra("owlready2", "reason")
    if not any(document.rdf for document in documents.by_file.values()):
        _log.warning("%s: is not OWL, so its stated hierarchy is used", origin)
        return
    _log.info("Reasoning over %s", origin)
    world = _classified(documents, records, origin)
    empty = {kind.iri for kind in world.inconsistent_classes()} & records.keys()
    if empty:
        _log.warning("%s: %d classes are unsatisfiable, such as %s", origin, len(empty), min(empty))
    query = f"SELECT (STR(?a) AS ?x) (STR(?b) AS ?y) {{ ?a <{RDFS}subClassOf>|<{OWL}equivalentClass> ?b }}"
    for child, parent in world.sparql(query, error_on_undefined_entities=False):
        if child in records and parent in records and not {child, parent} & empty:
            records[child].parents.append(parent)


def _classified(documents: Documents, records: dict[str, EntityRecord], origin: str) -> Any:
    import owlready2

    world = owlready2.World()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ontology.nt")
        write_axioms(documents, records, path, RdfFormat.N_TRIPLES)
        try:
            with path.open("rb") as file:
                world.get_ontology("urn:alignprompt:ontology").load(fileobj=file, format="ntriples")
            owlready2.sync_reasoner(world, debug=0, ignore_unsupported_datatypes=True)
        except owlready2.OwlReadyInconsistentOntologyError as error:
            raise InputError(f"{origin}: is inconsistent, so nothing can be inferred; leave out --reason") from error
        except (owlready2.OwlReadyError, TypeError, ValueError) as error:
            raise InputError(f"{origin}: the reasoner failed: {' '.join(str(error).split())[:400]}") from error
    return world

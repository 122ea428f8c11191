"""Named individuals from RDF statements."""

from collections.abc import Callable, Iterator, Mapping, Set
from itertools import islice

from alignprompt.ontology.entities import EntityKind, EntityRecord
from alignprompt.ontology.extraction import add_annotations
from alignprompt.ontology.options import Naming
from alignprompt.ontology.others import Records
from alignprompt.ontology.rdf import Statements, is_own, resources
from alignprompt.ontology.texts import define_by_comments
from alignprompt.ontology.vocabulary import OBO_IN_OWL, OWL, RDF, SKOS_XL

_INDIVIDUAL_TYPES = {OWL + "NamedIndividual", OWL + "Thing"}
_MACHINERY_TYPES = {
    OWL + "Ontology",
    OWL + "AnnotationProperty",
    SKOS_XL + "Label",
    *(OBO_IN_OWL + name for name in ("Synonym", "SynonymType", "Definition", "DbXref", "Subset")),
}
"""Editors declare these as individuals too, though they only carry names and notes."""
_FEW = 1_000
"""So many are read in a few hundredths of a second, which beats keeping all the statements for later."""


def individuals_reader(
    statements: Statements, naming: Naming, entities: Mapping[str, EntityRecord]
) -> Callable[[], Records]:
    """Return a function that gives the individuals, but for those that are among the entities already."""
    classes = {iri for iri, record in entities.items() if record.kind == EntityKind.CLASS}
    taken = set(entities)

    def read() -> Records:
        records = {iri: _record(statements, iri, classes) for iri in _individual_iris(statements, classes, taken)}
        add_annotations(records, statements, naming)
        define_by_comments(records.values())
        return records

    first_few = list(islice(_individual_iris(statements, classes, taken), _FEW))
    return read().copy if len(first_few) < _FEW else read


def _individual_iris(statements: Statements, classes: Set[str], taken: Set[str]) -> Iterator[str]:
    for iri, types in statements[RDF + "type"].items():
        if iri in taken or not is_own(iri) or not _MACHINERY_TYPES.isdisjoint(types):
            continue
        if not classes.isdisjoint(types) or not _INDIVIDUAL_TYPES.isdisjoint(types):
            yield iri


def _record(statements: Statements, iri: str, classes: Set[str]) -> EntityRecord:
    types = classes & set(resources(statements, RDF + "type", iri))
    return EntityRecord(kind=EntityKind.INDIVIDUAL, ties=tuple(("type", own) for own in sorted(types)))

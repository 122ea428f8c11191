"""Keep the classes of two files apart where their made-up namespaces are the same."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType

from alignprompt.ontology.entities import EntityRecord
from alignprompt.ontology.identifiers import Identifier
from alignprompt.ontology.namespaces import MadeUp
from alignprompt.ontology.ontology import Ontology
from alignprompt.storage.files import is_same_file

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Renamed:
    """A file whose classes go from one namespace to another, whenever it is read."""

    given: object
    old: str
    new: str

    def iri(self, iri: str) -> str:
        """Return an IRI's new form."""
        return self.new + iri.removeprefix(self.old) if iri.startswith(self.old) else iri

    def identifiers(self, identifiers: Iterable[Identifier]) -> tuple[Identifier, ...]:
        """Return some ids with their new IRIs."""
        return tuple(Identifier(own.id, self.iri(own.iri)) for own in identifiers)

    def records(self, records: Mapping[str, EntityRecord]) -> dict[str, EntityRecord]:
        """Return the file's entities, renamed."""
        return {
            self.iri(iri): replace(
                record,
                parents=[self.iri(parent) for parent in record.parents],
                links=[(relation, self.iri(other)) for relation, other in record.links],
                logical_definition=tuple(own._replace(iri=self.iri(own.iri)) for own in record.logical_definition),
                ties=tuple((tie, self.iri(other)) for tie, other in record.ties),
                other_ids=self.identifiers(record.other_ids),
                replaced_by=self.identifiers(record.replaced_by),
            )
            for iri, record in records.items()
        }


def apart_from(ontology: Ontology, others: Iterable[Ontology]) -> Ontology:
    """Return the ontology, in a namespace of its own if one of the others, from another file, has its made-up one."""
    if ontology.made_up is None:
        return ontology
    own = ontology.made_up
    taken = {other.made_up.namespace: other.made_up.path for other in others if other.made_up}
    while own.namespace in taken and not is_same_file(own.path, rival := taken[own.namespace]):
        # A third file of the name may have the second's folder name too.
        own = replace(own, qualifier="-".join(filter(None, [own.qualifier_against(rival), own.qualifier])))
    if own == ontology.made_up:
        return ontology
    renamed = Renamed(ontology.given, ontology.made_up.namespace, own.namespace)
    _log.info("%s: another file's ids are in %s, so its own are in %s", ontology.origin, renamed.old, renamed.new)
    return _renamed(ontology, renamed, own)


def _renamed(ontology: Ontology, renamed: Renamed, own: MadeUp) -> Ontology:
    return replace(
        ontology,
        iris=tuple(map(renamed.iri, ontology.iris)),
        undeclared_parents=tuple(tuple(map(renamed.iri, parents)) for parents in ontology.undeclared_parents),
        other_ids=_renamed_by_number(ontology.other_ids, renamed),
        replaced_by=_renamed_by_number(ontology.replaced_by, renamed),
        others=ontology.others.changed(renamed.records),
        extends=None if ontology.extends is None else _renamed(ontology.extends, renamed, own),
        given=renamed,
        made_up=own,
    )


def _renamed_by_number(
    listed: Mapping[int, tuple[Identifier, ...]], renamed: Renamed
) -> Mapping[int, tuple[Identifier, ...]]:
    return MappingProxyType({number: renamed.identifiers(own) for number, own in listed.items()})

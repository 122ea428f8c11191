"""What a reader finds about one entity: a class, a property or an individual."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple, Self

from alignprompt.ontology.identifiers import Identifier

Scope = Literal["exact", "related", "broad", "narrow"]
SCOPES: tuple[Scope, ...] = ("exact", "related", "broad", "narrow")

Tie = Literal["domain", "range", "inverse", "type", "disjoint"]
"""From a property to a class or another property, from an individual to its class, or between two classes."""


class EntityKind(IntEnum):
    """What sort of thing an entity is."""

    CLASS = 0
    OBJECT_PROPERTY = 1
    DATA_PROPERTY = 2
    PROPERTY = 3
    """One that is not said to be of either sort, as RDFS has them."""
    INDIVIDUAL = 4

    @property
    def noun(self) -> str:
        """The kind in words, as in "data property"."""
        return self.name.lower().replace("_", " ")

    @property
    def group(self) -> str:
        """The word by which users choose this kind."""
        return {EntityKind.CLASS: "classes", EntityKind.INDIVIDUAL: "individuals"}.get(self, "properties")

    @property
    def plural(self) -> str:
        """The kind in words, as in "data properties"."""
        return self.noun.replace("property", "properties") if self.group == "properties" else self.group


class Translation(NamedTuple):
    """A name with its language. A `label` is the preferred name in that language."""

    language: str
    scope: Scope | Literal["label"]
    text: str


class Condition(NamedTuple):
    """A part of a logical definition: `is_a` a class, or some other relation to one."""

    relation: str
    iri: str


UNREADABLE = Condition("", "")
"""Stands for a part of another form. Without it the rest would claim too much, so the definition is not kept."""


@dataclass(slots=True)
class EntityRecord:
    """Other entities are named by their IRIs."""

    label: str | None = None
    definition: str | None = None
    synonyms: list[tuple[Scope, str]] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    links: list[tuple[str, str]] = field(default_factory=list)
    """Other relations, such as `part_of`, each with the class that it leads to."""
    deprecated: bool = False
    use_in_alignment: bool = True
    id: str | None = None
    """The identifier as the file writes it, where that is not the IRI."""
    other_ids: tuple[Identifier, ...] = ()
    """OBO's `alt_id`: the ids of classes that were merged into this one."""
    replaced_by: tuple[Identifier, ...] = ()
    kind: EntityKind = EntityKind.CLASS
    language: str | None = None
    """The label's, if it is tagged."""
    translations: tuple[Translation, ...] = ()
    """The tagged names, but for the label and those `synonyms` that are in its language."""
    cross_references: tuple[str, ...] = ()
    """The IRIs or CURIEs of what is said to be the same, or nearly, elsewhere."""
    ties: tuple[tuple[Tie, str], ...] = ()
    datatype: str | None = None
    """The IRI of a data property's range."""
    comment: str | None = None
    """It becomes the definition where the file has few of those."""
    is_skos_concept: bool = False
    logical_definition: tuple[Condition, ...] = ()
    """Conditions that together are equivalent to the class. Each is among its parents or its links too."""

    def absorb(self, other: Self) -> None:
        """Add what another file says about the same entity."""
        self.synonyms += other.synonyms
        if other.label and self.label and other.language not in (None, self.language):
            self.translations += (Translation(str(other.language), "label", other.label),)
        elif other.label:
            self.synonyms.append(("exact", other.label))
        self.parents += other.parents
        self.links += other.links
        self.language = self.language if self.label else other.language
        self.label, self.definition = self.label or other.label, self.definition or other.definition
        self.deprecated |= other.deprecated
        self.other_ids += other.other_ids
        self.replaced_by += other.replaced_by
        self.translations += other.translations
        self.cross_references += other.cross_references
        self.ties += other.ties
        self.logical_definition = self.logical_definition or other.logical_definition
        self.datatype = self.datatype or other.datatype
        self.comment = self.comment or other.comment


def add_record(records: dict[str, EntityRecord], iri: str, record: EntityRecord) -> None:
    """Add what is said of an entity. Where one IRI has several kinds, a class goes first, and an individual last."""
    earlier = records.setdefault(iri, record)
    if earlier is record:
        return
    if earlier.kind.group == record.kind.group:
        earlier.absorb(record)
        earlier.kind = min(earlier.kind, record.kind)
    elif record.kind < earlier.kind:
        records[iri] = record

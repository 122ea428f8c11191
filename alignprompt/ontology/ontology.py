"""The ontology as every other part sees it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType
from typing import Self

from scipy import sparse

from alignprompt.errors import InputError
from alignprompt.ontology.columns import appended, columns_of, edge_array, frozen, hierarchy_of
from alignprompt.ontology.entities import SCOPES, EntityKind, EntityRecord, Scope, Tie, Translation
from alignprompt.ontology.finding import Finder, Location, Spellings, warn_of_moves
from alignprompt.ontology.hierarchy import Flags, Hierarchy, Indices, incidence, row_of
from alignprompt.ontology.identifiers import Identifier, name_from_iri
from alignprompt.ontology.namespaces import MadeUp
from alignprompt.ontology.others import Others
from alignprompt.storage.machine import collector_paused


@dataclass(frozen=True, eq=False, repr=False)
class Ontology:
    """Classes in the order of their IRIs, and after them any entities that `with_kinds` added.

    Each tuple and array has one entry an entity. Mappings by number hold only the entities that have something.
    """

    origin: str
    iris: tuple[str, ...]
    ids: tuple[str, ...]
    """Each identifier as people write it: the file's own, an OBO CURIE, or else the IRI."""
    kinds: Indices
    """Each `EntityKind`."""
    skos_concepts: Flags
    """The classes that the file declares as SKOS concepts."""
    labels: tuple[str | None, ...]
    label_languages: tuple[str | None, ...]
    synonyms: Mapping[Scope, tuple[tuple[str, ...], ...]]
    translations: Mapping[int, tuple[Translation, ...]]
    definitions: tuple[str | None, ...]
    is_a: Hierarchy
    """Subclasses and subproperties."""
    links: Mapping[str, Indices]
    """For each other relation, its edges as a row of classes and a row of the classes that they lead to."""
    logical_definitions: Mapping[int, tuple[tuple[str, int], ...]]
    """Conditions that together are equivalent to a class: `is_a` or a name of `links`, each with a class."""
    ties: Mapping[Tie, Indices]
    """Edges, as for `links`."""
    datatypes: Mapping[int, str]
    undeclared_parents: tuple[tuple[str, ...], ...]
    deprecated: Flags
    use_in_alignment: Flags
    other_ids: Mapping[int, tuple[Identifier, ...]]
    replaced_by: Mapping[int, tuple[Identifier, ...]]
    cross_references: Mapping[int, tuple[str, ...]]
    others: Others
    """The file's properties and individuals, by IRI, whether or not they were added."""
    given: object = None
    """The file or the other library's object that was read. It holds the axioms, which this does not."""
    files: tuple[str, ...] = ()
    """Every file that was read for it: its own or its archive, its imports, and their catalog."""
    made_up: MadeUp | None = None
    """The namespace of the bare ids, if the file has any and gives them none."""
    extends: "Ontology | None" = None
    """The ontology of classes that `with_kinds` made this one from."""

    @classmethod
    def from_records(cls, records: Mapping[str, EntityRecord], origin: str, given: object = None) -> Self:
        """Build an ontology of the classes. It does not depend on the order in which anything was listed."""
        others = {iri: record for iri, record in records.items() if record.kind != EntityKind.CLASS}
        classes = {iri: records[iri] for iri in sorted(records) if iri not in others}
        return cls(origin, **columns_of(classes, origin), others=Others(others), given=given)

    @property
    def classes(self) -> "Ontology":
        """The classes alone. They have the same numbers there."""
        return self if self.extends is None else self.extends

    def with_kinds(self, groups: Collection[str]) -> "Ontology":
        """Return the ontology in which some of "classes", "properties" and "individuals" are matched.

        The classes always stay, as context. Where only some of them are matched, so are only their own properties
        and individuals.
        """
        classes, key = self.classes, frozenset(groups)
        if key not in classes._extensions:
            classes._extensions[key] = classes._extended(key)
        extension = classes._extensions[key]
        return classes if extension is None else extension

    @cached_property
    def _extensions(self) -> dict[frozenset[str], "Ontology | None"]:
        """What is cached for an ontology, such as its index, is found again only by that very object."""
        return {}

    @collector_paused()
    def _extended(self, groups: Collection[str]) -> "Ontology | None":
        added = self.others.of_groups(groups)
        classes_too = EntityKind.CLASS.group in groups
        if not added and classes_too:
            return None
        whole = replace(self, **appended(self, columns_of(added, self.origin, after=self.iris)), extends=self)
        return replace(whole, use_in_alignment=frozen(whole._wanted(classes_too)))

    def _wanted(self, classes_too: bool) -> Flags:
        is_class = self.kinds == EntityKind.CLASS
        wanted = self.use_in_alignment.copy()
        if not wanted[is_class].all():
            wanted &= is_class | ((self.tied("domain") + self.tied("type")) @ wanted)
        return wanted if classes_too else wanted & ~is_class

    def __len__(self) -> int:
        return len(self.iris)

    def __repr__(self) -> str:
        added = "" if self.extends is None else f", {len(self) - len(self.extends):,} other entities"
        return f"<Ontology {self.origin}: {len(self.classes):,} classes{added}>"

    @property
    def noun(self) -> str:
        """What a message calls any one of its entities."""
        return "class" if self.extends is None else "entity"

    def kind_of(self, number: int) -> EntityKind:
        """Return an entity's kind."""
        return EntityKind(self.kinds[number])

    def tied(self, tie: Tie) -> sparse.csr_array:
        """Return for each entity (row) those that it is tied to in one way."""
        edges = self.ties.get(tie, edge_array([]))
        return incidence(edges[0], edges[1], (len(self), len(self)))

    def tied_to(self, number: int, tie: Tie) -> list[int]:
        """Return those that one entity is tied to. Inverses and disjoint classes count whichever of the two says so."""
        if tie not in self._tie_matrices:
            stated = self.tied(tie)
            self._tie_matrices[tie] = (stated + stated.T).tocsr() if tie in ("inverse", "disjoint") else stated
        return sorted(row_of(self._tie_matrices[tie], number))

    @cached_property
    def _tie_matrices(self) -> dict[Tie, sparse.csr_array]:
        return {}

    @cached_property
    def index(self) -> Mapping[str, int]:
        """Each entity's number, by IRI."""
        return MappingProxyType({iri: number for number, iri in enumerate(self.iris)})

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Each entity's label or, where it has none, the words of its IRI."""
        return tuple(label or name_from_iri(iri) for label, iri in zip(self.labels, self.iris, strict=True))

    @cached_property
    def part_of(self) -> Hierarchy:
        """Edges from parts to wholes."""
        return self.relation("part_of")

    def relation(self, name: str) -> Hierarchy:
        """Return the hierarchy of one relation."""
        if name == "is_a":
            return self.is_a
        return hierarchy_of(self.links.get(name, edge_array([])), len(self), self.origin)

    @property
    def matchable(self) -> Flags:
        """Which entities may appear in an alignment."""
        return self.use_in_alignment & ~self.deprecated

    def all_synonyms(self, number: int) -> list[str]:
        """Return an entity's synonyms of every scope, the exact ones first."""
        return [text for scope in SCOPES for text in self.synonyms[scope][number]]

    def parent_iris(self, number: int) -> list[str]:
        """Return an entity's direct parents, with those that the file does not declare."""
        declared = (self.iris[parent] for parent in row_of(self.is_a.parents, number))
        return sorted([*declared, *self.undeclared_parents[number]])

    def find(self, identifier: str) -> int:
        """Return the number of the entity that an IRI or a CURIE stands for today, with a warning if it moved."""
        location = self.locate(identifier)
        if location is None:
            example = f"; its ids look like {self.ids[0]}" if self.ids else ""
            raise InputError(f"{self.origin} has no {self.noun} {_bare(identifier)}{example}")
        if location.moved:
            warn_of_moves(self.origin, {identifier: self.ids[location.number]})
        return location.number

    def locate(self, identifier: str) -> Location | None:
        """Return where an id leads, or `None`, with no warning. One that fits several entities must fit one class."""
        identifier = _bare(identifier)
        try:
            location = self._finder.locate(identifier)
        except InputError:
            location = self.extends.locate(identifier) if self.extends else None
            if location is None:
                raise
        if location is None and self.made_up and (iri := self.made_up.own_iri(identifier)):
            return self._finder.locate(iri)
        return location

    def locate_all(self, identifiers: Iterable[str]) -> dict[str, Location]:
        """Return where those ids lead that fit just one entity."""
        found = {}
        for identifier in dict.fromkeys(identifiers):
            try:
                location = self.locate(identifier)
            except InputError:
                continue
            if location is not None:
                found[identifier] = location
        return found

    @cached_property
    def _finder(self) -> Finder:
        classes = Spellings(self.iris, self.ids, self.index)
        return Finder(self.origin, classes, self.deprecated, self.other_ids, self.replaced_by)


def _bare(identifier: str) -> str:
    identifier = identifier.strip()
    return identifier[1:-1] if identifier.startswith("<") and identifier.endswith(">") else identifier

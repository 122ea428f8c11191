"""Tables as ontologies: a list of terms, or a list of edges."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from urllib.parse import quote

from alignprompt.errors import InputError
from alignprompt.ontology.entities import EntityRecord
from alignprompt.ontology.identifiers import NAMESPACES, Identifier, relation_name
from alignprompt.ontology.options import Naming
from alignprompt.ontology.prefixes import Prefixes
from alignprompt.ontology.vocabulary import OWL
from alignprompt.storage.files import PathLike
from alignprompt.storage.tables import Table, parse_table, parse_truth, split_cell

EDGE_COLUMNS = {"child": ("child", "child_id"), "parent": ("parent", "parent_id")}
LABEL_COLUMN = {"label": ("label", "preferred label", "preferred term", "name", "term name", "term", "labels", "terms")}

_TERM_COLUMNS = {
    "id": ("id", "iri", "uri", "curie", "class id", "term id", "identifier", "code", "term"),
    "synonyms": ("synonyms", "synonym", "exact synonyms", "alt labels", "alt label", "aliases"),
    "parents": ("parents", "parent", "parent ids", "parent id", "is_a", "subclass of", "broader"),
    "definition": ("definition", "definitions", "description"),
    "deprecated": ("deprecated", "obsolete", "is_obsolete"),
    "other_ids": ("alt_id", "alt_ids", "alternative id", "alternative ids", "other ids"),
    "replaced_by": ("replaced_by", "term replaced by"),
}
_SEPARATOR = re.compile(r"[|\n]")
_TOP = {"owl:Thing", OWL + "Thing"}
_CURIE = re.compile(r"[A-Za-z][\w.]*:[\w.-]+")
_IS_A = {"", "is_a", "isa", "subclass_of", "subclassof", "sub_class_of"}


def read_edges(text: str, path: PathLike) -> dict[str, EntityRecord]:
    """Read `child`, `parent` and perhaps `relation`. A row without a parent declares a root."""
    table = parse_table(text, path, EDGE_COLUMNS, {"relation": ("relation",)}, blanks=True)
    records: defaultdict[str, EntityRecord] = defaultdict(EntityRecord)
    expand, name = _expander(path), cache(lambda cell: cell and relation_name(cell))
    for line, child, parent, relation in zip(
        table.lines, table.cells["child"], table.cells["parent"], table.column("relation", name), strict=True
    ):
        if not child:
            raise InputError(f"{path}: line {line} has no value under child")
        record = records[expand(child)]
        record.id = record.label = child
        if parent:
            above = records[iri := expand(parent)]
            above.id = above.label = parent
            if relation in _IS_A:
                record.parents.append(iri)
            else:
                record.links.append((relation, iri))
    return dict(records)


def read_terms(text: str, path: PathLike, naming: Naming) -> dict[str, EntityRecord]:
    """Read a label a row. Without ids, a label is its term's id. Rows with one id describe one term."""
    columns = _TERM_COLUMNS | {f"+{name}": (name,) for name in naming.properties}
    table = parse_table(text, path, LABEL_COLUMN, columns, text_column="label")
    labels, expand = table.cells["label"], _expander(path)
    ids = [own or label for own, label in zip(table.column("id", str), labels, strict=True)]
    names = [table.column(name, _items) for name in table.cells if name == "synonyms" or name.startswith("+")]
    definitions, retired = table.column("definition", str), _retired(table)
    resolve = _resolver(ids, labels)
    parents, replacements = table.column("parents", resolve), table.column("replaced_by", resolve)
    other_ids = table.column("other_ids", lambda cell: _items(cell.replace(",", "|")))
    records: dict[str, EntityRecord] = {}
    for row, own in enumerate(ids):
        record = EntityRecord(
            label=labels[row],
            definition=definitions[row] or None,
            synonyms=[("exact", name) for column in names for name in column[row]],
            parents=[expand(parent) for parent in parents[row] if parent not in _TOP],
            deprecated=retired[row],
            id=own,
            other_ids=tuple(Identifier(other, expand(other)) for other in other_ids[row]),
            replaced_by=tuple(Identifier(other, expand(other)) for other in replacements[row]),
        )
        if (earlier := records.setdefault(expand(own), record)) is not record:
            earlier.absorb(record)
    return records


def _items(cell: str) -> list[str]:
    return [item for part in _SEPARATOR.split(cell) for item in split_cell(part, ";")] if cell else []


def _retired(table: Table) -> list[bool]:
    """Without a column that says so, the retired terms are those that have a replacement."""
    if "deprecated" in table.cells:
        return table.column("deprecated", lambda cell: bool(cell) and parse_truth(cell))
    return table.column("replaced_by", bool)


def _resolver(ids: list[str], labels: list[str]) -> Callable[[str], list[str]]:
    """Return a function from a cell to the ids that it names, each as it is or by a label that only one term has."""
    known, by_label = set(ids), defaultdict(set)
    for own, label in zip(ids, labels, strict=True):
        by_label[label.casefold()].add(own)

    def resolve(name: str) -> list[str]:
        if name in known:
            return [name]
        if len(found := by_label.get(name.casefold(), set())) > 1:
            raise ValueError(f"several terms are labelled '{name}'; name it by its id")
        parts = [part.strip() for part in name.split(",")]
        return list(found) or (parts if known.issuperset(parts) else [name])

    def resolve_cell(cell: str) -> list[str]:
        names = [cell] if cell in known or cell.casefold() in by_label else _items(cell)
        return [own for name in names for own in resolve(name)]

    return resolve_cell


def namespace_of(path: PathLike) -> str:
    """Return the namespace of a table's bare ids, which is named for the file."""
    return f"https://example.org/{quote(Path(path).name.partition('.')[0], safe='')}#"


def _expander(path: PathLike) -> Callable[[str], str]:
    """An IRI stays, a CURIE follows OBO's rule, and any other id goes into the file's namespace."""
    namespace = namespace_of(path)
    prefixes = Prefixes(NAMESPACES)

    def expand(identifier: str) -> str:
        if _CURIE.fullmatch(identifier):
            return prefixes.expand_or_obo(identifier)
        if identifier.startswith(("http://", "https://", "urn:")) and " " not in identifier:
            return identifier
        return namespace + quote(identifier, safe="")

    return expand

"""Tables as ontologies: a list of terms, or a list of edges."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from urllib.parse import quote

from alignprompt.errors import InputError
from alignprompt.ontology.entities import EntityRecord, add_record
from alignprompt.ontology.identifiers import NAMESPACES, Identifier, relation_name
from alignprompt.ontology.language_columns import LanguageColumn, language_columns
from alignprompt.ontology.options import Naming
from alignprompt.ontology.prefixes import Prefixes
from alignprompt.ontology.texts import RankedText, add_other_names, set_label
from alignprompt.ontology.vocabulary import OWL
from alignprompt.storage.files import PathLike
from alignprompt.storage.tables import Columns, Table, parse_table, parse_truth, split_cell

EDGE_COLUMNS = {"child": ("child", "child_id"), "parent": ("parent", "parent_id")}

_LABEL_HEADERS = ("label", "preferred label", "preferred term", "name", "term name", "term", "labels", "terms")
_HEAD_LENGTH = 1 << 13
"""Enough characters for a title and a wide header."""
_TERM_COLUMNS = {
    "id": ("id", "iri", "uri", "curie", "class id", "term id", "identifier", "code", "term"),
    "synonyms": ("synonyms", "synonym", "exact synonyms", "alt labels", "alt label", "aliases"),
    "parents": ("parents", "parent", "parent ids", "parent id", "is_a", "subclass of", "broader"),
    "definition": ("definition", "definitions", "description"),
    "deprecated": ("deprecated", "obsolete", "is_obsolete"),
    "other_ids": ("alt_id", "alt_ids", "alternative id", "alternative ids", "other ids"),
    "replaced_by": ("replaced_by", "term replaced by"),
    "xrefs": ("xrefs", "xref", "dbxrefs", "dbxref", "cross references", "database_cross_reference"),
}
_COMMA_BEFORE_AN_ID = re.compile(r",(?=\s*[A-Za-z][\w.]*:)")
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


def label_column(text: str) -> Columns:
    """Return the headers under which a table may have its labels, with those in one language that it uses."""
    in_languages = [column.header for column in language_columns(text[:_HEAD_LENGTH]) if column.holds_labels]
    return {"label": (*_LABEL_HEADERS, *dict.fromkeys(in_languages))}


def read_terms(text: str, path: PathLike, naming: Naming) -> dict[str, EntityRecord]:
    """Read a label a row. Without ids, a label is its term's id. Rows with one id describe one term."""
    table, in_languages = _term_table(text, path, naming)
    all_labels = _labels(table, in_languages, naming)
    # The first label, not the best, so that ids do not depend on the chosen language.
    labels, expand = [own[0][1] for own in all_labels], _expander(path)
    ids = [own or label for own, label in zip(table.column("id", str), labels, strict=True)]
    synonyms = _synonyms(table, in_languages, naming)
    definitions, retired = table.column("definition", str), _retired(table)
    resolve = _resolver(ids, labels)
    parents, replacements = table.column("parents", resolve), table.column("replaced_by", resolve)
    other_ids = table.column("other_ids", lambda cell: _items(cell.replace(",", "|")))
    references = table.column("xrefs", lambda cell: _items(_COMMA_BEFORE_AN_ID.sub("|", cell)))
    records: dict[str, EntityRecord] = {}
    for row, own in enumerate(ids):
        record = EntityRecord(
            definition=definitions[row] or None,
            parents=[expand(parent) for parent in parents[row] if parent not in _TOP],
            deprecated=retired[row],
            id=own,
            other_ids=tuple(Identifier(other, expand(other)) for other in other_ids[row]),
            replaced_by=tuple(Identifier(other, expand(other)) for other in replacements[row]),
            cross_references=tuple(references[row]),
        )
        set_label(record, min(all_labels[row]), all_labels[row])
        add_other_names(record, synonyms[row], "exact")
        add_record(records, expand(own), record)
    return records


def _term_table(text: str, path: PathLike, naming: Naming) -> tuple[Table, dict[str, LanguageColumn]]:
    """Return the table, and those of its columns that are in one language."""
    required = label_column(text)
    in_languages = {column.header: column for column in language_columns(text[:_HEAD_LENGTH])}
    columns = _TERM_COLUMNS | {f"+{name}": (name,) for name in naming.properties}
    columns |= {header: (header,) for header in in_languages}
    table = parse_table(text, path, required, columns, blanks=bool(in_languages), text_column="label")
    read = {header: column for header, column in in_languages.items() if header in table.cells}
    # With no plain column of labels, the first in some language has taken its place.
    if table.headers["label"] in in_languages:
        read["label"] = in_languages[table.headers["label"]]
    return table, read


def _labels(table: Table, in_languages: dict[str, LanguageColumn], naming: Naming) -> list[list[RankedText]]:
    """Return each row's labels."""
    languages = {"label": ""} | {name: own.language for name, own in in_languages.items() if own.holds_labels}
    labels = _ranked(table, languages, naming, lambda cell: [cell] if cell else [])
    for line, own in zip(table.lines, labels, strict=True):
        if not own:
            raise InputError(f"{table.path}: line {line} has no value under {table.headers['label']}")
    return labels


def _synonyms(table: Table, in_languages: dict[str, LanguageColumn], naming: Naming) -> list[list[RankedText]]:
    """Return each row's synonyms."""
    languages = {name: "" for name in table.cells if name == "synonyms" or name.startswith("+")}
    languages |= {name: own.language for name, own in in_languages.items() if not own.holds_labels}
    return _ranked(table, languages, naming, _items)


def _ranked(
    table: Table, languages: dict[str, str], naming: Naming, split: Callable[[str], list[str]]
) -> list[list[RankedText]]:
    by_row: list[list[RankedText]] = [[] for _ in table.lines]
    for name, language in languages.items():
        rank = naming.rank(language)
        for names, texts in zip(by_row, table.column(name, split), strict=True):
            names += [(rank, text, language) for text in texts]
    return by_row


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

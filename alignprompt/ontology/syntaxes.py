"""Recognise a file's syntax by its content, and bring it to RDF or to entity records."""

import codecs
import json
import re
from dataclasses import dataclass, field

import numpy as np

from alignprompt.errors import InputError
from alignprompt.ontology.entities import EntityRecord
from alignprompt.ontology.obo import UNNAMED, read_obo
from alignprompt.ontology.obo_graphs import declared_graphs, read_obo_graphs
from alignprompt.ontology.options import Naming
from alignprompt.ontology.rdf import Rdf
from alignprompt.ontology.term_tables import EDGE_COLUMNS, label_column, namespace_of, read_edges, read_terms
from alignprompt.storage.files import decode
from alignprompt.storage.tables import find_header
from alignprompt.storage.workbooks import is_workbook, only_sheet, sheets_as_text
from alignprompt.storage.xml import plain_xml

MAX_NESTING = 256

_HEAD_BYTES = 1 << 16
_TABLE_NAME = re.compile(r"(?i)\.(?:csv|tsv|txt)(?:\.gz)?$")
_COMMENTS = rb"(?:\s|#[^\n]*+)*+"
_HTML = re.compile(rb"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+(?:<!doctype html|<html)")
_XML = re.compile(rb"\s*<(?:[?!]|[\w:.-]+\s)|\xff\xfe<|\xfe\xff\0<")
_OWL_XML = re.compile(rb"(?s)(?:\s|<\?.*?\?>|<!--.*?-->)*+<(?:\w+:)?Ontology[\s>]")
_JSON = re.compile(rb"\s*(?:\{(?!\s*[<_#])|\[\s*[{\]])")
_OBO = re.compile(
    rb"(?:^|\r)[ \t]*(?:format-version:|\[(?:Term|Typedef)\][ \t]*(?:\r|$))", re.MULTILINE | re.IGNORECASE
)
_TEXT_SYNTAXES = {
    "ofn": re.compile(_COMMENTS + rb"(?:Prefix|Ontology)\s*\("),
    "omn": re.compile(_COMMENTS + rb"(?:Prefix|Ontology|Class):\s"),
}
_TURTLE = re.compile(_COMMENTS + rb"(?i:@?prefix\s+\S*:|@?base\s*<|<|_:|graph\s+[<_]|\{)")
_NODE = rb"(?:<[^<>\s]*+>|_:[^\s<]++)[ \t]*+"
_LITERAL = rb'"(?:[^"\\\n]++|\\.)*+"(?:@[\w-]++|\^\^<[^<>\s]*+>)?+[ \t]*+'
_STARTS_WITH_NODE = re.compile(_COMMENTS + _NODE)
_QUAD = re.compile(rb"(?m)^[ \t]*+%s%s(?:%s|%s)%s\." % (_NODE, _NODE, _NODE, _LITERAL, _NODE))
_NOT_NESTING = re.compile(rb'"(?:[^"\\]++|\\.)*+"|<[^<>\s]*+>|#[^\n]*+', re.DOTALL)


@dataclass(frozen=True)
class Document:
    """One file, as RDF or as the records and imports that it states."""

    rdf: Rdf | None = None
    records: dict[str, EntityRecord] = field(default_factory=dict)
    imports: list[str] = field(default_factory=list)
    declared: list[str] = field(default_factory=list)
    """Its ontology and version IRIs."""
    made_up: str | None = None
    """The namespace of any bare ids, where the file gives none."""


def read_document(content: bytes, path: str, naming: Naming) -> Document:
    """Read an ontology file in any syntax."""
    content = content.removeprefix(codecs.BOM_UTF8)
    head = content[:_HEAD_BYTES]
    if not content or content.isspace():
        raise InputError(f"{path}: no classes found; the file is empty")
    if _HTML.match(head):
        raise InputError(f"{path}: no classes found; the file is an HTML page. Download the ontology itself")
    if head.startswith(b"version https://git-lfs"):
        raise InputError(f"{path}: no classes found; the file is a Git LFS pointer. Run git lfs pull")
    if is_workbook(content):
        return _from_sheets(sheets_as_text(content, path), path, naming)
    if _XML.match(head):
        content = plain_xml(content, path)
        if _OWL_XML.match(content[:_HEAD_BYTES]):
            return _from_owl(decode(content, path), "owx", path)
        return Document(Rdf(content, "rdf", path))
    if _JSON.match(head):
        return _from_json(decode(content, path), path, naming)
    for syntax, start in _TEXT_SYNTAXES.items():
        if start.match(head):
            _check_nesting(content, path)
            return _from_owl(decode(content, path), syntax, path)
    if not _TURTLE.match(head):
        if _OBO.search(head):
            obo = read_obo(decode(content, path), path, naming)
            return Document(records=obo.records, imports=obo.imports, declared=obo.declared, made_up=UNNAMED)
        text = decode(content, path)
        if _TABLE_NAME.search(path) or _kind_of_table(text):
            return _from_sheets({"": text}, path, naming)
    content = decode(content, path).encode()
    # The statements of the default graph are plain triples, and may come first.
    has_quads = _STARTS_WITH_NODE.match(head) and _QUAD.search(content)
    return Document(Rdf(content, "nq" if has_quads else "ttl", path))


def _kind_of_table(text: str) -> str | None:
    head = text[:_HEAD_BYTES]
    return "edges" if find_header(head, EDGE_COLUMNS) else "terms" if find_header(head, label_column(head)) else None


def _from_sheets(sheets: dict[str, str], path: str, naming: Naming) -> Document:
    if (text := only_sheet(sheets, _kind_of_table, path)) is None:
        raise InputError(f"{path}: no classes found; a table needs a header with label, or with child and parent")
    is_edges = _kind_of_table(text) == "edges"
    records = read_edges(text, path) if is_edges else read_terms(text, path, naming)
    return Document(records=records, made_up=namespace_of(path))


def _from_owl(text: str, syntax: str, path: str) -> Document:
    import pyhornedowl

    try:
        converted = pyhornedowl.open_ontology_from_string(text, syntax).save_to_string("rdf")  # type: ignore[arg-type]
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the parser's Rust is no Exception.
        raise InputError(f"{path}: not valid OWL: {' '.join(str(error).split())[:400]}") from error
    return Document(Rdf(converted.encode(), "rdf", path))


def _check_nesting(content: bytes, path: str, brackets: bytes = b"()") -> None:
    """The parsers recurse, and would crash the process on brackets that go deep enough."""
    bare = np.frombuffer(_NOT_NESTING.sub(b"", content), dtype=np.uint8)
    marks = bare[(bare == brackets[0]) | (bare == brackets[1])]
    if np.cumsum(np.where(marks == brackets[0], 1, -1)).max(initial=0) > MAX_NESTING:
        raise InputError(f"{path}: nested deeper than the limit of {MAX_NESTING} levels")


def _from_json(text: str, path: str, naming: Naming) -> Document:
    _check_nesting(text.encode(), path, b"{}")
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: the JSON is malformed or cut off: {error}") from error
    if isinstance(document, dict) and "graphs" in document:
        return Document(records=read_obo_graphs(document, path, naming), declared=declared_graphs(document))
    if re.search(r'"@context"\s*:\s*(?:\[\s*)?"', text):
        raise InputError(f"{path}: its JSON-LD context lies elsewhere, and is never loaded; copy it into the file")
    return Document(Rdf(text.encode(), "jsonld", path))

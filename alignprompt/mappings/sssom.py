"""Read SSSOM/TSV: a table of CURIEs, and metadata that expands them."""

import csv
import logging
import re
from collections.abc import Mapping
from typing import Any

from alignprompt.errors import InputError
from alignprompt.mappings.kinds import kinds_of_types
from alignprompt.mappings.mapping_set import MappingSet
from alignprompt.mappings.metadata import read_metadata
from alignprompt.mappings.table import mapping_table, parse_confidence
from alignprompt.mappings.vocabulary import BUILT_IN_PREFIXES, SLOTS, relation_of, table_name
from alignprompt.ontology.prefixes import Prefixes
from alignprompt.storage.files import PathLike
from alignprompt.storage.tables import Table, find_header, parse_table

# The ids are not required, since a table of literals may lack their column.
_REQUIRED = {"predicate_id": ("predicate_id",)}
_COMMENT = re.compile(r'(?i)"?#(?!\s*subject_id"?\t)')
_JUSTIFICATIONS = {
    "HumanCurated": "semapv:ManualMappingCuration",
    "Lexical": "semapv:LexicalMatching",
    "Logical": "semapv:LogicalReasoning",
    "Complex": "semapv:CompositeMatching",
    "SemanticSimilarity": "semapv:SemanticSimilarityThresholdMatching",
}
"""By the `match_type` that files had before SSSOM 1.0."""
_DATE = re.compile(r"\d{4}-\d\d-\d\d")

_log = logging.getLogger(__name__)


def is_sssom(text: str) -> bool:
    """Say whether a table has SSSOM's header."""
    return find_header(_split(text)[1], _REQUIRED) is not None


def read_sssom(text: str, path: PathLike) -> MappingSet:
    """Read every row, every column and the metadata."""
    comments, body = _split(text)
    headers = _headers(body, path)
    table = parse_table(body, path, _REQUIRED, {header: (header,) for header in headers})
    comments += filter(_COMMENT.match, table.preamble)
    metadata = read_metadata([_comment_text(line, table.delimiter) for line in comments], path)
    prefixes = Prefixes(BUILT_IN_PREFIXES | metadata.get("curie_map", {}))

    headers = [header for header in headers if header in table.cells]
    texts = {table_name(header): table.cells[header] for header in headers if header != "predicate_modifier"}
    if "match_type" in texts and "justification" not in texts:
        texts["justification"] = [_JUSTIFICATIONS.get(cell, "") for cell in texts["match_type"]]
    _warn_of_dates(table)
    meanings = {
        "source": _entities(table, "subject", metadata, prefixes),
        "target": _entities(table, "object", metadata, prefixes),
        "relation": [relation_of(iri) for iri in table.column("predicate_id", prefixes.expand)],
        "confidence": table.column("confidence", parse_confidence),
        "negated": table.column("predicate_modifier", _is_negation),
    }
    if "subject_type" in texts:
        texts["kind"] = kinds_of_types(texts["subject_type"])
    rows = mapping_table(meanings | texts)
    return MappingSet(rows, metadata, tuple(headers), unread=tuple(table.unread), is_new=False)


def _split(text: str) -> tuple[list[str], str]:
    """Return the comment lines at the top, and the text with blank lines in their place."""
    lines = text.split("\n")
    count = next((number for number, line in enumerate(lines) if line and not _COMMENT.match(line)), len(lines))
    return [line for line in lines[:count] if line], "\n" * count + "\n".join(lines[count:])


def _headers(body: str, path: PathLike) -> list[str]:
    """Return the columns' names, the standard ones as the standard spells them."""
    start, delimiter = find_header(body, _REQUIRED) or (0, "\t")
    line = body.split("\n", start + 1)[start]
    spellings = {slot.replace("_", ""): slot for slot in SLOTS}
    names = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    headers = [spellings.get(re.sub(r"[\W_]", "", name).lower(), name) for name in names if name]
    for side in ("subject", "object"):
        if f"{side}_id" not in headers and f"{side}_label" not in headers:
            raise InputError(f"{path}: line {start + 1}: the header has predicate_id, but no {side}_id")
    return headers


def _comment_text(line: str, delimiter: str) -> str:
    # A spreadsheet pads these lines with delimiters, and quotes some.
    if line.startswith('"'):
        line = delimiter.join(next(csv.reader([line], delimiter=delimiter)))
    return line[1:].rstrip(delimiter + " ")


def _entities(table: Table, side: str, metadata: Mapping[str, Any], prefixes: Prefixes) -> list[str]:
    """Return one side's IRIs. A literal has none."""
    iris = table.column(f"{side}_id", lambda cell: cell and prefixes.expand(cell))
    labels = table.column(f"{side}_label", str)
    types = table.column(f"{side}_type", lambda cell: cell or str(metadata.get(f"{side}_type", "")))
    for line, iri, label, kind in zip(table.lines, iris, labels, types, strict=True):
        is_literal = kind.lower().endswith("literal") and label
        if not iri and not is_literal:
            raise InputError(
                f"{table.path}: line {line} has no value under {side}_id. "
                f"A literal needs a {side}_label, and 'rdfs literal' as its {side}_type"
            )
    return iris


def _warn_of_dates(table: Table) -> None:
    """Spreadsheets respell dates, and whether 01/02 is in January cannot be told."""
    for header in ("mapping_date", "publication_date", "review_date"):
        dates = zip(table.lines, table.column(header, str), strict=True)
        if wrong := [(line, date) for line, date in dates if date and not _DATE.fullmatch(date)]:
            message = "%s: line %d: '%s' and %d more under %s are not YYYY-MM-DD, which other SSSOM tools require"
            _log.warning(message, table.path, *wrong[0], len(wrong) - 1, header)


def _is_negation(cell: str) -> bool:
    if cell.lower() not in {"", "not"}:
        raise ValueError(f"predicate_modifier is '{cell}', but must be Not or empty")
    return bool(cell)

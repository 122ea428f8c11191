"""Delimited tables, read as people and spreadsheets save them."""

import csv
import io
import logging
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from alignprompt.errors import InputError
from alignprompt.storage.files import MAX_FILE_BYTES, PathLike
from alignprompt.storage.workbooks import only_sheet, read_sheets

if TYPE_CHECKING:
    import pandas as pd

Value = TypeVar("Value")
Columns = Mapping[str, Sequence[str]]
"""For each column that we read, the headers under which files have it."""

DELIMITERS = "\t,;|"
_TITLE_LINES = 8
_LINES_ABOVE_A_HEADER = 5_000
_TEXT_ABOVE_A_HEADER = 1 << 19
_ID_HEADER = re.compile(
    r"(?i)^[a-z_ -]*(?:term|item|group|gene|symbol|subject|patient|id|left|right|source|target)s?[_ -]?[12ab]?$"
)
_FORMULA_START = re.compile(r"'*[=+\-@\t\r]")
_GUARDED_FORMULA = re.compile(r"^'(?='*[=+\-@\t\r])")
_FENCE = "```"
"""It ends a table that was copied from Markdown."""
_COMMENT = re.compile(r"#+(?:\s|$)")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_BRACKET = re.compile(r"[()\[\]{}]")
_TRUTH = dict.fromkeys(("true", "yes", "y", "t"), True) | dict.fromkeys(("false", "no", "n", "f"), False)

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Table:
    """Text cells by column, with each row's line in the file and the lines above the header."""

    path: PathLike
    cells: dict[str, list[str]]
    lines: list[int]
    preamble: list[str]
    delimiter: str
    unread: list[str]
    """The headers of the other columns."""
    headers: dict[str, str] = field(default_factory=dict)
    """The header under which the file has each column that was read."""

    def column(self, name: str, convert: Callable[[str], Value]) -> list[Value]:
        """Convert a column's cells; a `ValueError` is reported with its line. An absent column is blank."""
        values = []
        for line, cell in zip(self.lines, self.cells.get(name) or [""] * len(self.lines), strict=True):
            try:
                values.append(convert(cell))
            except ValueError as error:
                raise InputError(f"{self.path}: line {line}, column {name}: {error}") from error
        return values


def read_table(path: PathLike, required: Columns, optional: Columns | None = None) -> Table:
    """Read the named columns, whatever the delimiter, the headers' letter case or the title above them."""
    text = only_sheet(read_sheets(path), lambda sheet: find_header(sheet, required), path)
    return parse_table(text or "", path, required, optional)


def parse_table(
    text: str,
    path: PathLike,
    required: Columns,
    optional: Columns | None = None,
    *,
    blanks: bool = False,
    text_column: str | None = None,
) -> Table:
    """Read a table from its text. `blanks` allows empty cells in the required columns.

    `text_column` holds free text, which may start with `#` and have a semicolon in brackets.
    """
    lines = text.split("\n")
    if not (header_place := find_header(text, required)):
        wanted = ", ".join(names[0] for names in required.values())
        raise InputError(f"{path}: found no header line with {wanted}")
    start, delimiter = _below_title(lines, *header_place, required, optional or {})
    # In a list without a header, a later row may happen to read like one.
    if (above := sum(bool(re.match(r"(?![\"\s]*[#!]).*\w", line)) for line in lines[:start])) > _TITLE_LINES:
        raise InputError(f"{path}: line {start + 1} reads like the header, but {above} rows stand above it")
    rows = _rows(lines, start, delimiter, path)
    _, header = next(rows)
    places = column_places(header, {**required, **(optional or {})})
    for name, found in places.items():
        if len(found) > 1:
            raise InputError(f"{path}: line {start + 1}: two columns are named {header[found[0]]} ({name})")
    unread = [name for place, name in enumerate(header) if name and [place] not in places.values()]
    headers = {name: header[place].strip() for name, (place,) in places.items()}
    table = Table(path, {name: [] for name in places}, [], lines[:start], delimiter, unread, headers)
    starts_with_text = places.get(text_column or "") == [0]
    comments = []
    for line, row in rows:
        if row == header or not "".join(row).strip():
            continue
        if len(header) > 1 and _is_comment(row, starts_with_text):
            comments.append(line)
            continue
        if text_column and delimiter == ";":
            row = rejoin_brackets(row, delimiter)
        if "".join(row[len(header) :]).strip():
            raise InputError(f"{path}: line {line} has {len(row)} cells, but the header has {len(header)}")
        row += [""] * (len(header) - len(row))
        for name, (place,) in places.items():
            cell = _plain(row[place])
            if not cell and name in required and not blanks:
                raise InputError(f"{path}: line {line} has no value under {header[place]}")
            table.cells[name].append(cell)
        table.lines.append(line)
    if comments and starts_with_text:
        _log.warning(
            "%s: %d lines are taken for comments, first line %d; to keep one, end it with the delimiter",
            path,
            len(comments),
            comments[0],
        )
    return table


def _below_title(lines: list[str], start: int, delimiter: str, required: Columns, optional: Columns) -> tuple[int, str]:
    """A title such as `Terms` reads like the header of one column. A fuller header just below it is the true one."""
    if sum(bool(cell.strip()) for cell in lines[start].split(delimiter)) > 1:
        return start, delimiter
    below = lines[start + 1 : start + 1 + _TITLE_LINES]
    if place := find_header("\n".join(below), required):
        offset, mark = place
        named = column_places(below[offset].split(mark), {**required, **optional})
        if len(named) > 1 or lines[start].startswith("#"):
            return start + 1 + offset, mark
    return start, delimiter


def _is_comment(row: list[str], starts_with_text: bool) -> bool:
    """Text such as `#1 fracture` or `# of falls` is a cell, the latter only if a delimiter follows it."""
    if starts_with_text:
        return len(row) == 1 and bool(_COMMENT.match(row[0]))
    return row[0].startswith("#") and not "".join(row[1:])


def split_cell(cell: str, separators: str) -> list[str]:
    """Return the items that a cell lists. A separator in brackets parts nothing.

    >>> split_cell("t(9;22); smile :( ; frown", ";")
    ['t(9;22)', 'smile :(', 'frown']
    """
    items = [cell]
    for separator in separators:
        items = [part for item in items for part in rejoin_brackets(item.split(separator), separator)]
    return [item.strip() for item in items if item.strip()]


def rejoin_brackets(parts: list[str], separator: str) -> list[str]:
    """Join again the parts that lie between a bracket and the one that closes it."""
    if len(parts) < 2:
        return parts
    joined_until = list(range(len(parts)))
    opened: list[tuple[str, int]] = []
    for place, part in enumerate(parts):
        for bracket in _BRACKET.findall(part):
            if bracket in _CLOSERS:
                opened.append((_CLOSERS[bracket], place))
            elif opened and opened[-1][0] == bracket:
                joined_until[opened.pop()[1]] = place
    groups: list[list[str]] = []
    end = -1
    for place, part in enumerate(parts):
        if place > end:
            groups.append([])
        groups[-1].append(part)
        end = max(end, joined_until[place])
    return [separator.join(group) for group in groups]


def read_ids(path: PathLike, count: int, is_known: Callable[[str], bool]) -> list[list[str]]:
    """Read the first columns of a list of identifiers, which may have a title and a header, or neither."""
    text = only_sheet(read_sheets(path), str.strip, path) or ""
    found = []
    for number, row in read_rows(text, *find_ids(text, count, is_known), path):
        cells = row[:count]
        if any(cells) and (not cells[0].startswith("#") or is_known(cells[0])):
            if len(cells) < count or not all(cells):
                raise InputError(f"{path}: line {number} needs {count} identifiers")
            found.append(cells)
    if not found:
        raise InputError(f"{path}: holds no identifiers")
    return found


def find_ids(text: str, count: int, is_known: Callable[[str], bool], delimiter: str | None = None) -> tuple[int, str]:
    """Return the number of the first line below any title and header, and the delimiter, unless that is given."""
    start, mark = 0, "\t"
    for number, line in enumerate(text.split("\n", _LINES_ABOVE_A_HEADER)[:_LINES_ABOVE_A_HEADER]):
        mark = delimiter or _delimiter_of(line, count, is_known)
        cells = [cell.strip(' "') for cell in line.split(mark) if cell.strip(' "')][:count]
        if any(map(is_known, cells)):
            break
        is_title = len(cells) < count or " " in cells[0]
        is_header = len(cells) == count and all(map(_ID_HEADER.search, cells))
        if is_header or is_title or line.startswith("#"):
            start = number + 1
        if is_header or start <= number:
            break
    return start, mark


def _delimiter_of(line: str, count: int, is_known: Callable[[str], bool]) -> str:
    """Ids that are labels may hold commas and semicolons."""
    if "\t" in line.strip() or (count == 1 and is_known(line)):
        return "\t"
    mark = max(DELIMITERS, key=line.count)
    is_spaced = mark not in line and count > 1 and len(line.split()) == count and _holds_an_id(line, is_known)
    return " " if is_spaced else mark


def read_rows(text: str, start: int, delimiter: str, path: PathLike) -> Iterator[tuple[int, list[str]]]:
    """Yield each row from a line on, with its line in the file."""
    plain = cache(_plain)  # Equal cells then share one string, which saves most of a long table's memory.
    for line, row in _rows(text.split("\n"), start, delimiter, path):
        yield line, list(map(plain, row))


def _plain(cell: str) -> str:
    cell = cell.strip()
    return _GUARDED_FORMULA.sub("", cell) if cell.startswith("'") else cell


def _holds_an_id(line: str, is_known: Callable[[str], bool]) -> bool:
    return any(is_known(word) or ":" in word[:-1] for word in line.split())


def _rows(lines: list[str], start: int, delimiter: str, path: PathLike) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(MAX_FILE_BYTES - 1)
    text = io.StringIO("\n".join("" if line.strip() == _FENCE else line.rstrip(" ") for line in lines[start:]))
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for row in reader:
            yield line, row
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}: line {line} has a quote that is not closed at the cell's end") from error


def find_header(text: str, required: Columns) -> tuple[int, str] | None:
    """Return the number of the first line that names all the required columns, and its delimiter."""
    blank = len(text) - len(text.lstrip("\n"))
    top = io.StringIO(text[blank : blank + _TEXT_ABOVE_A_HEADER])
    for number, line in enumerate(islice(top, _LINES_ABOVE_A_HEADER), blank):
        cells = {delimiter: line.split(delimiter) for delimiter in DELIMITERS}
        fitting = [mark for mark in DELIMITERS if len(column_places(cells[mark], required)) == len(required)]
        if fitting:
            return number, max(fitting, key=line.count)
    return None


def column_places(header: list[str], columns: Columns) -> dict[str, list[int]]:
    """Return where a header has each column, under the first of its spellings that it uses."""
    keys = [_header_key(cell) for cell in header]
    places = {}
    for name, spellings in columns.items():
        if key := next((key for key in map(_header_key, spellings) if key in keys), None):
            places[name] = [place for place, other in enumerate(keys) if other == key]
            keys = ["" if other == key else other for other in keys]
    return places


def _header_key(cell: str) -> str:
    return re.sub(r"[\W_]+", "", cell).casefold()


def parse_truth(cell: str) -> bool:
    """Read 1 or 0, true or false, yes or no."""
    if cell.lower() in _TRUTH:
        return _TRUTH[cell.lower()]
    with suppress(ValueError):
        if (number := parse_score(cell)) in (0, 1):
            return bool(number)
    raise ValueError(f"'{cell}' is neither true nor false; write 1 or 0")


def parse_score(cell: str) -> float:
    """Read a score, with a decimal point, a decimal comma or a percent sign. A blank is NaN."""
    if cell.lower() in {"", "na", "n/a", "null", "none", "-"}:
        return float("nan")
    try:
        return float(cell.replace(",", ".").removesuffix("%")) / (100 if cell.endswith("%") else 1)
    except ValueError:
        raise ValueError(f"'{cell}' is not a number") from None


def format_table(frame: "pd.DataFrame", *, sep: str = "\t", header: bool = True, na_rep: str = "") -> str:
    """Return TSV in which no text cell can run as a spreadsheet formula. The options are those of `to_csv`."""
    guarded = frame.rename(columns=_as_text)
    for place, kind in enumerate(frame.dtypes):
        if kind.kind == "O":
            guarded.isetitem(place, [_as_text(cell) for cell in frame.iloc[:, place].tolist()])
    return str(guarded.to_csv(sep=sep, header=header, na_rep=na_rep, index=False, lineterminator="\n"))


def _as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA_START.match(cell) else cell

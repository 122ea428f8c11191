"""The OBO flat-file format. Tags that a matcher does not use are skipped, so their faults do no harm."""

import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from alignprompt.errors import InputError
from alignprompt.ontology.entities import (
    SCOPES,
    UNREADABLE,
    Condition,
    EntityKind,
    EntityRecord,
    Scope,
    Tie,
    add_record,
)
from alignprompt.ontology.identifiers import OBO, Identifier, relation_name
from alignprompt.ontology.obo_relations import relations_by_iri
from alignprompt.ontology.options import Naming
from alignprompt.ontology.prefixes import Prefixes
from alignprompt.ontology.vocabulary import (
    ALTERNATIVE_ID,
    CROSS_REFERENCES,
    OBSOLETE_CLASS,
    OWL,
    PREFIXES,
    REPLACED_BY,
    XREF,
)
from alignprompt.storage.files import PathLike

UNNAMED = f"{OBO}unnamed#"
"""The namespace of ids without a prefix, in a file that does not name its ontology."""

_TIES: dict[str, Tie] = {
    "disjoint_from": "disjoint",
    "domain": "domain",
    "range": "range",
    "inverse_of": "inverse",
    "instance_of": "type",
}
_TAGS = (
    "synonym|xref|is_a|id|name|def|relationship|intersection_of|is_obsolete|alt_id|replaced_by|comment|equivalent_to"
    f"|(?:exact|related|broad|narrow)_synonym|xref_analog|is_metadata_tag|{'|'.join(_TIES)}"
)
_STATING_TAGS = {"id", "is_a", "intersection_of", "relationship"}
_KINDS = {"term": EntityKind.CLASS, "typedef": EntityKind.OBJECT_PROPERTY, "instance": EntityKind.INDIVIDUAL}
_PROPERTY_TAGS = {
    ALTERNATIVE_ID: "alt_id",
    **dict.fromkeys(REPLACED_BY, "replaced_by"),
    **dict.fromkeys(CROSS_REFERENCES, "equivalent_to"),
    XREF: "xref",
}
_VALUE_TAGS = {
    spelling: tag
    for iri, tag in _PROPERTY_TAGS.items()
    for spelling in (iri, *(iri.replace(namespace, f"{prefix}:") for prefix, namespace in PREFIXES.items()))
} | {"IAO:0100001": "replaced_by", "exactMatch": "equivalent_to", "closeMatch": "equivalent_to"}
"""The tag that each `property_value` amounts to. Converters from OWL write these."""
_XREF_RUN = r"(?<=\nxref: ).*+(?:\nxref: .*+)*+"
_SYNONYM_RUN = r'(?<=\nsynonym: ).*+(?:\nsynonym: "[^"\\\n]*+".*+)*+'
"""These two tags fill most of a large file, and are read faster a run of lines at a time.

A synonym with an escape or a fault starts a run of its own.
"""
_PLAIN_SYNONYM = re.compile(r'^synonym: "([^"]*)"[ \t]*(\w*)', re.MULTILINE)
_XREF = re.compile(r'\nxref: +((?:[^\s"\\]++|\\.| ++(?![!{"\s]|$))++)')
"""It ends at its description, its qualifiers or a comment. Old files have spaces in it."""
_BUILT_IN_CLASSES = {"owl:Thing": OWL + "Thing", "oboInOwl:ObsoleteClass": OBSOLETE_CLASS}
_QUALIFIERS = re.compile(r'[^!{]*\{((?:"(?:[^"\\]|\\.)*+"|[^"}])*+)')
_QUALIFIER = re.compile(r'([^\s,=]++)\s*=\s*(?:"((?:[^"\\]|\\.)*+)"|([^\s,]*))')
_LOGICAL_QUALIFIERS = {"cardinality", "mincardinality", "maxcardinality", "all_only", "gci_relation", "gci_filler"}
_TYPEDEF = re.compile(r"\n\[Typedef\]\s*\nid:[ \t]*(\S+).*\nname:[ \t]*(.*)")
_HEADER_LINE = re.compile(r"^(ontology|data-version|idspace|import):[ \t]*(\S+)[ \t]*(\S*)", re.MULTILINE)
_QUOTED = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"\s*(\w*)')
_TRAILER = re.compile(r"\s(?:!(?:\s.*)?|\{[\w:/#.-]+=.*\}\s*(?:!.*)?)$")
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}
_SCOPES: dict[str, Scope] = {scope: scope for scope in SCOPES}
_SYNONYM_TAGS: dict[str, Scope | None] = {"synonym": None, **{f"{scope}_synonym": scope for scope in SCOPES}}

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class OboFile:
    """The entities by IRI, the imports, and the IRIs under which the file itself can be imported."""

    records: dict[str, EntityRecord]
    imports: list[str]
    declared: list[str]


def read_obo(text: str, path: PathLike, naming: Naming) -> OboFile:
    """Read a file's text."""
    text = f"\n{text}\n[End]"
    header = _HEADER_LINE.findall(text.partition("\n[")[0])
    reader = _TagReader(_expander(header), dict(_TYPEDEF.findall(text)), naming)
    # Property values can be half of a file's lines, so only those that we use are passed to the reader.
    wanted_values = "" if naming.properties else rf"(?=:[ \t]*(?:{'|'.join(map(re.escape, _VALUE_TAGS))})\s)"
    tags = f"{_TAGS}|property_value{wanted_values}"
    # One pass finds the stanzas' headings, whose tag is empty, and the lines that we read.
    line = re.compile(
        rf"\n[ \t]*+(?:({tags})[ \t]*+:[ \t]*+|\[(?=\w+\]))({_XREF_RUN}|{_SYNONYM_RUN}|.*)", re.IGNORECASE
    )
    record, heading = None, None
    skipped: list[_Fault] = []
    for found in line.finditer(text):
        tag, value = found.groups()
        if tag:
            if record is None:
                continue
            try:
                reader.read(record, tag.lower(), value)
            except ValueError as error:
                _refuse_or_skip(record, _Fault(found, str(error)), path, skipped)
            continue
        if record and record.id:
            reader.keep(record)
        elif record and heading:
            _refuse_or_skip(record, _Fault(heading, "a term needs an id"), path, skipped)
        kind = _KINDS.get(value.partition("]")[0].lower())
        record, heading = None if kind is None else EntityRecord(kind=kind), found
    if skipped:
        _log.warning("%s: skipped %d faulty lines of typedefs or instances; %s", path, len(skipped), skipped[0])
    return OboFile(reader.records(), [value for tag, value, _ in header if tag == "import"], _declared(header))


class _Fault(NamedTuple):
    line: re.Match[str]
    cause: str

    def __str__(self) -> str:
        number = self.line.string.count("\n", 0, self.line.start() + 1)
        return f"line {number}: {self.cause}"


def _refuse_or_skip(record: EntityRecord, fault: _Fault, path: PathLike, skipped: list[_Fault]) -> None:
    """A fault in a relation or an instance must not cost the user the file's terms."""
    if record.kind == EntityKind.CLASS:
        raise InputError(f"{path}: {fault}")
    skipped.append(fault)


def _declared(header: list[tuple[str, str, str]]) -> list[str]:
    """OBO's rule makes an ontology IRI of the name, and a version IRI of the name and the version."""
    names = [value for tag, value, _ in header if tag == "ontology"]
    versions = [value for tag, value, _ in header if tag == "data-version"]
    version_iris = [f"{OBO}{name}/{version}/{name}" for name in names for version in versions]
    return [*names, *(OBO + name for name in names), *version_iris]


class _TagReader:
    def __init__(self, expand: Callable[[str], str], relation_labels: dict[str, str], naming: Naming) -> None:
        self.expand, self._naming = expand, naming
        self._relation = cache(lambda name: relation_name(name, relation_labels.get(name, "")))
        self._records: dict[str, EntityRecord] = {}
        self._typedefs: list[EntityRecord] = []
        self._annotation_typedefs: list[EntityRecord] = []

    def keep(self, record: EntityRecord) -> None:
        """Take a stanza that has been read to its end."""
        if record.kind == EntityKind.OBJECT_PROPERTY:
            self._typedefs.append(record)
        else:
            add_record(self._records, self.expand(record.id or ""), record)

    def records(self) -> dict[str, EntityRecord]:
        """Return the entities, once all stanzas are read: a relation's IRI may be given after it is used."""
        annotation_ids = {typedef.id for typedef in self._annotation_typedefs}
        relations = [typedef for typedef in self._typedefs if typedef.id not in annotation_ids]
        for iri, relation in relations_by_iri(relations, self.expand):
            add_record(self._records, iri, relation)
        return self._records

    def read(self, record: EntityRecord, tag: str, value: str) -> None:
        """Add what a line, or a run of lines, says to its stanza's record."""
        # The commonest tags come first.
        if tag in _SYNONYM_TAGS:
            record.synonyms += _synonyms(value, tag)
        elif tag in _STATING_TAGS:
            self._read_statement(record, tag, value)
        elif tag in ("xref", "xref_analog"):
            record.cross_references += _references(value)
        elif tag == "def":
            record.definition = _quoted(value, tag)[0] or None
        elif tag == "name":
            record.label = _unquoted(value) or record.label
        elif tag == "alt_id":
            record.other_ids += self._identifiers(value)
        elif tag == "replaced_by":
            record.replaced_by += self._identifiers(value)
        elif tag == "comment":
            record.comment = _unquoted(value) or None
        elif tag == "is_obsolete":
            record.deprecated = value.lower().startswith("true")
        elif tag == "property_value":
            self._read_property_value(record, value)
        elif tag == "is_metadata_tag":
            if value.lower().startswith("true"):
                self._annotation_typedefs.append(record)
        else:
            self._read_tie(record, tag, value)

    def _read_statement(self, record: EntityRecord, tag: str, value: str) -> None:
        if not (words := value.partition("!")[0].partition("{")[0].split()):
            raise ValueError(f"{tag} names no term")
        if tag == "intersection_of" and record.kind == EntityKind.CLASS:
            record.logical_definition += (self._condition(words, value),)
        if tag == "id":
            if record.id:
                raise ValueError("a term has a second id; a [Term] line may be missing")
            record.id = words[0]
        elif "{" in value and not holds_in_general(_qualifiers(value)):
            return
        elif tag == "is_a" or (tag == "intersection_of" and len(words) == 1):
            if (parent := self.expand(words[0])) != OWL + "Thing":
                record.parents.append(parent)
        elif len(words) > 1 and record.kind == EntityKind.CLASS:
            record.links.append((self._relation(words[0]), self.expand(words[1])))

    def _condition(self, words: list[str], line: str) -> Condition:
        if "{" in line and not _LOGICAL_QUALIFIERS.isdisjoint(map(str.lower, _qualifiers(line))):
            return UNREADABLE
        if len(words) == 1:
            return Condition("is_a", self.expand(words[0]))
        return Condition(self._relation(words[0]), self.expand(words[1]))

    def _read_tie(self, record: EntityRecord, tag: str, value: str) -> None:
        if not holds_in_general(_qualifiers(value)):
            return
        for other in self._identifiers(value):
            if tag == "equivalent_to":
                record.cross_references += (other.iri,)
            elif (tag == "disjoint_from") == (record.kind == EntityKind.CLASS):
                record.ties += ((_TIES[tag], other.iri),)

    def _read_property_value(self, record: EntityRecord, value: str) -> None:
        name, _, rest = value.partition(" ")
        tag = _VALUE_TAGS.get(name)
        if name in self._naming.properties or self.expand(name) in self._naming.iris:
            record.synonyms.append(("exact", _quoted(rest.lstrip(), name)[0]))
        elif tag in ("xref", "equivalent_to") and (literal := _QUOTED.match(rest.lstrip())):
            self.read(record, "xref", literal[1])
        elif tag:
            self.read(record, tag, rest.replace('"', " ").lstrip())

    def _identifiers(self, value: str) -> tuple[Identifier, ...]:
        """Return the id that a line names, if it names one."""
        words = value.partition("!")[0].partition("{")[0].split()
        return tuple(Identifier(word, self.expand(word)) for word in words[:1])


def holds_in_general(qualifiers: Mapping[str, str]) -> bool:
    """Say whether an edge with these qualifiers is true of every member of its class.

    >>> holds_in_general({"minCardinality": "2"}), holds_in_general({"cardinality": "0"})
    (True, False)
    """
    stated = {name.lower(): value.strip().lower() for name, value in qualifiers.items()}
    is_conditional = "gci_relation" in stated or "gci_filler" in stated
    may_be_none = any(stated.get(name) == "0" for name in ("cardinality", "mincardinality", "maxcardinality"))
    is_universal = stated.get("all_only") == "true" and stated.get("all_some") != "true"
    return not (is_conditional or may_be_none or is_universal)


def _qualifiers(value: str) -> dict[str, str]:
    if not (braced := _QUALIFIERS.match(value)):
        return {}
    return {name.rpartition(":")[2]: quoted or bare for name, quoted, bare in _QUALIFIER.findall(braced[1])}


def _quoted(value: str, tag: str) -> tuple[str, str]:
    """Return the text in quotes, and the word after it."""
    if not (quoted := _QUOTED.match(value)):
        raise ValueError(f"the text of {tag} needs an opening and a closing quote")
    return _unescape(quoted[1]), quoted[2]


def _synonyms(lines: str, tag: str) -> list[tuple[Scope, str]]:
    """Return the synonyms in a run of lines, the first of which has lost its tag."""
    first, _, rest = lines.partition("\n")
    return [
        (_SYNONYM_TAGS[tag] or _SCOPES.get(scope.lower(), "related"), text)
        for written, scope in (_quoted(first, tag), *_PLAIN_SYNONYM.findall(rest))
        if (text := written.strip())
    ]


def _references(lines: str) -> tuple[str, ...]:
    """Return the ids in a run of xrefs, the first of which has lost its tag.

    >>> _references('KEGG COMPOUND:C1 "a note"\\nxref: FMA:7 {source="x"} ! heart')
    ('KEGG COMPOUND:C1', 'FMA:7')
    """
    written = _XREF.findall(f"\nxref: {lines}")
    return tuple(map(_unescape, written) if "\\" in lines else written)


def _unquoted(value: str) -> str:
    """Return the text of a tag that has no quotes, without its qualifiers and its comment."""
    return _unescape(_TRAILER.sub("", value) if "!" in value or "{" in value else value)


def _unescape(text: str) -> str:
    if "\\" in text:
        text = re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text)
    return text.strip()


def _expander(header: list[tuple[str, str, str]]) -> Callable[[str], str]:
    prefixes = Prefixes({prefix: namespace for tag, prefix, namespace in header if tag == "idspace" and namespace})
    namespace = next((f"{OBO}{name}#" for tag, name, _ in header if tag == "ontology"), UNNAMED)

    @cache
    def expand(identifier: str) -> str:
        if ":" not in identifier:
            return namespace + identifier
        return _BUILT_IN_CLASSES.get(identifier) or prefixes.expand_or_obo(identifier)

    return expand

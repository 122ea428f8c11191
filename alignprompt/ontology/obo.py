"""The OBO flat-file format. Tags that a matcher does not use are skipped, so their faults do no harm."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice

from alignprompt.errors import InputError
from alignprompt.ontology.entities import SCOPES, EntityRecord, Scope
from alignprompt.ontology.identifiers import OBO, Identifier, relation_name
from alignprompt.ontology.options import Naming
from alignprompt.ontology.prefixes import Prefixes
from alignprompt.ontology.vocabulary import ALTERNATIVE_ID, OBSOLETE_CLASS, OWL, PREFIXES, REPLACED_BY
from alignprompt.storage.files import PathLike

UNNAMED = f"{OBO}unnamed#"
"""The namespace of ids without a prefix, in a file that does not name its ontology."""

_TAGS = (
    "id|name|def|is_a|synonym|relationship|intersection_of|is_obsolete|alt_id|replaced_by"
    "|(?:exact|related|broad|narrow)_synonym"
)
_MOVE_PROPERTIES = {
    spelling: tag
    for iri, tag in {ALTERNATIVE_ID: "alt_id", **dict.fromkeys(REPLACED_BY, "replaced_by")}.items()
    for spelling in (iri, *(iri.replace(namespace, f"{prefix}:") for prefix, namespace in PREFIXES.items()))
} | {"IAO:0100001": "replaced_by"}
"""Converters from OWL write these two tags as a `property_value`."""
_BUILT_IN_CLASSES = {"owl:Thing": OWL + "Thing", "oboInOwl:ObsoleteClass": OBSOLETE_CLASS}
_QUALIFIERS = re.compile(r'[^!{]*\{((?:"(?:[^"\\]|\\.)*+"|[^"}])*+)')
_QUALIFIER = re.compile(r'([^\s,=]++)\s*=\s*(?:"((?:[^"\\]|\\.)*+)"|([^\s,]*))')
_TYPEDEF = re.compile(r"\n\[Typedef\]\s*\nid:[ \t]*(\S+).*\nname:[ \t]*(.*)")
_HEADER_LINE = re.compile(r"^(ontology|data-version|idspace|import):[ \t]*(\S+)[ \t]*(\S*)", re.MULTILINE)
_QUOTED = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"\s*(\w*)')
_TRAILER = re.compile(r"\s(?:!(?:\s.*)?|\{[\w:/#.-]+=.*\}\s*(?:!.*)?)$")
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}
_SCOPES: dict[str, Scope] = {scope: scope for scope in SCOPES}


@dataclass(frozen=True)
class OboFile:
    """The terms by IRI, the imports, and the IRIs under which the file itself can be imported."""

    records: dict[str, EntityRecord]
    imports: list[str]
    declared: list[str]


def read_obo(text: str, path: PathLike, naming: Naming) -> OboFile:
    """Read a file's text."""
    text = f"\n{text}\n[End]"
    header = _HEADER_LINE.findall(text.partition("\n[")[0])
    reader = _TagReader(_expander(header), dict(_TYPEDEF.findall(text)), naming)
    # Property values can be half of a file's lines, so only those that we use are passed to the reader.
    wanted_values = "" if naming.properties else rf"(?=:[ \t]*(?:{'|'.join(map(re.escape, _MOVE_PROPERTIES))})\s)"
    tags = f"{_TAGS}|property_value{wanted_values}"
    # One pass finds the stanzas' headings, whose tag is empty, and the lines that we read.
    line = re.compile(rf"\n[ \t]*(?:({tags})[ \t]*:[ \t]*|\[(?=\w+\]))(.*)", re.IGNORECASE)
    records: dict[str, EntityRecord] = {}
    record, start = None, 0
    for number, (tag, value) in enumerate(line.findall(text)):
        try:
            if tag:
                if record:
                    reader.read(record, tag.lower(), value)
                continue
            if record and not record.id:
                number = start
                raise ValueError("a term needs an id")
            if record and record.id and (earlier := records.setdefault(reader.expand(record.id), record)) is not record:
                earlier.absorb(record)
            record, start = EntityRecord() if value[:5].lower() == "term]" else None, number
        except ValueError as error:
            position = next(islice(line.finditer(text), number, None)).end()
            raise InputError(f"{path}: line {text.count(chr(10), 0, position)}: {error}") from error
    return OboFile(records, [value for tag, value, _ in header if tag == "import"], _declared(header))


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

    def read(self, record: EntityRecord, tag: str, value: str) -> None:
        if tag == "def":
            record.definition = _quoted(value, tag)[0] or None
        elif tag == "name":
            record.label = _unescape(_TRAILER.sub("", value) if "!" in value or "{" in value else value) or record.label
        elif tag.endswith("synonym"):
            text, scope = _quoted(value, tag)
            if text:
                record.synonyms.append((_SCOPES.get(tag[:-8] or scope.lower(), "related"), text))
        elif tag == "is_obsolete":
            record.deprecated = value.lower().startswith("true")
        elif tag == "property_value":
            name, _, rest = value.partition(" ")
            if name in self._naming.properties or self.expand(name) in self._naming.iris:
                record.synonyms.append(("exact", _quoted(rest.lstrip(), name)[0]))
            elif name in _MOVE_PROPERTIES:
                self.read(record, _MOVE_PROPERTIES[name], rest.replace('"', " "))
        elif tag == "alt_id":
            record.other_ids += self._identifiers(value)
        elif tag == "replaced_by":
            record.replaced_by += self._identifiers(value)
        elif not (words := value.partition("!")[0].partition("{")[0].split()):
            raise ValueError(f"{tag} names no term")
        elif tag == "id":
            if record.id:
                raise ValueError("a term has a second id; a [Term] line may be missing")
            record.id = words[0]
        elif "{" in value and not holds_in_general(_qualifiers(value)):
            return
        elif tag == "is_a" or (tag == "intersection_of" and len(words) == 1):
            if (parent := self.expand(words[0])) != OWL + "Thing":
                record.parents.append(parent)
        elif len(words) > 1:
            record.links.append((self._relation(words[0]), self.expand(words[1])))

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

"""Read an ontology's file with all that it imports."""

import logging
from collections import defaultdict
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

from alignprompt.errors import InputError
from alignprompt.ontology.catalogs import Catalog, File
from alignprompt.ontology.entities import EntityRecord, add_record
from alignprompt.ontology.extraction import PREDICATES, extract_entities
from alignprompt.ontology.imports import archive_members, like_named_files, named_file, ontology_key
from alignprompt.ontology.objects import serialised
from alignprompt.ontology.ontology import Ontology
from alignprompt.ontology.options import Naming
from alignprompt.ontology.rdf import Statements
from alignprompt.ontology.renaming import Renamed
from alignprompt.ontology.syntaxes import Document, read_document
from alignprompt.ontology.texts import define_by_comments
from alignprompt.ontology.vocabulary import OWL, RDF
from alignprompt.storage.files import read_bytes
from alignprompt.storage.workbooks import ZIP_START, is_workbook

_MOST_UNRELATED_MEMBERS = 100

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Detached:
    """A file's content, from someone who may not read our files: no import of it is followed, and no catalog read."""

    name: str
    content: bytes = field(repr=False)


@dataclass
class Documents:
    """An ontology's documents, by file, with their RDF statements pooled and the imports that were not found."""

    naming: Naming
    by_file: dict[str, Document] = field(default_factory=dict)
    statements: Statements = field(default_factory=lambda: defaultdict(dict))
    missing: set[str] = field(default_factory=set)
    files: list[str] = field(default_factory=list)
    """What was opened on disk, which for the members of an archive is the archive."""
    renamings: list[Renamed] = field(default_factory=list)
    _declared: dict[str, set[str]] = field(default_factory=dict)
    """The ontology keys of each file that was looked at, so that none is parsed twice in vain."""

    def records(self) -> dict[str, EntityRecord]:
        """Return the entities of all the documents, but for the individuals that RDF statements describe."""
        records = extract_entities(self.statements, self.naming)
        for document in self.by_file.values():
            for iri, record in document.records.items():
                add_record(records, iri, record)
        define_by_comments(records.values())
        for renaming in self.renamings:
            records = renaming.records(records)
        return records

    def add(self, content: bytes, name: str) -> list[str]:
        """Read one document, and return what it imports."""
        return self._keep(name, *self._parse(content, name))

    def follow(self, file: File, content: bytes) -> None:
        """Read a file, and the imports that lie beside it or in its catalog."""
        waiting = [(iri, file) for iri in self.add(content, str(file))]
        self._note(file)
        if not waiting:
            return
        catalog = Catalog.beside(file)
        if catalog.file.is_file():
            self._note(catalog.file)
        followed = {str(file)}
        for iri, importer in waiting:
            found = named_file(iri, importer, catalog) or self._declaring(iri, importer)
            if found is None:
                self.missing.add(iri)
                continue
            if str(found) not in self.by_file:
                self.add(read_bytes(found), str(found))
            if str(found) not in followed:
                followed.add(str(found))
                waiting += [(further, found) for further in self.by_file[str(found)].imports]
                self._note(found)
        # A file that was read for one importer serves the others too, wherever they lie.
        at_hand = {key for name in self.by_file for key in self._declared[name]}
        self.missing = {iri for iri in self.missing if ontology_key(iri) not in at_hand}

    def _declaring(self, iri: str, importer: File) -> File | None:
        """Return the file beside the importer that has an import's name and declares that ontology."""
        for file in like_named_files(iri, importer):
            if str(file) not in self._declared:
                self._add_if_declaring(file, iri)
            if ontology_key(iri) in self._declared[str(file)]:
                return file
        return None

    def _add_if_declaring(self, file: File, iri: str) -> None:
        name = str(file)
        try:
            document, statements = self._parse(read_bytes(file), name)
        except InputError as error:
            _log.warning("%s. It is not taken for the import %s", error, iri)
            self._declared[name] = set()
            return
        if ontology_key(iri) in self._declared[name]:
            self._keep(name, document, statements)

    def _parse(self, content: bytes, name: str) -> tuple[Document, Statements]:
        document = read_document(content, name, self.naming)
        statements: Statements = defaultdict(dict)
        if document.rdf:
            document.rdf.add_to(statements, {*PREDICATES, *self.naming.iris}, apart=bool(self.by_file))
            document = _with_header(document, statements)
        self._declared[name] = set(map(ontology_key, document.declared))
        return document, statements

    def _keep(self, name: str, document: Document, statements: Statements) -> list[str]:
        self.by_file[name] = document
        for predicate, by_subject in statements.items():
            if (pooled := self.statements.setdefault(predicate, by_subject)) is not by_subject:
                for subject, values in by_subject.items():
                    pooled.setdefault(subject, []).extend(values)
        return document.imports

    def _note(self, file: File) -> None:
        on_disk = str(file if isinstance(file, Path) else file.root.filename)
        if on_disk not in self.files:
            self.files.append(on_disk)


def _with_header(document: Document, statements: Statements) -> Document:
    """Take the imports and the ontology's own IRIs out of the statements."""
    importers = statements.pop(OWL + "imports")
    imports = {str(iri) for iris in importers.values() for iri in iris}
    versions = [str(iri) for iris in statements.pop(OWL + "versionIRI").values() for iri in iris]
    typed = {iri for iri, types in statements[RDF + "type"].items() if OWL + "Ontology" in types}
    # Some writers type each import as an ontology too.
    own = (typed - imports) | importers.keys()
    return replace(document, imports=sorted(imports), declared=[*own, *versions])


def origin_of(given: object) -> str:
    """Name a file by its path, and another library's object by its type."""
    if isinstance(given, str | PathLike):
        return str(given)
    if isinstance(given, Ontology):
        return given.origin
    if isinstance(given, Detached):
        return given.name
    if isinstance(given, Renamed):
        return origin_of(given.given)
    return f"the {type(given).__module__.partition('.')[0]} {type(given).__name__}"


def read_documents(given: object, naming: Naming) -> Documents:
    """Read a file, a zip archive that holds one ontology, or another library's object."""
    if isinstance(given, Renamed):
        documents = read_documents(given.given, naming)
        documents.renamings.append(given)
        return documents
    documents = Documents(naming)
    if isinstance(given, Detached):
        documents.missing.update(documents.add(given.content, given.name))
        return documents
    if not isinstance(given, str | PathLike):
        for number, content in enumerate(serialised(given)):
            documents.add(content, origin_of(given) + " " * number)
        return documents
    content = read_bytes(given)
    if not content.startswith(ZIP_START) or is_workbook(content):
        documents.follow(Path(given), content)
        return documents
    return _from_archive(Path(given), naming)


def _from_archive(path: Path, naming: Naming) -> Documents:
    """Take the one member that no other imports."""
    tops: dict[str, Documents] = {}
    for member in archive_members(path):
        if not any(str(member) in top.by_file for top in tops.values()):
            documents = Documents(naming)
            documents.follow(member, read_bytes(member))
            tops = {name: top for name, top in tops.items() if name not in documents.by_file}
            tops[str(member)] = documents
            if len(tops) > _MOST_UNRELATED_MEMBERS:
                break
    if len(tops) > 1:
        raise InputError(f"{path}: holds several ontologies ({', '.join(tops)}); unpack it and name one")
    return documents

"""RDF syntaxes, parsed into the statements that describe entities."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from sys import intern

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from alignprompt.errors import InputError
from alignprompt.ontology.vocabulary import BUILT_IN, RDF

Text = tuple[str, str | None]
"""A literal's text and language."""
Statements = defaultdict[str, dict[str, list[str | Text]]]
"""Objects by predicate and subject. A resource is its IRI, or `_:` and its id if it is blank."""

_NOT_OWN = ("_:", *BUILT_IN)

# TriG is Turtle with named graphs, so its parser reads both.
_FORMATS = {
    "rdf": (RdfFormat.RDF_XML, "RDF/XML"),
    "ttl": (RdfFormat.TRIG, "Turtle or TriG"),
    "nq": (RdfFormat.N_QUADS, "N-Quads"),
    "jsonld": (RdfFormat.JSON_LD, "JSON-LD"),
}


@dataclass(frozen=True)
class Rdf:
    """A document's content, in `rdf` (RDF/XML), `ttl` (Turtle, TriG or N-Triples), `nq` (N-Quads) or `jsonld`."""

    content: bytes
    syntax: str
    path: str

    @contextmanager
    def quads(self, *, apart: bool = True) -> Iterator[Iterator[Quad]]:
        """Parse. With `apart`, blank nodes get new names, so that no other document shares them."""
        syntax, name = _FORMATS[self.syntax]
        base = Path(self.path).resolve().as_uri()
        try:
            yield parse(self.content, syntax, base_iri=base, lenient=True, rename_blank_nodes=apart)
        except (SyntaxError, ValueError, OSError) as error:
            raise InputError(f"{self.path}: not valid {name}: {getattr(error, 'msg', error)}") from error

    def add_to(self, statements: Statements, predicates: Collection[str], *, apart: bool) -> None:
        """Collect the statements that have these predicates, from all graphs."""
        wanted = {NamedNode(predicate): statements[predicate] for predicate in predicates}
        key = ""
        with self.quads(apart=apart) as quads:
            for quad in quads:
                if (by_subject := wanted.get(quad.predicate)) is None:
                    continue
                subject, term = quad.subject, quad.object
                value: str | Text
                if type(term) is Literal:
                    language = term.language
                    value = (term.value, language and intern(language))
                elif type(term) is NamedNode:
                    value = term.value
                else:
                    value = str(term)
                node = str(subject) if type(subject) is BlankNode else subject.value  # type: ignore[union-attr]
                # A subject's statements mostly stand together, and can then share one string.
                if node != key:
                    key = node
                by_subject.setdefault(key, []).append(value)


def is_own(node: str) -> bool:
    """Say whether a node is named, and is no part of RDF, OWL or the like."""
    return not node.startswith(_NOT_OWN)


def resources(statements: Statements, predicate: str, subject: str) -> list[str]:
    """Return those of a predicate's objects that are not literals."""
    return [value for value in statements[predicate].get(subject, ()) if isinstance(value, str)]


def members_of(statements: Statements, predicate: str, subject: str) -> list[str]:
    """Return the members of the lists that a predicate leads to."""
    members, seen = [], set()
    waiting = resources(statements, predicate, subject)
    while waiting:
        if (cell := waiting.pop()) not in seen:
            seen.add(cell)
            members += resources(statements, RDF + "first", cell)
            waiting += resources(statements, RDF + "rest", cell)
    return members

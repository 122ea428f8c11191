"""An entity's names and its definition, from RDF statements."""

from typing import NamedTuple

from alignprompt.ontology.entities import EntityRecord, Scope, Translation
from alignprompt.ontology.identifiers import name_from_iri
from alignprompt.ontology.options import UNTAGGED, Naming
from alignprompt.ontology.rdf import Statements
from alignprompt.ontology.vocabulary import COMMENTS, DEFINITIONS, LABEL, PREFERRED_NAMES, SKOS_XL, SYNONYMS

PREDICATES = {LABEL, SKOS_XL + "literalForm", *PREFERRED_NAMES, *SYNONYMS, *DEFINITIONS, *COMMENTS}

_ENGLISH = Naming()


class _Text(NamedTuple):
    rank: int
    """How much its language is wanted, from 0 for the most."""
    text: str
    language: str


def add_names(records: dict[str, EntityRecord], statements: Statements, naming: Naming) -> None:
    """Give each entity its label, its synonyms and its names in other languages."""
    preferred = [predicate for predicate in PREFERRED_NAMES if statements[predicate]]
    for iri, record in records.items():
        labels = _texts(statements, LABEL, iri, naming)
        favoured = [text for predicate in preferred for text in _texts(statements, predicate, iri, naming)]
        names = labels + favoured or [text for own in naming.iris for text in _texts(statements, own, iri, naming)]
        if not names:
            continue
        label = names[0] if len(names) == 1 else _best_label(iri, names, labels, favoured)
        record.label, record.language = label.text, label.language or None
        if len(names) > 1:
            _add_other_names(record, [name for name in names if name != label], "exact", are_labels=True)
    extra: dict[str, Scope] = dict.fromkeys(naming.iris, "exact")
    for predicate, scope in (SYNONYMS | extra).items():
        for iri in statements[predicate].keys() & records.keys():
            _add_other_names(records[iri], _texts(statements, predicate, iri, naming), scope)


def add_definitions(records: dict[str, EntityRecord], statements: Statements, naming: Naming) -> None:
    """Give each entity its definition. Comments stand in where more entities have one of those."""
    defined, commented = (
        {iri for predicate in predicates for iri in statements[predicate].keys() & records.keys()}
        for predicates in (DEFINITIONS, COMMENTS)
    )
    for predicate in DEFINITIONS + COMMENTS if len(commented) > len(defined) else DEFINITIONS:
        for iri in statements[predicate].keys() & records.keys():
            if not records[iri].definition and (texts := _texts(statements, predicate, iri, naming)):
                records[iri].definition = min(texts).text


def english_label(statements: Statements, iri: str) -> str:
    """Return a resource's label, in English if it has that, or else an empty text."""
    labels = _texts(statements, LABEL, iri, _ENGLISH)
    return min(labels).text if labels else ""


def _best_label(iri: str, names: list[_Text], labels: list[_Text], favoured: list[_Text]) -> _Text:
    own = name_from_iri(iri)
    return min(
        names, key=lambda name: (name.rank, name not in labels, name not in favoured, name.text.lower() != own, name)
    )


def _add_other_names(record: EntityRecord, names: list[_Text], scope: Scope, *, are_labels: bool = False) -> None:
    for rank, text, language in names:
        if rank <= UNTAGGED:
            record.synonyms.append((scope, text))
        if rank > UNTAGGED or (language and language != record.language):
            record.translations += (Translation(language, "label" if are_labels else scope, text),)


def _texts(statements: Statements, predicate: str, subject: str, naming: Naming) -> list[_Text]:
    """Return a property's texts. A resource stands for its own texts."""
    texts = []
    for value in statements[predicate].get(subject, ()):
        literals = [value]
        if isinstance(value, str):
            literals = statements[SKOS_XL + "literalForm"].get(value) or statements[LABEL].get(value, [])
        for literal in literals:
            if isinstance(literal, tuple) and (text := literal[0].strip()):
                language = literal[1]
                texts.append(_Text(naming.rank(language), text, language) if language else _Text(UNTAGGED, text, ""))
    return texts

"""An entity's names and its definition, chosen among texts in several languages."""

from collections.abc import Collection, Sequence

from alignprompt.ontology.entities import EntityKind, EntityRecord, Scope, Translation
from alignprompt.ontology.identifiers import name_from_iri
from alignprompt.ontology.options import UNTAGGED, Naming
from alignprompt.ontology.rdf import Statements, Text
from alignprompt.ontology.vocabulary import COMMENTS, DEFINITIONS, LABEL, PREFERRED_NAMES, SKOS_XL, SYNONYMS

_LITERAL_FORM = SKOS_XL + "literalForm"
PREDICATES = {LABEL, _LITERAL_FORM, *PREFERRED_NAMES, *SYNONYMS, *DEFINITIONS, *COMMENTS}

RankedText = tuple[int, str, str]
"""How much its language is wanted, from 0 for the most; a text; and its language, or a blank."""

_ENGLISH = Naming()


def add_names(records: dict[str, EntityRecord], statements: Statements, naming: Naming) -> None:
    """Give each entity its label, its synonyms and its names in other languages."""
    preferred = [predicate for predicate in PREFERRED_NAMES if statements[predicate]]
    for iri, record in records.items():
        labels = _texts(statements, LABEL, iri, naming)
        favoured = [text for predicate in preferred for text in _texts(statements, predicate, iri, naming)]
        names = labels + favoured or [text for own in naming.iris for text in _texts(statements, own, iri, naming)]
        if names:
            set_label(record, names[0] if len(names) == 1 else _best_label(iri, names, labels, favoured), names)
    extra: dict[str, Scope] = dict.fromkeys(naming.iris, "exact")
    for predicate, scope in (SYNONYMS | extra).items():
        for iri in statements[predicate].keys() & records.keys():
            add_other_names(records[iri], _texts(statements, predicate, iri, naming), scope)


def set_label(record: EntityRecord, label: RankedText, all_labels: Sequence[RankedText]) -> None:
    """Make one of an entity's labels its own. The others become synonyms or translations."""
    _, record.label, language = label
    record.language = language or None
    if len(all_labels) > 1:
        add_other_names(record, [other for other in all_labels if other != label], "exact", are_labels=True)


def add_other_names(record: EntityRecord, names: list[RankedText], scope: Scope, *, are_labels: bool = False) -> None:
    """Add names to an entity that has its label, each as a synonym or a translation by its language."""
    for rank, text, language in names:
        if rank <= UNTAGGED:
            record.synonyms.append((scope, text))
        if rank > UNTAGGED or (language and language != record.language):
            record.translations += (Translation(language, "label" if are_labels else scope, text),)


def add_definitions(records: dict[str, EntityRecord], statements: Statements, naming: Naming) -> None:
    """Give each entity its definition, and the comment that may stand in for one."""
    for predicate in DEFINITIONS:
        for iri in statements[predicate].keys() & records.keys():
            records[iri].definition = records[iri].definition or _best_text(statements, predicate, iri, naming)
    for predicate in COMMENTS:
        for iri in statements[predicate].keys() & records.keys():
            records[iri].comment = records[iri].comment or _best_text(statements, predicate, iri, naming)


def define_by_comments(records: Collection[EntityRecord]) -> None:
    """Let comments stand in for missing definitions, in each kind of which more have a comment than a definition."""
    commented = [record for record in records if record.comment]
    for group in {record.kind.group for record in commented}:
        kinds = {kind for kind in EntityKind if kind.group == group}
        own = [record for record in commented if record.kind in kinds]
        if len(own) > sum(record.kind in kinds for record in records if record.definition):
            for record in own:
                record.definition = record.definition or record.comment


def english_label(statements: Statements, iri: str) -> str:
    """Return a resource's label, in English if it has that, or else an empty text."""
    return _best_text(statements, LABEL, iri, _ENGLISH) or ""


def _best_label(iri: str, names: list[RankedText], labels: list[RankedText], favoured: list[RankedText]) -> RankedText:
    own = name_from_iri(iri)

    def order(name: RankedText) -> tuple[object, ...]:
        rank, text, _ = name
        return rank, name not in labels, name not in favoured, text.lower() != own, name

    return min(names, key=order)


def _best_text(statements: Statements, predicate: str, subject: str, naming: Naming) -> str | None:
    texts = _texts(statements, predicate, subject, naming)
    return min(texts)[1] if texts else None


def _texts(statements: Statements, predicate: str, subject: str, naming: Naming) -> list[RankedText]:
    """Return a property's texts. A resource stands for its own texts."""
    texts = []
    for value in statements[predicate].get(subject, ()):
        for text, language in _literals_of(statements, value) if isinstance(value, str) else (value,):
            if text := text.strip():
                texts.append((naming.rank(language), text, language.lower()) if language else (UNTAGGED, text, ""))
    return texts


def _literals_of(statements: Statements, resource: str) -> list[Text]:
    values = statements[_LITERAL_FORM].get(resource) or statements[LABEL].get(resource, [])
    return [value for value in values if isinstance(value, tuple)]

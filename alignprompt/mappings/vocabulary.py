"""SSSOM's names, and those that the mapping table has for them."""

from alignprompt.ontology.vocabulary import OBO_IN_OWL, OWL, RDF, RDFS, SKOS

NAMESPACE = "https://w3id.org/sssom/"
BUILT_IN_PREFIXES = {
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "skos": SKOS,
    "sssom": NAMESPACE,
    "semapv": "https://w3id.org/semapv/vocab/",
}
NO_TERM_FOUND = NAMESPACE + "NoTermFound"
UNSPECIFIED = "semapv:UnspecifiedMatching"

PREDICATES = {"=": SKOS + "exactMatch", "<": SKOS + "broadMatch", ">": SKOS + "narrowMatch"}
_RELATIONS = {iri.lower(): relation for relation, iri in PREDICATES.items()}
_RELATIONS |= {(OWL + name).lower(): "=" for name in ("equivalentClass", "equivalentProperty", "sameAs")}
_RELATIONS |= {(RDFS + name).lower(): "<" for name in ("subClassOf", "subPropertyOf")}
_SILENT_ON_EQUIVALENCE = {"?", OBO_IN_OWL + "hasDbXref", RDFS + "seeAlso"}

OWN_COLUMNS = (
    "subject_id",
    "subject_label",
    "predicate_id",
    "predicate_modifier",
    "object_id",
    "object_label",
    "mapping_justification",
    "confidence",
    "comment",
)
"""The slots that a run fills, in the standard's order."""

SHARED_SLOTS = (
    *(f"{side}_{slot}" for side in ("subject", "object") for slot in ("type", "source", "source_version")),
    *(f"{side}_{slot}" for side in ("subject", "object") for slot in ("match_field", "preprocessing")),
    *("creator_id", "creator_label", "predicate_type", "mapping_provider", "mapping_date", "publication_date"),
    *("mapping_tool", "mapping_tool_id", "mapping_tool_version"),
    *("similarity_measure", "curation_rule", "curation_rule_text", "cardinality_scope"),
)
"""The slots that a set may fill once for all its rows."""

PEOPLE = ("author_id", "author_label", "reviewer_id", "reviewer_label")

SLOTS = (
    *OWN_COLUMNS,
    *PEOPLE,
    *SHARED_SLOTS,
    *("record_id", "subject_category", "object_category", "predicate_label", "license", "review_date"),
    *("mapping_source", "mapping_cardinality", "reviewer_agreement", "match_string", "similarity_score"),
    *("see_also", "issue_tracker_item", "other"),
)
"""Every column that the standard defines."""

_TABLE_NAMES = {
    "subject_label": "source_label",
    "object_label": "target_label",
    "mapping_justification": "justification",
    "comment": "evidence",
}
_TAKEN = {"source", "target", "SrcEntity", "TgtEntity", "relation", "confidence", "negated", "given", "kind"}
# With these headers, a mapping table that was saved as it is would pass for SSSOM.
_TAKEN |= {"subject_id", "predicate_id", "object_id"}


def relation_of(predicate: str) -> str:
    """Return the mapping table's relation for a predicate's IRI."""
    return _RELATIONS.get(predicate.lower(), predicate)


def denies_equivalence(relation: str) -> bool:
    """Say whether one who chose this relation for a pair thereby chose against equivalence."""
    return relation != "=" and relation not in _SILENT_ON_EQUIVALENCE


def table_name(header: str) -> str:
    """Return the column of the mapping table that holds the text of an SSSOM column.

    >>> [table_name(header) for header in ("author_id", "comment", "confidence", "source")]
    ['author_id', 'evidence', 'sssom_confidence', 'sssom_source']
    """
    if header in _TAKEN or header in _TABLE_NAMES.values():
        return f"sssom_{header}"
    return _TABLE_NAMES.get(header, header)

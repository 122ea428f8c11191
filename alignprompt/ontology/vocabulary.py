"""The RDF terms through which ontologies state names, hierarchy and status."""

from alignprompt.ontology.entities import Scope
from alignprompt.ontology.identifiers import NAMESPACES, OBO

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
_SCHEMA_ORG = ("http://schema.org/", "https://schema.org/")
NCIT = "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#"
_FMA = (
    "http://purl.org/sig/ont/fma/",
    "http://bioontology.org/projects/ontologies/fma/fmaOwlDlComponent_2_0#",
)

PREFIXES = {
    **NAMESPACES,
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "obo": OBO,
    "oboInOwl": OBO_IN_OWL,
    "rdfs": RDFS,
    "schema": "http://schema.org/",
    "skos": SKOS,
}
"""The prefixes under which users may name a property."""

BUILT_IN = (RDF, RDFS, OWL, OBO_IN_OWL)
CLASS_TYPES = {OWL + "Class", RDFS + "Class", OWL + "DeprecatedClass", SKOS + "Concept"}
USE_IN_ALIGNMENT = "http://oaei.ontologymatching.org/bio-ml/ann/use_in_alignment"
OBSOLETE_CLASS = OBO_IN_OWL + "ObsoleteClass"
OBSOLETE_PROPERTY = OBO_IN_OWL + "ObsoleteProperty"
ALTERNATIVE_ID = OBO_IN_OWL + "hasAlternativeId"
REPLACED_BY = (OBO + "IAO_0100001", OBO_IN_OWL + "replacedBy", PREFIXES["dcterms"] + "isReplacedBy")
REPLACES = PREFIXES["dcterms"] + "replaces"

LABEL = RDFS + "label"
PREFERRED_NAMES = (
    SKOS + "prefLabel",
    SKOS_XL + "prefLabel",
    NCIT + "P108",
    NCIT + "Preferred_Name",
    OBO + "NCIT_P108",
    *(namespace + name for namespace in _FMA for name in ("preferred_name", "Preferred_name")),
)
SYNONYMS: dict[str, Scope] = {
    SKOS + "altLabel": "exact",
    SKOS_XL + "altLabel": "exact",
    OBO_IN_OWL + "hasExactSynonym": "exact",
    NCIT + "P90": "exact",
    NCIT + "FULL_SYN": "exact",
    NCIT + "Synonym": "exact",
    OBO + "NCIT_P90": "exact",
    OBO + "IAO_0000118": "exact",
    "http://www.ebi.ac.uk/efo/alternative_term": "exact",
    **{namespace + name: "exact" for namespace in _FMA for name in ("synonym", "Synonym")},
    OBO_IN_OWL + "hasRelatedSynonym": "related",
    OBO_IN_OWL + "hasSynonym": "related",
    SKOS + "hiddenLabel": "related",
    SKOS_XL + "hiddenLabel": "related",
    OBO_IN_OWL + "hasBroadSynonym": "broad",
    OBO_IN_OWL + "hasNarrowSynonym": "narrow",
}
DEFINITIONS = (
    OBO + "IAO_0000115",
    SKOS + "definition",
    OBO_IN_OWL + "hasDefinition",
    NCIT + "P97",
    "http://www.ebi.ac.uk/efo/definition",
    *(namespace + "definition" for namespace in _FMA),
)
COMMENTS = (RDFS + "comment", SKOS + "scopeNote")
"""Schemas and thesauri define their terms in these. Where an ontology has real definitions, they are editors' notes."""
XREF = OBO_IN_OWL + "hasDbXref"
CROSS_REFERENCES = (
    XREF,
    SKOS + "exactMatch",
    SKOS + "closeMatch",
    OWL + "equivalentClass",
    OWL + "equivalentProperty",
    OWL + "sameAs",
)

OBJECT_PROPERTY_TYPES = {
    f"{OWL}{sort}Property"
    for sort in ("Object", "Transitive", "Symmetric", "Asymmetric", "Reflexive", "Irreflexive", "InverseFunctional")
}
LITERAL_TYPES = (XSD, RDFS + "Literal", *(RDF + name for name in ("langString", "PlainLiteral", "XMLLiteral", "HTML")))
"""How the IRIs of the standard datatypes start."""
DOMAINS = (RDFS + "domain", *(namespace + "domainIncludes" for namespace in _SCHEMA_ORG))
RANGES = (RDFS + "range", *(namespace + "rangeIncludes" for namespace in _SCHEMA_ORG))

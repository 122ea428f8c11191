import json

import pytest
from samples import OBO, write

import alignprompt

NAMES = {"1": "tool", "2": "blade", "3": "knife", "4": "kit"}
DEFINED = "logically defined as: tool and has part some blade; always: part of some kit"
HAS_BLADE = "[o:onProperty :has_part; o:someValuesFrom :G_2]"


def obo(second="has_part G:2"):
    knife = f"intersection_of: G:1\nintersection_of: {second}\nrelationship: part_of G:4\n"
    terms = (f"[Term]\nid: G:{own}\nname: {name}\n{knife * (name == 'knife')}" for own, name in NAMES.items())
    return write("g.obo", "format-version: 1.2\n" + "".join(terms))


def owl(second=HAS_BLADE):
    head = f"@prefix : <{OBO}> . @prefix o: <http://www.w3.org/2002/07/owl#> ."
    head += "@prefix r: <http://www.w3.org/2000/01/rdf-schema#> . _:loop o:intersectionOf (_:loop) ."
    head += ':has_part r:label "has part" .'
    classes = "".join(f':G_{own} a o:Class; r:label "{name}" .\n' for own, name in NAMES.items())
    knife = f":G_3 o:equivalentClass [o:intersectionOf (:G_1 {second})];"
    return write("g.ttl", f"{head}\n{classes}{knife} r:subClassOf [o:onProperty :part_of; o:someValuesFrom :G_4] .")


def graph(*more):
    restrictions = [{"propertyId": "has_part", "fillerId": f"{OBO}G_2"}, *more]
    parts = {
        "nodes": [{"id": f"{OBO}G_{own}", "lbl": name, "type": "CLASS"} for own, name in NAMES.items()],
        "edges": [{"sub": f"{OBO}G_3", "pred": "part_of", "obj": f"{OBO}G_4"}],
        "logicalDefinitionAxioms": [
            {"definedClassId": f"{OBO}G_3", "genusIds": [f"{OBO}G_1"], "restrictions": restrictions}
        ],
    }
    return write("g.json", json.dumps({"graphs": [parts]}))


def knife_in(path, **factors):
    text = alignprompt.prompt(path, path, "G:3", "G:4", base="short", logical_definition=True, **factors)
    return text.removeprefix("Are 'knife' (").removesuffix(") and 'kit' equivalent? yes or no")


@pytest.mark.parametrize("written", [obo, owl, graph, lambda: owl(f"[o:intersectionOf (:G_1 {HAS_BLADE})]")])
def test_every_syntax_gives_the_same_words(written):
    assert knife_in(written()) == DEFINED


@pytest.mark.parametrize(
    "written",
    [
        lambda: obo('has_part G:2 {cardinality="2"}'),
        lambda: obo("has_part G:99"),
        lambda: obo("RO:0099999 G:2"),
        lambda: owl("[o:onProperty :has_part; o:allValuesFrom :G_2]"),
        lambda: owl("[o:unionOf (:G_2 :G_4)]"),
        lambda: owl("_:loop"),
        lambda: graph(None),
    ],
)
def test_a_definition_that_cannot_be_shown_whole_is_not_called_one(written):
    described = knife_in(written())
    assert described.startswith("always: ")
    assert "RO:" not in described


def test_a_whole_is_named_once():
    assert knife_in(obo(), part_of=True) == "part of kit; logically defined as: tool and has part some blade"

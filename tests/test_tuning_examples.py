"""The examples that the pair classifier is tuned on."""

import random

import pytest

from alignprompt import Ontology
from alignprompt.errors import InputError
from alignprompt.ontology.entities import EntityRecord
from alignprompt.tuning.examples import Example, examples_of
from alignprompt.tuning.splitting import split
from training.relation_examples import is_on
from training.scoreboard import Scoreboard

RECORDS = {
    "x:organ": EntityRecord("organ"),
    "x:gland": EntityRecord("gland", parents=["x:organ"]),
    "x:liver": EntityRecord("liver", synonyms=[("exact", "hepar"), ("related", "offal")], parents=["x:gland"]),
    "x:spleen": EntityRecord("spleen", parents=["x:organ"]),
    "x:left": EntityRecord("left lung"),
    "x:right": EntityRecord("right lung"),
    "x:old": EntityRecord("sweetbread", parents=["x:gland"], deprecated=True),
    "x:twin": EntityRecord("Spleen", parents=["x:spleen"]),
}


def drawn(**options):
    return examples_of(Ontology.from_records(RECORDS, "organs"), 1_000, random.Random(0), **options)


def relations(examples):
    return {(first, second): relation for own in examples for first, second, relation in (own, own.reversed())}


@pytest.mark.parametrize(
    ("first", "second", "relation"),
    [
        ("liver", "hepar", "same"),
        ("liver", "gland", "narrower"),
        ("organ", "liver", "broader"),
        ("gland", "spleen", "different"),
        ("left lung", "right lung", "different"),
    ],
)
def test_an_ontology_gives_each_relation(first, second, relation):
    assert relations(drawn())[first, second] == relation


def test_loose_synonyms_and_deprecated_classes_are_left_out():
    assert not {name for pair in relations(drawn()) for name in pair} & {"offal", "sweetbread"}


def test_two_classes_of_one_name_teach_no_difference():
    assert {example.relation for example in drawn() if example.key == ("spleen", "spleen")} == {"same"}


def test_scoreboard_pairs_are_left_out_in_any_spelling_and_order():
    scoreboard = Scoreboard.of([(["Livers"], ["Hepar"]), (["toe 5"], ["little toe"])])
    found = relations(drawn(usable=lambda example: not is_on(scoreboard, example)))
    assert ("liver", "hepar") not in found
    assert ("liver", "gland") in found
    assert is_on(scoreboard, Example("little toe", "fifth toe", "same"))


def test_a_held_out_pair_is_not_tuned_on_in_another_order():
    examples = [Example(f"Bone {number}", "bone", "narrower") for number in range(50)]
    tuned_on, held_out = split(examples + [example.reversed() for example in examples], random.Random(0))
    assert (len(tuned_on), len(held_out)) == (90, 5)
    assert {example.key for example in tuned_on}.isdisjoint(example.key for example in held_out)


def test_too_few_examples_are_refused():
    with pytest.raises(InputError, match="only 1 pairs"):
        split([Example("liver", "hepar", "same")], random.Random(0))

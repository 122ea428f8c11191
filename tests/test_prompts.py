import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import DOID, NCIT, turtle, write

import alignprompt
from alignprompt.errors import InputError
from alignprompt.models import Reply
from alignprompt.ontology.entities import EntityRecord
from alignprompt.ontology.ontology import Ontology
from alignprompt.prompts import Example, PromptConfig, Prompter, parse_reply, read_verdict

OPENING = (
    "You are doing an ontology alignment task. I am going to ask you a question and you should answer 'yes' or "
    "'no', followed by your confidence in your answer as a score from 0 to 1, like this: 'yes:0.8'.\n"
)
PLAIN = "Question: Are 'Neuraminidase Deficiency' and 'glycoproteinosis' equivalent?\n"
KIND_OF = (
    "Question: Are 'Neuraminidase Deficiency' (a kind of Mucolipidosis) and 'glycoproteinosis' "
    "(a kind of lysosomal storage disease) equivalent?\n"
)
PAIR = "NCIT:C125596", "DOID:3343"
GARDEN = """format-version: 1.2
[Term]
id: G:1
name: thing
[Term]
id: G:2
name: tool
is_a: G:1
[Term]
id: G:3
name: spade
def: "A tool to dig with." []
synonym: "digger" EXACT []
synonym: "shovel" RELATED []
is_a: G:1
is_a: G:2
relationship: part_of G:5
[Term]
id: G:4
name: border spade
is_a: G:3
[Term]
id: G:5
name: kit
"""


def test_the_papers_prompts_word_for_word(cli):
    assert cli("prompt", NCIT, DOID, *PAIR).out == OPENING + PLAIN
    assert cli("prompt", NCIT, DOID, *PAIR, "--context", "kind_of").out == OPENING + KIND_OF


def test_the_papers_prompt_from_the_whole_ontologies(ncit_doid):
    assert alignprompt.prompt(*ncit_doid, *PAIR, context="kind_of") + "\n" == OPENING + KIND_OF


@pytest.mark.parametrize(
    ("factors", "described"),
    [
        ({"context": "subclass_of"}, "'spade' (a subclass of tool)"),
        ({"context": "kind_of", "parents": 2}, "'spade' (a kind of tool and thing)"),
        ({"context": "kind_of", "depth": 5}, "'spade' (a kind of tool, a kind of thing)"),
        ({"labels": 2, "delimiter": " or "}, "'spade' or 'digger'"),
        ({"labels": 2, "synonyms": 3}, "'spade', 'digger' (also called shovel)"),
        ({"part_of": True, "children": 2}, "'spade' (part of kit; including border spade)"),
        ({"definition": True}, "'spade' (defined as: A tool to dig with.)"),
    ],
)
def test_context_and_its_absence(factors, described):
    garden = write("garden.obo", GARDEN)
    text = alignprompt.prompt(garden, garden, "G:3", "G:5", base="short", **factors)
    assert text == f"Are {described} and 'kit' equivalent? yes or no"


@given(
    st.lists(
        st.sampled_from(["{{ 7*7 }}", "{% x %}", "$T", "$CTX_S", "$TEXT", "'", '"', "\\1", "\n", "a"]),
        min_size=1,
    )
)
def test_a_label_stays_text(pieces):
    label = "x" + "".join(pieces) + "x"
    ontology = Ontology.from_records({"a": EntityRecord(label, parents=["b"]), "b": EntityRecord(label)}, "odd")
    text = Prompter(ontology, ontology, PromptConfig(context="kind_of")).prompt(0, 1)
    shown = " ".join(label.split())
    assert text == f"{OPENING}Question: Are '{shown}' (a kind of {shown}) and '{shown}' equivalent?"


def test_examples_never_share_a_class_with_the_pair():
    source, target = (
        alignprompt.load(turtle(f"{side}.ttl", {f"c{n}": f"{side}{n}" for n in range(5)})) for side in "st"
    )
    pool = [Example(0, 1, True), Example(1, 0, False), Example(2, 2, True), Example(3, 4, False)]
    assert Prompter(source, target, PromptConfig(examples=2), pool).prompt(0, 0) == OPENING + (
        "Question: Are 's2' and 't2' equivalent?\nAnswer: yes\n"
        "Question: Are 's3' and 't4' equivalent?\nAnswer: no\n"
        "Question: Are 's0' and 't0' equivalent?"
    )
    with pytest.raises(InputError, match="only 2 labelled pairs"):
        Prompter(source, target, PromptConfig(examples=3), pool).prompt(0, 0)


def test_a_users_template_and_wordings(cli):
    write("own/base.jinja", "$S $CTX_S = $T, {{ equivalence }}?")
    write("own/words.toml", '[context]\nunder = "under $TEXT"\n[equivalence]\nalike = "alike"')
    write(
        "own/prompt.toml",
        'template = "base.jinja"\nwordings = "words.toml"\ncontext = "under"\nequivalence = "alike"',
    )
    out = cli("prompt", NCIT, DOID, *PAIR, "--prompt", "own/prompt.toml").out
    assert out == "'Neuraminidase Deficiency' (under Mucolipidosis) = 'glycoproteinosis', alike?\n"


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("$S {% if %} $T", "line 1"),
        ("$S {{ label }} $T", "'label' is undefined"),
        ("only $S", "lacks $T"),
        ("$S $T $CTX", "$CTX"),
    ],
)
def test_a_broken_template_is_explained(cli, template, cause):
    err = cli("prompt", NCIT, DOID, *PAIR, "--template", write("base.jinja", template), code=2).err
    assert "base.jinja" in err
    assert cause in err


def test_unknown_names_are_explained(cli):
    assert "Did you mean 'kind_of'" in cli("prompt", NCIT, DOID, *PAIR, "--context", "kindof", code=2).err
    assert "has no class DOID:0" in cli("prompt", NCIT, DOID, PAIR[0], "DOID:0", code=2).err


def test_the_collected_replies(data):
    for case in map(json.loads, (data / "replies.jsonl").read_text(encoding="utf-8").splitlines()):
        parsed = parse_reply(case["reply"])
        assert (parsed.answer, parsed.confidence) == (case["answer"], case["confidence"]), case["reply"]


@pytest.mark.parametrize(
    ("text", "answer", "confidence"),
    [
        ("No:0.9", "no", 0.9),
        ("**Yes**: 85%", "yes", 0.85),
        ("'yes:Very Confident'", "yes", 0.9),
        ("no: Not Confident", "no", 0.25),
        ("yes:0,7", "yes", 0.7),
        ("Yes (confidence: 8/10)", "yes", 0.8),
        ('```json\n{"answer": "no", "confidence": 0.6}\n```', "no", 0.6),
        ("<think>yes, perhaps</think>no:0.55", "no", 0.55),
        ("Yes, both are type 2 diabetes.", "yes", None),
        ("No, 2 genes differ.", "no", None),
        ("They are not equivalent.", "no", None),
        ("There is no doubt. Final answer: yes", "yes", None),
        ("I have no idea.", None, None),
        ("yes or no", None, None),
        ("Nodular goiter", None, None),
        ("I cannot tell whether they are equivalent.", None, None),
        ("", None, None),
    ],
)
def test_other_replies(text, answer, confidence):
    parsed = parse_reply(text)
    assert (parsed.answer, parsed.confidence) == (answer, confidence)


@given(st.floats(0, 1), st.floats(0, 1))
def test_every_yes_outranks_every_no(yes, no):
    scores = [read_verdict(Reply(text)).score for text in (f"yes:{yes:.3f}", "pass", f"no:{no:.3f}")]
    assert scores[0] > scores[1] > scores[2]


@given(st.text(st.sampled_from("yesno:0.19%/ ,\n-'*confidt")))
def test_any_text_parses_to_a_valid_confidence(text):
    parsed = parse_reply(text)
    assert parsed.confidence is None or (parsed.answer and 0 <= parsed.confidence <= 1)

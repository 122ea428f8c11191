"""Each kind of question, from its prompt to an alignment, an experiment and a baseline.

The hosted answers are scripted, and are no model's.
"""

import json
import re
from pathlib import Path

import pytest
from hosted_support import OPENAI, both
from samples import CLINIC, REGISTRY, experiment, turtle, write
from scripted_server import Fail, Say

import alignprompt
from alignprompt.errors import InputError
from alignprompt.matching.judge.controls import Question
from alignprompt.matching.problem import Problem
from alignprompt.models import Asker, ModelOptions, Reply, open_model
from alignprompt.models.cost import CapReachedError
from alignprompt.models.protocol import AnswerWord
from alignprompt.prompts import PromptConfig, questioner_for, read_relation
from alignprompt.prompts.inquiry import prompts_of
from alignprompt.workflows.model_judge import ModelJudge

TREES = ["oak", "elm", "ash", "yew", "fir", "lime", "pine"]
EVERY_KIND = '[grid]\nquestion = ["yes_no", "relation", "choice", "other_names"]\nboth_orders = [false, true]\n'


@pytest.fixture
def woods():
    """Two ontologies, in each of which a tree's number is its place in `TREES`."""
    classes = {f"c{number}": name for number, name in enumerate(TREES)}
    return tuple(alignprompt.load(turtle(f"{side}.ttl", classes)) for side in "st")


def judging(woods, model=OPENAI, options=None, **factors):
    model_judge = ModelJudge(model, PromptConfig(**factors), options or ModelOptions())
    [judge] = model_judge.judges(Problem(*woods)).values()
    return model_judge, judge


def picks(name):
    """Script a choice of the option with this name, or else of none."""

    def script(prompt, body):
        found = re.search(rf"\((\w)\) '{name}'", prompt) or re.search(r"\((\w)\) none", prompt)
        return Say(f"{found[1]}:0.9")

    return script


def answers_in_kind(prompt, body):
    if "What else" in prompt:
        return Say("osteonecrosis\nsomething else")
    return Say("A" if "Which option" in prompt else "narrower" if "narrower" in prompt else "yes")


@pytest.mark.parametrize(
    ("factors", "text"),
    [
        (
            ["--question", "relation"],
            "Is 'oak' the same as, narrower than, broader than or different from 'elm'? "
            "same, narrower, broader or different",
        ),
        (["--both-orders"], "Are 'oak' and 'elm' equivalent? yes or no\n\nAre 'elm' and 'oak' equivalent? yes or no"),
        (["--question", "other_names"], "What else is 'oak' called in English? Give up to 5 names, one a line."),
        (
            ["--question", "choice"],
            "Which option and 'oak' are equivalent?\n(A) 'elm'\n(B) none of them\nAnswer with a letter.",
        ),
    ],
)
def test_the_prompt_of_each_kind(woods, cli, factors, text):
    ids = woods[0].iris[0], woods[1].iris[1]
    assert cli("prompt", "s.ttl", "t.ttl", *ids, "--prompt", "short", *factors).out == text + "\n"


def test_a_choice_shows_the_rivals_and_an_example_that_is_a_letter(woods, cli):
    source, target = woods
    factors = "--question", "choice", "--reasoning", "--rival", target.iris[2]
    out = cli("prompt", "s.ttl", "t.ttl", source.iris[0], target.iris[1], *factors).out
    assert sorted(re.findall(r"(?m)^\([AB]\) '(\w+)'", out)) == ["ash", "elm"]
    assert "like this: 'A:0.8'" in out
    assert out.endswith("'Final answer:' and your answer.\n")


@pytest.mark.parametrize("question", ["relation", "choice", "other_names"])
def test_a_property_says_what_it_is_in_each_kind(question):
    prefixes = "@prefix : <http://e.org/> . @prefix o: <http://www.w3.org/2002/07/owl#> ."
    path = write("p.ttl", f"{prefixes} :Tree a o:Class . :shades a o:ObjectProperty .")
    text = alignprompt.prompt(path, path, "http://e.org/shades", "http://e.org/shades", question=question)
    assert "'shades' (a property)" in text


def test_what_does_not_suit_a_question_is_explained(woods):
    with pytest.raises(InputError, match="do not suit question = 'relation'"):
        PromptConfig(question="relation", examples=2)
    with pytest.raises(InputError, match=r"lacks \$OPTIONS"):
        questioner_for(*woods, PromptConfig(question="choice", template=write("own.jinja", "Which is $S?")))


def test_the_order_of_options_depends_on_content_alone_and_differs_between_entities(woods):
    questioner = questioner_for(*woods, PromptConfig(question="choice", choices=7))
    pairs = [Question(source, target) for source in range(7) for target in range(7)]
    prompts = set(prompts_of(questioner.inquiries(pairs)))
    assert prompts == set(prompts_of(questioner.inquiries(pairs[::-1])))
    assert len({re.search(r"\(A\) .*", prompt)[0] for prompt in prompts}) > 2


@both
@pytest.mark.parametrize(("both_orders", "requests"), [(False, 3), (True, 5)])
def test_a_choice_gives_a_verdict_for_each_pair(woods, server, model, both_orders, requests):
    server.script = picks("yew")
    model_judge, judge = judging(woods, model, question="choice", both_orders=both_orders)
    questions = [Question(0, 0), Question(1, 3), *(Question(0, target) for target in range(1, 7))]
    assert [verdict.outcome == "yes" for verdict in judge(questions)] == [own.target == 3 for own in questions]
    assert len(server.requests) == model_judge.spending.questions == requests
    assert model_judge.replies["input_tokens"].sum() >= model_judge.spending.input_tokens


def test_a_control_and_its_decoy_are_one_choice_apart_from_the_entitys_own(woods, server):
    server.script = picks("Quercus")
    model_judge, judge = judging(woods, question="choice")
    match, decoy = Question(0, 0, ("oak tree", "Quercus")), Question(0, 1, ("oak tree", "Ulmus"))
    assert [verdict.outcome for verdict in judge([match, Question(0, 2), decoy])] == ["yes", "no", "no"]
    assert sorted(prompt.count("\n(") for prompt in server.prompts) == [2, 3]
    assert model_judge.replies["cost"].sum() == pytest.approx(model_judge.spending.cost)


def test_the_second_order_is_read_the_other_way_round(woods, server):
    server.script = lambda prompt, body: Say("narrower" if "Is 'oak'" in prompt else "'elm' is broader than 'oak'.")
    model_judge, judge = judging(woods, question="relation", both_orders=True)
    [verdict] = judge([Question(0, 1)])
    assert (verdict.outcome, verdict.score, verdict.relation) == ("no", 0, "narrower")
    assert model_judge.replies.loc[0, ["relation", "input_tokens"]].tolist() == ["narrower", 200]


@pytest.mark.parametrize("factors", [{"question": "choice"}, {"question": "relation", "both_orders": True}])
def test_a_dry_run_bounds_the_questions(server, factors):
    server.script = answers_in_kind
    settings = {"model": OPENAI, "prompt": PromptConfig(**factors)}
    estimate = alignprompt.align(CLINIC, REGISTRY, dry_run=True, **settings).spending
    assert not server.requests
    alignprompt.align(CLINIC, REGISTRY, run_folder="run", **settings)
    assert 0 < len(server.requests) <= estimate.questions


def test_a_dry_run_of_an_experiment_counts_each_prompt_once_and_the_reasoning(server):
    server.script = answers_in_kind
    estimate = alignprompt.ablate(experiment(EVERY_KIND), dry_run=True).spending[0]
    result = alignprompt.ablate("experiment.toml", "run")
    assert estimate.questions == len(server.requests)
    assert result.cells["unanswered"].tolist() == [0] * 8
    assert result.replies["relation"].dropna().unique().tolist() == ["narrower", "different"]
    reasoned = alignprompt.ablate(experiment("[prompt]\nreasoning = true"), dry_run=True).spending[0]
    assert reasoned.output_tokens > 12 * 100


def test_a_baseline_guards_every_kind(server, cli, monkeypatch):
    server.script = answers_in_kind
    cli("check", experiment(EVERY_KIND), "--update")
    assert json.loads(Path("experiment.baseline.json").read_bytes())["format"] == 2
    assert "Passed: all 96 cases" in cli("check", "experiment.toml", "--replay").out
    monkeypatch.setenv("ALIGNPROMPT_CACHE", "empty")
    server.script = lambda prompt, body: Say(answers_in_kind(prompt, body).text.replace("narrower", "broader"))
    assert "the relation went from narrower to broader" in cli("check", "experiment.toml", code=1).out


def test_probabilities_survive_the_cache_and_a_baseline(cli):
    prompt = "Copy this word: different"
    asked, cached = (Asker(open_model("flan-t5-small")).ask([prompt])[0] for _ in range(2))
    assert asked == cached
    shares = read_relation(cached).relation_probabilities
    assert (max(shares, key=shares.get), sum(shares.values())) == ("different", pytest.approx(1))

    path = experiment('[prompt]\nquestion = "choice"\ninstruction = false\nconfidence = "none"', ["flan-t5-small"])
    cli("check", path, "--update")
    entries = json.loads(Path("experiment.baseline.json").read_bytes())["entries"]
    assert any(0 < entry["score"] < 1 and entry.get("answer_words") for entry in entries)
    cli("check", path, "--replay")


def test_a_model_of_ones_own_can_give_the_probability_of_each_relation(woods):
    shares = {"same": 0.2, "narrower": 0.1, "broader": 0.6, "different": 0.1}

    class Scripted:
        name, identity = "scripted", {}

        def answer(self, prompts):
            for place, _ in enumerate(prompts):
                yield place, Reply("broader", answer_words=(AnswerWord(0, "broader", shares),))

    [verdict] = judging(woods, Scripted(), question="relation")[1]([Question(0, 1)])
    assert (verdict.relation, verdict.relation_probabilities) == ("broader", pytest.approx(shares))


def test_a_local_model_gets_room_to_reason_unless_its_limit_is_given(woods):
    limits = [
        judging(woods, "flan-t5-small", ModelOptions(max_tokens=given), reasoning=True)[0].asker.model.identity
        for given in (None, 20)
    ]
    assert [identity["max_tokens"] for identity in limits] == [300, 20]


@both
def test_other_names_are_recorded_and_cached(woods, server, model):
    server.script = lambda prompt, body: Say("1. Eiche\n2. {{ 7*7 }} $T") if "'oak'" in prompt else Say("x", "refused")
    model_judge, _ = judging(woods, model)
    for _ in range(2):
        assert model_judge.namer("target", [0, 1], "ger") == [["Eiche", "{{ 7*7 }} $T"], []]
    assert len(server.requests) == model_judge.spending.cached == 2
    assert "called in German?" in server.prompts[0]
    assert model_judge.replies.loc[0, ["target", "outcome"]].tolist() == [woods[1].iris[0], "named"]
    model_judge.spending.require_no_failure()


def test_other_names_are_capped_and_their_failures_counted(woods, server):
    with pytest.raises(CapReachedError):
        judging(woods, options=ModelOptions(budget=0))[0].namer("source", [0], "en")
    server.script = lambda prompt, body: Fail(400)
    model_judge, _ = judging(woods)
    assert model_judge.namer("source", [0], "haw") == [[]]
    assert "the language that has the tag haw" in server.prompts[0]
    assert model_judge.spending.failed == 1


@pytest.mark.parametrize("model", ["none", "flan-t5-small", "flan-t5-base"])
def test_some_models_are_not_asked_for_names(model):
    assert ModelJudge(model, None, ModelOptions()).namer is None

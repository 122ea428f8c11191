"""Both adapters against llama.cpp. Its small model shows that the protocols work, not how well models align."""

import os

import pytest
from samples import CLINIC, REGISTRY, experiment

import alignprompt
from alignprompt.matching.problem import Problem
from alignprompt.models import Asker, ModelOptions, open_model
from alignprompt.prompts import read_relation, read_verdict
from alignprompt.settings.base import Overrides
from alignprompt.settings.prompts import QUESTIONS
from alignprompt.workflows.experiments.cells import Examiner, planned_cells, reply_table
from alignprompt.workflows.experiments.pairs import Cases
from alignprompt.workflows.experiments.settings import read_plan
from alignprompt.workflows.model_judge import ModelJudge
from alignprompt.workflows.preparation import Preparation

URL = os.environ.get("LLAMA_URL")
pytestmark = pytest.mark.skipif(not URL, reason="needs a real server; scripts/test_with_llama.py starts one")
both = pytest.mark.parametrize("model", ["openai:smollm2", "anthropic:smollm2"])


@pytest.fixture(autouse=True)
def pointed_at_the_server(isolated, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{URL}/v1")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", URL)


@both
def test_a_reply_that_runs_out_of_tokens_is_cut_off(model):
    [reply] = Asker(open_model(model, ModelOptions(max_tokens=2))).ask(["Tell a long story about a garden."])
    assert (read_verdict(reply).outcome, reply.output_tokens, reply.cost) == ("cut_off", 2, None)


def test_log_probabilities_agree_with_transformers():
    prompt = "Is a dog an animal? Answer yes or no."
    [served], [local] = (
        Asker(open_model(name, options)).ask([prompt])
        for name, options in {
            "openai:smollm2": ModelOptions(max_tokens=4, temperature=0),
            "hf:HuggingFaceTB/SmolLM2-135M-Instruct": ModelOptions(max_tokens=4),
        }.items()
    )
    assert served.text == local.text
    assert served.yes_probability == pytest.approx(local.yes_probability, abs=0.03)


@both
def test_an_ablation_runs_and_replays(model):
    first, second = (alignprompt.ablate(experiment(models=[model]), max_tokens=24) for _ in range(2))
    assert first.cells.loc[0, "failed"] == 0
    assert first.replies["reply"].all()
    assert first.cells.loc[0, "input_tokens"] > 12 * 50
    assert second.spending[0].cached == 12


@both
def test_batch_mode_says_that_the_server_has_none(model, cli):
    assert "no Batch API" in cli("ablate", experiment(models=[model]), "--batch", "--max-tokens", 4, code=1).err


@both
@pytest.mark.parametrize("question", QUESTIONS)
def test_every_kind_of_question_runs_in_both_orders_and_with_reasoning(model, question):
    factors = f'[prompt]\nquestion = "{question}"\nboth_orders = true\n[grid]\nreasoning = [false, true]'
    plan = read_plan(experiment(f"sample = 3\n{factors}", [model]), Overrides(ModelOptions, {"max_tokens": 40}))
    # `ablate` stops if no reply can be read, which so small a model may bring about. That is no fault of an adapter.
    cells = Examiner(plan).answer(planned_cells(plan, Cases.of(plan.experiment, Preparation())))
    replies = reply_table(cells, 3)
    assert set(replies["outcome"]) <= {"yes", "no", "malformed", "cut_off"}
    assert len(replies) == 6
    assert replies[["reply", "second_reply"]].all(axis=None)


@both
def test_other_names_come_back(model):
    judge = ModelJudge(model, None, ModelOptions(max_tokens=40))
    judge.judges(Problem(alignprompt.load(CLINIC), alignprompt.load(REGISTRY)))
    assert len(judge.namer("source", range(3), "fr")) == 3
    assert judge.replies["reply"].all()
    assert judge.spending.failed == 0


@pytest.mark.parametrize("word", ["different", "no"])
def test_the_probability_of_a_late_answer_agrees_with_transformers(word):
    prompt = f"Repeat this sentence exactly: The final answer is {word}."
    [served], [local] = (
        Asker(open_model(name, options)).ask([prompt])
        for name, options in {
            "openai:smollm2": ModelOptions(max_tokens=16, temperature=0),
            "hf:HuggingFaceTB/SmolLM2-135M-Instruct": ModelOptions(max_tokens=16),
        }.items()
    )
    read = read_verdict if word == "no" else read_relation
    assert served.answer_words[0].start == local.answer_words[0].start > 0
    assert read(served).probability == pytest.approx(read(local).probability, abs=0.03)
    assert read(served).probability is not None

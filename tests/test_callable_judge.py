"""`judge=`: any function in place of a model."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import alignprompt
from alignprompt.errors import InputError
from alignprompt.mappings import pairs_of
from alignprompt.storage.locations import DATASETS

SIDES = DATASETS / "demo/clinic.ttl", DATASETS / "demo/registry.obo"
REFERENCE = DATASETS / "demo/reference.tsv"


class Oracle:
    """A simulated judge: it reads the reference."""

    def __init__(self):
        self.truth, self.questions = pairs_of(alignprompt.read_mappings(REFERENCE)), []

    def __call__(self, questions):
        self.questions += questions
        return np.array([(question.source, question.target) in self.truth for question in questions])


def align(**options):
    return alignprompt.align(*SIDES, encoder="none", **options)


def test_a_function_is_asked_about_iris_and_labels_and_improves_the_alignment():
    oracle, (source, target) = Oracle(), map(alignprompt.load, SIDES)
    # At the usual threshold, the demo leaves a judge next to nothing to gain.
    result, plain = align(judge=oracle, threshold=0.9, run_folder="run"), align(model="none", threshold=0.9)
    assert alignprompt.evaluate(result, REFERENCE).f1 > alignprompt.evaluate(plain, REFERENCE).f1
    last = oracle.questions[-1]
    assert last.source_label == source.names[source.index[last.source]]
    assert last.target_label == target.names[target.index[last.target]]
    assert result.mappings["evidence"].str.contains("Oracle: yes").any()
    replies = [json.loads(line) for line in Path("run/replies.jsonl").read_text(encoding="utf-8").splitlines()]
    assert len(replies) == len(oracle.questions) == result.spending.questions
    assert result.judge.controls + result.judge.unsure == len(replies)


@pytest.mark.parametrize("answer", [None, float("nan"), 0.5])
def test_no_opinion_changes_nothing(answer):
    judged = align(judge=lambda questions: (answer for _ in questions)).mappings
    assert judged["confidence"].tolist() == align(model="none").mappings["confidence"].tolist()


@pytest.mark.parametrize("max_questions", [None, 0, 30])
def test_a_dry_run_asks_nothing_and_gives_an_upper_bound(max_questions):
    oracle = Oracle()
    estimate = align(judge=oracle, max_questions=max_questions, dry_run=True).spending
    assert not oracle.questions
    align(judge=oracle, max_questions=max_questions)
    assert len(oracle.questions) <= estimate.questions <= (2_000 if max_questions is None else max_questions)


def test_rank_takes_a_judge_and_asks_only_about_the_lists():
    oracle = Oracle()
    targets = tuple(target for _, target in sorted(oracle.truth))
    lists = [(source, target, targets) for source, target in sorted(oracle.truth)[:3]]
    pd.DataFrame(lists, columns=["SrcEntity", "TgtEntity", "TgtCandidates"]).to_csv("lists.tsv", sep="\t", index=False)
    ranking = alignprompt.rank(*SIDES, "lists.tsv", judge=oracle, encoder="none")
    asked = {question.source for question in oracle.questions[ranking.judge.controls :]}
    assert asked == {source for source, *_ in lists}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"judge": "flan-t5-base"}, "judge must be a function"),
        ({"judge": lambda questions: None}, "an answer for each question"),
        ({"judge": lambda questions: [1.0]}, "gave 1 answers to"),
        ({"judge": lambda questions: [80] * len(questions)}, "from 0 to 1, or None, not 80"),
        ({"judge": lambda questions: ["yes"] * len(questions)}, "from 0 to 1, or None, not 'yes'"),
        ({"judge": len, "prompt": "rich"}, "takes the place of the model"),
        ({"judge": len, "model": "flan-t5-large"}, "takes the place of the model"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(InputError, match=message):
        align(**options)

"""`ablate` from end to end. The demo is aligned without an encoder, which keeps these quick."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import CLINIC, REFERENCE, REGISTRY, experiment, turtle, write

import alignprompt
from alignprompt.errors import InputError, UnfinishedRunError
from alignprompt.matching.matcher import Matcher
from alignprompt.models import Reply
from alignprompt.ontology import loading

DEMO = {"source": CLINIC, "target": REGISTRY, "reference": REFERENCE}
HOSTED = "openai:gpt-6-luna"
HEAD = 'tasks = [{source = "clinic.ttl", target = "registry.obo", reference = "reference.tsv"}]\n'
NO_ENCODER = '[matcher]\nencoder = "none"\n'


class Saying:
    def __init__(self, word, name=None):
        self.name, self.identity, self.prompts = name or f"always-{word}", {"word": word}, []

    def answer(self, prompts):
        self.prompts += prompts
        for place, _ in enumerate(prompts):
            yield place, Reply(self.identity["word"], input_tokens=10, output_tokens=1)


def ablate(run_folder=None, *, tasks=(DEMO,), models="none", **settings):
    return alignprompt.ablate({"tasks": tasks, "models": models, "matcher": {"encoder": "none"}} | settings, run_folder)


def demo_file(text):
    for file in DEMO.values():
        shutil.copy(file, ".")
    return write("experiment.toml", HEAD + text)


@pytest.fixture
def trees():
    """A task in a folder. Of its three matches, names give away two."""
    turtle("trees/source.ttl", {"a": "oak", "b": "birch", "c": "rowan"})
    turtle("trees/target.ttl", {"a": "oak", "b": "birch", "c": "mountain ash"})
    rows = "".join(f"http://example.org/source#{own}\thttp://example.org/target#{own}\t1\n" for own in "abc")
    write("trees/reference.tsv", "SrcEntity\tTgtEntity\tScore\n" + rows)
    return "trees"


def test_each_cell_scores_what_align_and_evaluate_give():
    model = Saying("yes")
    result = ablate(models=["none", model], grid={"threshold": [0.05, 0.999], "context": "kind_of"})
    assert result.cells["name"].tolist() == [
        "none, threshold=0.05",
        "none, threshold=0.999",
        "always-yes, threshold=0.05, context=kind_of",
        "always-yes, threshold=0.999, context=kind_of",
    ]
    assert result.cells["f1"].nunique() > 1
    for cell in result.cells.itertuples():
        options = {"model": "none" if cell.model == "none" else model, "threshold": cell.threshold, "encoder": "none"}
        aligned = alignprompt.align(CLINIC, REGISTRY, prompt=alignprompt.PromptConfig(context="kind_of"), **options)
        scores = alignprompt.evaluate(aligned, REFERENCE, source=CLINIC, target=REGISTRY)
        assert (cell.tp, cell.fp, cell.fn) == (scores.tp, scores.fp, scores.fn)
        assert (cell.precision, cell.recall, cell.f1) == pytest.approx((scores.precision, scores.recall, scores.f1))
        findings = result.mappings.loc[result.mappings["cell"] == cell.cell, "finding"].tolist()
        assert (findings.count("right"), findings.count("wrong")) == (scores.tp, scores.fp)


def test_the_mean_counts_each_task_the_same_and_sums_their_questions(trees):
    result = ablate(tasks=[DEMO, trees], models=["none", Saying("no")], baseline={"model": "always-no"})
    assert result.tasks == ["clinic-registry", "trees"]
    by_cell = result.task_cells.groupby("cell")
    assert result.cells["f1"].tolist() == pytest.approx(by_cell["f1"].mean().tolist())
    assert result.cells["questions"].tolist() == by_cell["questions"].sum().tolist()
    assert result.comparisons["f1_difference"].tolist() == pytest.approx([-np.diff(result.cells["f1"])[0]])
    assert result.task_comparisons[["task", "cell"]].to_numpy().tolist() == [["clinic-registry", 0], ["trees", 0]]


def test_training_pairs_count_for_nothing(trees):
    write("known.tsv", "SrcEntity\tTgtEntity\tScore\nhttp://example.org/source#c\thttp://example.org/target#c\t1\n")
    result = ablate(tasks=[trees, {"task": trees, "train": "known.tsv", "name": "trained"}])
    assert (result.task_cells["tp"] + result.task_cells["fn"]).tolist() == [3, 2]


def test_each_file_is_read_once_and_each_matcher_setting_scored_once(trees, monkeypatch):
    read, scored, real_read, real_of = [], [], loading._read, Matcher.of
    monkeypatch.setattr(loading, "_read", lambda *given: read.append(given) or real_read(*given))
    monkeypatch.setattr(Matcher, "of", lambda *given: scored.append(given) or real_of(*given))
    grid = {"many_to_many": [False, True], "max_questions": [0, 50], "prompt": ["rich", "auto"]}
    tasks = [trees, {"task": trees, "name": "again"}]
    result = ablate(
        tasks=tasks, models=["none", Saying("yes")], grid=grid, matcher={"encoder": "none", "language": "de"}
    )
    assert len(result.cells) == 2 + 8
    assert (len(read), len(scored)) == (2, 2 * 2)


def test_cells_that_share_their_scoring_keep_their_own_limit_on_questions():
    model = Saying("yes")
    cells = ablate(models=model, grid={"max_questions": [0, 40]}).cells
    assert 0 < len(model.prompts) <= 40
    assert cells["questions"].tolist() == [0, len(model.prompts)]
    assert cells["input_tokens"].tolist() == [0, 10 * len(model.prompts)]


def test_objects_are_levels_and_a_manifest_has_only_their_names(trees):
    class Finding:
        def retrieve(self, source, target):
            return [(source.iris[2], target.iris[2])]

    first, second = Finding(), Finding()
    result = ablate("run", tasks=trees, grid={"retriever": [None, first, second]}, baseline={"retriever": second})
    assert result.cells["retriever"].tolist() == ["default", "Finding", "Finding 2"]
    assert result.baseline == 2
    cells = json.loads(Path("run/run.json").read_text())["settings"]["cells"]
    assert [cell["matcher"]["retriever"] for cell in cells] == [None, "Finding", "Finding"]


def test_factors_change_a_named_prompt(trees):
    write("study/mine.toml", 'equivalence = "synonyms"\nconfidence = "none"\n')
    for file in DEMO.values():
        shutil.copy(file, "study")
    text = HEAD + NO_ENCODER + '[grid]\nprompt = "mine.toml"\nconfidence = ["categorical"]\n'
    model = Saying("yes")
    alignprompt.ablate(write("study/experiment.toml", text), "run", models=model)
    assert model.prompts
    assert all("synonyms" in prompt and "Very Confident" in prompt for prompt in model.prompts)
    assert any(name.endswith("mine.toml") for name in json.loads(Path("run/run.json").read_text())["inputs"])


def test_a_dry_run_sends_nothing_and_a_second_run_costs_nothing_but_reports_the_same(server, cli):
    file = demo_file(
        f'models = ["none", "{HOSTED}"]\n{NO_ENCODER}[grid]\ncontext = ["none", "kind_of"]\nmax_questions = 20\n'
    )
    assert "Nothing was sent" in cli("ablate", file, "--dry-run", "-o", "run").out
    assert not (server.requests or Path("run").exists())
    (estimate,) = alignprompt.ablate(file, dry_run=True).spending

    first = alignprompt.ablate(file, "run")
    sent = len(server.requests)
    assert 0 < sent <= first.cells["questions"].sum() <= estimate.questions
    assert first.cells["cost"][0] == 0 < first.spending[0].cost <= first.cells["cost"].sum() + 1e-12

    assert "The best cell is" in cli("ablate", file, "-o", "run").out
    assert len(server.requests) == sent
    assert pd.read_csv("run/cells.tsv", sep="\t")["cost"].tolist() == pytest.approx(first.cells["cost"].tolist())
    assert "F1 against cost" in Path("run/report.html").read_text()
    assert set(pd.read_json("run/replies.jsonl", lines=True)["cell"]) == {1, 2}


def test_one_cap_holds_for_all_cells_and_models(server, monkeypatch):
    # Each reply costs about its worst case, so the cap stops the run only when the money is spent.
    options = {"input_price": 0, "output_price": 1000, "max_tokens": 10}
    settings = {"models": [HOSTED, "openai:other"], "grid": {"max_questions": 30}}
    each = ablate(options=options | {"budget": 100}, **settings).spending[0]
    monkeypatch.setenv("ALIGNPROMPT_CACHE", "another-cache")
    server.requests.clear()
    with pytest.raises(UnfinishedRunError, match="spending cap"):
        ablate(options=options | {"budget": 1.5 * each.cost}, **settings)
    assert each.questions < len(server.requests) < 2 * each.questions


def test_a_run_without_one_readable_reply_is_written_and_then_fails():
    with pytest.raises(UnfinishedRunError, match="no reply could be read"):
        ablate("run", models=Saying("Hm."))
    assert "got no usable answer" in Path("run/report.html").read_text()


def test_a_fault_in_the_last_task_or_prompt_shows_before_any_question():
    model = Saying("yes")
    with pytest.raises(InputError, match=r"absent\.tsv"):
        ablate(tasks=[DEMO, DEMO | {"reference": "absent.tsv", "name": "second"}], models=model)
    with pytest.raises(InputError, match="kindof"):
        ablate(models=model, grid={"context": ["none", "kindof"]})
    assert not model.prompts


def test_a_run_replaces_neither_its_input_nor_a_foreign_file():
    ablate("run")
    with pytest.raises(InputError, match="is also an input"):
        ablate("run", tasks=DEMO | {"reference": "run/mappings.tsv"})
    write("mine/cells.tsv", "mine")
    with pytest.raises(InputError, match="choose another folder"):
        ablate("mine")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"tasks": []}, "tasks is empty"),
        ({"tasks": ["nowhere"]}, "task 1: nowhere: is no task's name or folder"),
        ({"tasks": [{"source": CLINIC}]}, "task 1: has no target and no reference"),
        ({"tasks": [DEMO | {"target": 3}]}, "target must be a path"),
        ({"tasks": [DEMO, DEMO]}, "task 2: an earlier task is named 'clinic-registry'"),
        ({"models": []}, "models is empty"),
        ({"models": [Saying("yes", "twin"), Saying("no", "twin")]}, "two different ones are named 'twin'"),
        ({"threshold": 0.5}, r"threshold belongs under \[matcher\] or \[grid\]"),
        ({"prompt": "rich"}, r"a prompt's name belongs under \[grid\]"),
        ({"grid": {"treshold": [0.5]}}, "Did you mean 'threshold'"),
        ({"grid": {"threshold": [0.5, 2]}}, "threshold must be above 0 and at most 1"),
        ({"grid": {"encoder": ["auto"]}}, "encoder is set in more than one"),
        ({"grid": {"prompt": "auto", "depth": 2}}, "stands for several"),
        ({"options": {"base_url": "http://127.0.0.1:1"}}, "unknown key 'base_url'"),
        ({"baseline": {"model": "other"}}, "no cell has"),
    ],
)
def test_a_bad_experiment_is_told_what_is_wrong(settings, message):
    with pytest.raises(InputError, match=message):
        ablate(**settings)


def test_check_says_that_it_needs_pairs():
    with pytest.raises(InputError, match="needs an experiment on labelled pairs"):
        alignprompt.check(demo_file(""))


def test_an_experiment_on_pairs_takes_model_objects():
    result = alignprompt.ablate(experiment(), "run", models=[Saying("yes"), Saying("no")])
    assert result.cells[["model", "tp", "fp"]].to_numpy().tolist() == [["always-yes", 6, 6], ["always-no", 0, 0]]
    assert json.loads(Path("run/run.json").read_text())["settings"]["models"] == ["always-yes", "always-no"]


def test_the_bundled_experiment_runs():
    result = alignprompt.ablate("demo", models=["none", Saying("yes")])
    assert result.factors == ["model", "encoder", "context"]
    assert len(result.cells) == 2 + 4


def test_the_report_plots_each_cell_and_keeps_names_as_text(page, trees):
    name = "<img src=x onerror=alert(1)>"
    tasks = [DEMO | {"name": name}, trees]
    result = ablate("run", tasks=tasks, models=["none", Saying("yes", name)], grid={"threshold": [0.5, 1.0]})
    page.goto(Path("run/report.html").resolve().as_uri())
    assert page.inner_text("figure h2") == "Mean F1 against questions"
    assert page.inner_text("figcaption").startswith(result.findings[0])
    assert name in page.inner_text("table")
    assert page.locator("img").count() == 0
    frame = page.locator("figure svg").bounding_box()
    best, worse = (page.locator(f".{mark} circle").first.bounding_box() for mark in ("best", "worse"))
    assert frame["y"] < best["y"] < worse["y"] < frame["y"] + frame["height"]
    assert page.locator("circle").count() == 4

"""Intervals and findings for whole alignments."""

import numpy as np
import pandas as pd
import pytest

from alignprompt.evaluation.alignment import Scores
from alignprompt.evaluation.task_findings import best_cell, expense_column, standings, task_findings
from alignprompt.evaluation.whole_tasks import Resampled
from alignprompt.reports.cost_plot import CostPlot

SOURCES = 300


def pairs(numbers, target="t"):
    return {(f"s{number}", f"{target}{number}") for number in numbers}


REFERENCE = pairs(range(200))


def resampled(*alignments, reference=REFERENCE, seed=0):
    return Resampled.of(alignments, reference, SOURCES, np.random.default_rng(seed))


def test_the_interval_is_that_of_a_plain_bootstrap_of_source_entities():
    alignment = pairs(range(150)) | pairs(range(130, 230), "wrong")
    rng, drawn = np.random.default_rng(1), []
    own = [[{pair for pair in side if pair[0] == f"s{n}"} for side in (alignment, REFERENCE)] for n in range(SOURCES)]
    counts = np.array([[len(mapped & wanted), len(mapped) + len(wanted)] for mapped, wanted in own])
    for _ in range(2_000):
        right, both = counts[rng.integers(SOURCES, size=SOURCES)].sum(axis=0)
        drawn.append(2 * right / both)
    found = resampled(alignment).estimates().iloc[0]
    assert found["f1"] == pytest.approx(Scores.of(alignment, REFERENCE).f1)
    assert [found["f1_low"], found["f1_high"]] == pytest.approx(np.percentile(drawn, [2.5, 97.5]), abs=0.006)


def test_pairing_shows_a_small_steady_gain_that_overlapping_intervals_hide():
    samples = resampled(pairs(range(100)), pairs(range(110)), pairs(range(100)))
    cells, differences = samples.estimates(), samples.against(0)
    assert cells["f1_low"][1] < cells["f1"][0]
    assert differences["f1_low"][1] > 0
    assert differences.loc[2, ["f1_low", "f1_difference", "f1_high"]].tolist() == [0, 0, 0]


def test_the_mean_of_two_like_tasks_is_surer_than_either():
    tasks = [resampled(pairs(range(100)), seed=seed) for seed in (0, 1)]
    one, mean = (samples.estimates().iloc[0] for samples in (tasks[0], Resampled.mean(tasks)))
    assert (mean["f1_high"] - mean["f1_low"]) / (one["f1_high"] - one["f1_low"]) == pytest.approx(0.5**0.5, abs=0.06)


def test_the_more_cells_there_are_the_more_it_takes_to_be_worse_than_the_best():
    best, second = pairs(range(105)), pairs(range(100))
    assert resampled(best, second).worse_than(0).tolist() == [False, True]
    assert resampled(best, second, *[set()] * 20).worse_than(0).tolist() == [False, False] + [True] * 20


def test_an_empty_alignment_scores_nothing():
    assert resampled(set()).estimates().iloc[0].tolist() == [0] * 9


def table(found, costs):
    samples = resampled(*(pairs(range(count)) for count in found.values()))
    cells = samples.estimates().assign(name=list(found), cost=costs, questions=7, unanswered=0, cell=range(len(found)))
    best = best_cell(cells)
    comparisons = samples.against(0).assign(name=list(found)).drop(index=0)
    return cells.assign(standing=standings(samples, best)), comparisons


def test_the_findings_start_with_the_best_cell_and_those_like_it():
    cells, comparisons = table({"none": 100, "small": 179, "large": 180, "huge": 180}, [0, 0.1, 2, 9])
    first, cheapest, baseline = task_findings(cells, comparisons, 0, tasks=1)
    assert first.startswith("The best cell is [large], with an F1 of 0.947")
    assert first.endswith("It cannot be told from [huge], [small].")
    assert cheapest.endswith("is [small]: $0.1000 against $2.0000.")
    assert baseline.startswith("The baseline is [none]. Higher F1: [large] +0.281")


@pytest.mark.parametrize(("costs", "column"), [([0, 0.1], "cost"), ([0, 0], "questions"), ([0.1, None], "questions")])
def test_cost_is_compared_only_where_it_is_known_and_not_all_free(costs, column):
    assert expense_column(pd.DataFrame({"cost": costs})) == column


@pytest.mark.parametrize("found", [{"a": 0, "b": 0}, {"a": 200, "b": 200}, {"a": 10, "b": 190}])
def test_the_plots_axes_hold_every_interval(found):
    cells, _ = table(found, [0.0003, 0.0003])
    plot = CostPlot.of(cells)
    assert 0 <= plot.y.ticks[0] <= cells["f1_low"].min() <= cells["f1_high"].max() <= plot.y.ticks[-1] <= 1
    assert len({plot.x.text(tick) for tick in plot.x.ticks}) == len(plot.x.ticks)
    assert len(plot.labels) == len(set(found.values()))

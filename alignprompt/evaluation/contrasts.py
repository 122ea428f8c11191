"""Paired comparisons between cells, and each factor's effect."""

import math
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import bdtr

from alignprompt.evaluation.answers import Answers, ratio
from alignprompt.evaluation.measures import LIMITS, Z
from alignprompt.evaluation.resampling import resampled
from alignprompt.ontology.hierarchy import Flags, Floats

LEVEL = 0.05

_SHUFFLES = 20_000
_DIFFERENCES = [f"{name}_{part}" for name in ("f1", "auc") for part in ("difference", "low", "high")]
_TESTS = ("f1", "accuracy", "auc")


class Contrasts:
    """Weighted sums of the cells' F1 and AUC. All cells answer the same pairs, so every test is paired."""

    def __init__(self, answers: Answers, seed: int) -> None:
        self._answers, self._seed = answers, seed

    def against(self, baseline: int) -> pd.DataFrame:
        """Compare each other cell with the baseline. Each kind of p-value is corrected by Holm's method."""
        cells, rows = np.eye(self._answers.yes.shape[1]), []
        right = np.where(self._answers.truth[:, None], self._answers.yes, 1 - self._answers.yes)
        for cell in np.delete(np.arange(len(cells)), baseline).tolist():
            gain = right[:, cell] - right[:, baseline]
            better, worse = int((gain > 1e-9).sum()), int((gain < -1e-9).sum())
            rows.append(
                {"cell": cell, "better": better, "worse": worse, "accuracy_p": sign_test(better, worse)}
                | {"f1_p": self._shuffle_test(cell, baseline)}
                | self._contrast(cells[cell] - cells[baseline])
            )
        table = pd.DataFrame(rows, columns=["cell", *_DIFFERENCES, "better", "worse", *(f"{n}_p" for n in _TESTS)])
        return table.assign(**{f"{name}_p_holm": holm(table[f"{name}_p"].to_numpy(float)) for name in _TESTS})

    def effects(self, design: pd.DataFrame, baseline: int) -> pd.DataFrame:
        """Compare each factor's levels with the baseline's, over the cells that differ in that factor alone."""
        rows, levels = [], design.astype(str).fillna("")
        for factor in levels:
            rest = [tuple(row) for row in levels.drop(columns=factor).to_numpy()]
            cell_of = {key: cell for cell, key in enumerate(zip(levels[factor], rest, strict=True))}
            usual = levels[factor].iloc[baseline]
            for level in levels[factor].unique():
                twins = [
                    (cell, cell_of[usual, others])
                    for (own, others), cell in cell_of.items()
                    if own == level != usual and (usual, others) in cell_of
                ]
                if twins:
                    weights = np.zeros(len(design))
                    weights[np.array(twins)] = np.array([1, -1]) / len(twins)
                    named = {"factor": factor, "level": level, "against": usual, "cells": len(twins)}
                    rows.append(named | self._contrast(weights))
        return pd.DataFrame(rows, columns=["factor", "level", "against", "cells", *_DIFFERENCES])

    def _contrast(self, weights: Floats) -> dict[str, float]:
        truth, placements = self._answers.truth, self._answers.placements @ weights
        f1 = float(_f1(np.ones((1, len(truth))), truth, self._answers.yes)[0] @ weights)
        auc, error = np.nan, np.nan
        if min(truth.sum(), (~truth).sum()) > 1:
            auc = placements[truth].mean()
            error = math.sqrt(sum(placements[kind].var(ddof=1) / kind.sum() for kind in (truth, ~truth)))
        values = (
            f1,
            *np.percentile(self._resampled_f1 @ weights, LIMITS),
            auc,
            auc - Z * error,
            auc + Z * error,
        )
        # With no spread at all, the normal approximation says nothing.
        p = math.erfc(abs(auc) / error / math.sqrt(2)) if error > 1e-12 else 1.0 if abs(auc) < 1e-12 else np.nan
        return dict(zip(_DIFFERENCES, values, strict=True)) | {"auc_p": p}

    @cached_property
    def _resampled_f1(self) -> Floats:
        """Every cell's F1 on each bootstrap sample."""
        pairs = np.column_stack([self._answers.truth, self._answers.yes])
        rng = np.random.default_rng(self._seed)
        return resampled(pairs, lambda weights, kinds: _f1(weights, kinds[:, 0], kinds[:, 1:]), rng)

    def _shuffle_test(self, cell: int, baseline: int) -> float:
        """Swap the two cells' answers pair by pair at random, and see how often F1 differs as much."""
        truth, yes = self._answers.truth, self._answers.yes[:, [cell, baseline]]
        totals = np.array([truth @ yes, yes.sum(axis=0)])
        gap = yes[:, 0] - yes[:, 1]
        moves, counts = np.unique(np.column_stack([gap * truth, gap]), axis=0, return_counts=True)
        swapped = np.random.default_rng(self._seed).binomial(counts, 0.5, (_SHUFFLES, len(counts))) @ moves
        shift = np.vstack([[0, 0], swapped])
        ours, theirs = totals[:, 0] - shift, totals[:, 1] + shift
        gaps = np.abs(np.subtract(*(ratio(2 * side[:, 0], side[:, 1] + truth.sum()) for side in (ours, theirs))))
        return float((gaps >= gaps[0] - 1e-12).mean())


def _f1(weights: Floats, truth: Flags | Floats, yes: Floats) -> Floats:
    return ratio(2 * (weights * truth) @ yes, weights @ yes + (weights @ truth)[:, None])


def sign_test(better: int, worse: int) -> float:
    """Return the two-sided p-value of an even split. With one repeat, this is McNemar's exact test."""
    return min(2 * float(bdtr(min(better, worse), better + worse, 0.5)), 1.0)


def holm(p_values: Floats) -> Floats:
    """Correct p-values for their number."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return corrected

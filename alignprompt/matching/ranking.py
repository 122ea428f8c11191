"""Scores that put a whole list of candidates in order, the hopeless ones too."""

import numpy as np

from alignprompt.matching.candidates import PLAUSIBLE
from alignprompt.matching.matcher import Decision
from alignprompt.matching.stages import names
from alignprompt.matching.stages.meaning import Embedded
from alignprompt.ontology.arrays import rank_in_group
from alignprompt.ontology.hierarchy import Floats

_EMBEDDED_A_SOURCE = 10
"""A true target is seldom further down than this by spelling, and embedding takes time."""
_SPELLING_SHARE = 1e-3
"""Spelling only breaks ties, and orders the pairs that are not embedded."""


def ranking_scores(decision: Decision) -> Floats:
    """Return the confidence of each plausible pair. The others follow: by meaning, then by spelling.

    The scorer is fitted to tell matches from the rest, and gives many of the rest one and the same score.
    """
    context, candidates = decision.context, decision.candidates
    hopeless = decision.confidence < PLAUSIBLE
    spelling = (candidates[names.words] + candidates[names.trigrams]).astype(float) / 2
    listed = np.flatnonzero(hopeless & candidates.pairs.among(context.problem.wanted))
    embedded = listed[rank_in_group(candidates.pairs.source[listed], spelling[listed]) < _EMBEDDED_A_SOURCE]

    likeness = _SPELLING_SHARE * spelling
    if context.meanings is not None:
        likeness[embedded] += (1 - _SPELLING_SHARE) * Embedded(context, candidates, embedded).likeness.clip(0, 1)
    return np.where(hopeless, PLAUSIBLE * likeness * ~candidates.rejected, decision.confidence)

"""How much a pair looks like a match. The scorer has counted the looks, so a judge earns no trust by following them.

Looks are a table with a row a question, and three columns:

- spelling: how alike the letters are of the two names that the judge is shown;
- meaning: how near the encoder puts those names;
- appeal: the most log odds that the pair had after any stage, so before a contradiction or a rival took them away.

Each is 0 for a typical unsure pair, and its unit is about the spread among such pairs.
"""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process, utils

from alignprompt.matching.candidates import Candidates
from alignprompt.matching.context import Context
from alignprompt.matching.judge.controls import TYPICAL_SIMILARITY, Question
from alignprompt.matching.meanings import cosines
from alignprompt.matching.names.words import as_plain_words
from alignprompt.matching.numbering import CandidateNumbers
from alignprompt.ontology.hierarchy import Floats

Looks = Floats

LOOK_COUNT = 3
_TYPICAL_COSINE = 0.8
_CENTRES = np.array([TYPICAL_SIMILARITY, _TYPICAL_COSINE, 0.0])
_UNITS = np.array([0.15, 0.1, 2.0])


def looks_of_candidates(context: Context, candidates: Candidates, rows: CandidateNumbers) -> Looks:
    """Look at some candidates, under their labels."""
    questions = [Question(*pair) for pair in candidates.pairs[rows].tolist()]
    return _looks(context, questions, appeal_of(candidates)[rows])


def looks_of_controls(context: Context, controls: Sequence[Question]) -> Looks:
    """Controls are chosen to be like unsure pairs, and so have their appeal."""
    return _looks(context, controls, np.zeros(len(controls)))


def typical_looks(count: int = 1) -> Looks:
    """Return the looks of some typical unsure pairs."""
    return np.zeros((count, LOOK_COUNT))


def appeal_of(candidates: Candidates) -> Floats:
    """Return the most log odds that each candidate had after any stage."""
    return np.asarray(np.cumsum(list(candidates.steps.values()), axis=0).max(axis=0))


def _looks(context: Context, questions: Sequence[Question], appeal: Floats) -> Looks:
    if not questions:
        return typical_looks(0)
    source, target = context.problem.source, context.problem.target
    left = [question.aliases[0] or source.names[question.source] for question in questions]
    right = [question.aliases[1] or target.names[question.target] for question in questions]
    looks = np.column_stack([_spelling(left, right), _meaning(context, left, right), appeal])
    return np.asarray((looks - _CENTRES) / _UNITS)


def _spelling(left: Sequence[str], right: Sequence[str]) -> Floats:
    words = [[as_plain_words(name) for name in names] for names in (left, right)]
    percent = process.cpdist(words[0], words[1], scorer=fuzz.token_sort_ratio, processor=utils.default_process)
    return np.asarray(percent, dtype=float) / 100


def _meaning(context: Context, left: Sequence[str], right: Sequence[str]) -> Floats:
    if context.meanings is None:
        return np.full(len(left), _TYPICAL_COSINE)
    embed = context.meanings.vectors if context.embeds_all else context.meanings.sketches
    return cosines(embed(left), embed(right))

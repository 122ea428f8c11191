"""A fingerprint of the features: what they measure on two small bundled pairs. It is their version.

A feature whose code changes gives other values, and the trees that were fitted on the old ones are then out of date.
"""

import numpy as np

from alignprompt import defaults
from alignprompt.matching.candidates import Candidates
from alignprompt.matching.context import Context, find_candidates
from alignprompt.matching.meanings import Meanings
from alignprompt.matching.policy import OneToOne
from alignprompt.matching.problem import Problem
from alignprompt.matching.scorer import STAGES, Scorer
from alignprompt.matching.stages import meaning
from alignprompt.models.encoders import open_encoder
from alignprompt.ontology import load
from training import PROBE_FOLDER

DIGITS = 4
_ALL_KINDS = "classes,properties,individuals"


def declared_features() -> dict[str, dict[str, str]]:
    """Return each stage's inputs, with their directions."""
    return {stage.name: {feature.name: feature.direction.name for feature in stage.inputs} for stage in STAGES}


def measured_features(scorer: Scorer) -> dict[str, float]:
    """Return each feature's sum over the probes' candidates.

    The encoder's arithmetic differs between processors, so only its own stage's features are measured with it.
    """
    with_encoder, without = _scored(scorer, Meanings(open_encoder(defaults.ENCODER))), _scored(scorer, None)
    measured = {}
    for stage in STAGES:
        tables = with_encoder if stage is meaning.STAGE else without
        for feature in stage.features:
            total = sum(np.nansum(candidates[feature], dtype=float) for candidates in tables)
            measured[feature.name] = round(float(total), DIGITS)
    return measured


def _scored(scorer: Scorer, meanings: Meanings | None) -> list[Candidates]:
    source, target, background = (load(PROBE_FOLDER / f"{name}.tsv") for name in ("source", "target", "background"))
    schemas = (load(PROBE_FOLDER / name, kinds=_ALL_KINDS) for name in ("harbour.ttl", "marina.ttl"))
    problems = Problem(source, target, [background]), Problem(*schemas)
    contexts = [Context(problem, OneToOne(scorer.threshold), meanings) for problem in problems]
    return [scorer.score(context, find_candidates(context))[STAGES[-1].name] for context in contexts]

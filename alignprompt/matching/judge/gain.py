"""What a question is expected to gain, in mappings.

Mapping a pair is worth its chance of being a match, less the bar that it has to reach. An answer gains something only
if it can carry the pair across that bar.
"""

import numpy as np

from alignprompt.matching.candidates import Candidates
from alignprompt.matching.judge.looks import Looks
from alignprompt.matching.judge.profiles import Profiles
from alignprompt.ontology.hierarchy import Floats

_LEAST_SHARE = 1e-6
"""A thousand questions that each gain this share of the alignment move F1 by about 0.001, the last digit reported."""
_REPRESENTATIVES = 10
"""So a skill that the judge has with less than one chance in twenty prompts no question."""


def least_gain(candidates: Candidates) -> float:
    """Return the gain below which a question is not worth asking."""
    return _LEAST_SHARE * float(candidates.confidence[candidates.eligible].sum())


def stakes(confidence: Floats, bar: Floats | float) -> Floats:
    """Return what a perfect judge's answer is expected to gain.

    >>> stakes(np.array([0.1, 0.5, 0.9]), 0.5).round(2).tolist()
    [0.05, 0.25, 0.05]
    """
    return np.minimum(confidence * (1 - bar), (1 - confidence) * bar)


def expected_gain(profiles: Profiles, looks: Looks, confidence: Floats, bar: Floats) -> Floats:
    """Return what an answer is expected to gain once the judge's profile is known, as more answers will make it."""
    likely = profiles.representatives(_REPRESENTATIVES)
    if_match, if_other = likely.yes_rates(looks)
    won, lost = confidence * (1 - bar), (1 - confidence) * bar
    after_yes = won * if_match - lost * if_other
    after_no = won - lost - after_yes
    gain = after_yes.clip(min=0) + after_no.clip(min=0) - (won - lost).clip(min=0)
    return np.asarray(likely.chance @ gain)

"""One verdict from the answers to a question in both its orders."""

from dataclasses import replace
from statistics import fmean

from alignprompt.prompts.verdict import Relation, Verdict, leaning

_MIRROR: dict[Relation, Relation] = {
    "different": "different",
    "narrower": "broader",
    "broader": "narrower",
    "same": "same",
}
"""In the order in which ties are settled: the weakest claim first."""


def mirrored(verdict: Verdict) -> Verdict:
    """Return what a verdict on target and source says of source and target."""
    if verdict.relation is None:
        return verdict
    shares = verdict.relation_probabilities
    turned = shares and {relation: shares[_MIRROR[relation]] for relation in shares}
    return replace(verdict, relation=_MIRROR[verdict.relation], relation_probabilities=turned)


def combined(first: Verdict, second: Verdict) -> Verdict:
    """Return the mean of two verdicts on one pair. A tie is a no, and where one has no answer the other stands.

    >>> combined(leaning(True, 0.9), leaning(False, 0.3)).outcome, combined(leaning(True), leaning(False)).outcome
    ('yes', 'no')
    """
    if not (first.answered and second.answered):
        return second if second.answered else first
    if first.relation_probabilities and second.relation_probabilities:
        both = first.relation_probabilities, second.relation_probabilities
        shares = {relation: fmean(own[relation] for own in both) for relation in both[0]}
        relation = _best(shares)
        return replace(leaning(relation == "same", shares["same"]), relation=relation, relation_probabilities=shares)

    score = fmean([first.score, second.score])
    match = score > 0.5
    probability = None
    if first.probability is not None and second.probability is not None:
        probability = fmean([first.probability, second.probability])
    relation_if_asked = first.relation and ("same" if match else _other_relation(first, second))
    return replace(leaning(match, score), probability=probability, relation=relation_if_asked)


def _other_relation(*verdicts: Verdict) -> Relation:
    """Return the relation that the firmer no names."""
    support: dict[Relation, float] = dict.fromkeys(_MIRROR, 0.0)
    for verdict in verdicts:
        if verdict.relation and verdict.relation != "same":
            support[verdict.relation] += 0.5 - verdict.score
    return _best(support)


def _best(support: dict[Relation, float]) -> Relation:
    best = max(_MIRROR, key=support.__getitem__)
    # A model that says "narrower" whichever comes first has named no direction.
    is_contradictory = best in ("narrower", "broader") and support[best] == support[_MIRROR[best]]
    return "different" if is_contradictory else best

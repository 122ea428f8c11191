"""The weight that a person's decisions get among the examples drawn from ontologies."""

from collections.abc import Sequence

from alignprompt.tuning.examples import Example

_MAX_REPEATS = 8
"""More often than this, a few decisions would only be learned by heart."""


def with_decisions(drawn: Sequence[Example], decisions: Sequence[Example]) -> list[Example]:
    """Repeat the decisions until they about equal the drawn examples in number. They overrule any on the same names.

    >>> drawn = [Example("cup", "mug", "different"), Example("cup", "vessel", "narrower")]
    >>> [example.relation for example in with_decisions(drawn, [Example("Mug", "Cup", "same")])]
    ['narrower', 'same', 'same']
    """
    decided = {example.key for example in decisions}
    kept = [example for example in drawn if example.key not in decided]
    repeats = min(_MAX_REPEATS, len(drawn) // max(1, len(decisions)))
    return kept + max(1, repeats) * list(decisions)

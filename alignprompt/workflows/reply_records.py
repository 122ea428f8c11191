"""What a run folder keeps of each question."""

from collections.abc import Sequence
from typing import Any

from alignprompt.models import Reply
from alignprompt.prompts import Verdict
from alignprompt.prompts.inquiry import Inquiry
from alignprompt.prompts.verdict import unreadable


def reply_record(inquiry: Inquiry, replies: Sequence[Reply], verdict: Verdict) -> dict[str, Any]:
    """Return the record of one pair. A relation and a second order add their own fields."""
    record: dict[str, Any] = {
        "prompt": inquiry.prompts[0],
        "reply": replies[0].text,
        "outcome": verdict.outcome,
        "score": verdict.score,
        "probability": verdict.probability,
        **_usage([] if inquiry.shared else replies),
    }
    if len(replies) > 1:
        record |= {"second_prompt": inquiry.prompts[1], "second_reply": replies[1].text}
    if verdict.relation:
        record |= {"relation": verdict.relation, "relation_probabilities": verdict.relation_probabilities}
    return record


def names_record(prompt: str, reply: Reply, names: list[str]) -> dict[str, Any]:
    """Return the record of a question for an entity's other names."""
    outcome = "named" if names else unreadable(reply).outcome
    return {"prompt": prompt, "reply": reply.text, "outcome": outcome, "names": names, **_usage([reply])}


def _usage(replies: Sequence[Reply]) -> dict[str, Any]:
    costs = [reply.cost for reply in replies if reply.cost is not None]
    return {
        "input_tokens": sum(reply.input_tokens for reply in replies),
        "output_tokens": sum(reply.output_tokens for reply in replies),
        "cost": sum(costs, 0.0) if len(costs) == len(replies) else None,
    }

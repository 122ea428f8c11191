"""What a reply amounts to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Literal, TypeVar, cast

from alignprompt.models.answer_words import NONE, RELATIONS, opening_word
from alignprompt.models.protocol import Reply
from alignprompt.prompts.deciding_word import ReadAnswer, answers_at_once, probabilities_at_answer
from alignprompt.prompts.option_parser import ParsedOption, parse_choice, parse_relation
from alignprompt.prompts.parser import ParsedReply, conclusion, parse_reply

Outcome = Literal["yes", "no", "refused", "cut_off", "malformed", "failed"]
UNANSWERED: tuple[Outcome, ...] = ("refused", "cut_off", "malformed", "failed")
Relation = Literal["same", "narrower", "broader", "different"]
"""Of the source to the target: "narrower" says that the source is a kind of the target."""
Parsed = TypeVar("Parsed", ParsedReply, ParsedOption)

_LEAST_STRENGTH = 1e-6
_parse = lru_cache(maxsize=4096)(parse_reply)


@dataclass(frozen=True, slots=True)
class Verdict:
    """An outcome and, for a yes or a no, how strongly the model leans to a match."""

    outcome: Outcome
    score: float = 0.5
    """For ranking: every yes lies above 0.5, every no below, and a reply with no answer at 0.5."""
    probability: float | None = None
    """The model's own probability of a match: from its logits, or else from its stated confidence."""
    relation: Relation | None = None
    """The answer to a relation question. "same" is a yes, and each of the others a no."""
    relation_probabilities: Mapping[Relation, float] | None = field(default=None, hash=False)
    """From the model's logits, where it gives them. They sum to 1."""

    @property
    def answered(self) -> bool:
        """Whether it is a yes or a no."""
        return self.outcome not in UNANSWERED


def leaning(match: bool, probability: float | None = None, confidence: float | None = None) -> Verdict:
    """Return a yes or a no, as strong as the probability of a match says, or else the confidence in the answer."""
    sign = 1 if match else -1
    if probability is not None:
        strength = sign * (2 * probability - 1)
    elif confidence is not None:
        strength, probability = confidence, 0.5 + sign * (confidence - 0.5)
    else:
        strength = 1.0
    return Verdict("yes" if match else "no", 0.5 + sign * max(strength, _LEAST_STRENGTH) / 2, probability)


def read_verdict(reply: Reply, *, reasoned: bool = False) -> Verdict:
    """Parse a yes or a no. A reply that was cut off counts only if its first token was seen to be the answer."""
    if unusable := _unusable(reply, seen_at_once=reply.yes_probability is not None and not reasoned):
        return unusable
    parse = partial(_concluded, _parse) if reasoned else _parse
    parsed = parse(reply.text)
    if parsed.answer is None:
        return unreadable(reply)

    def read(text: str) -> str | None:
        return parse(text).answer

    match = parsed.answer == "yes"
    probability = None
    if shares := probabilities_at_answer(reply, read, [parsed.answer], "no" if match else "yes"):
        probability = shares["yes"] / sum(shares.values()) if "yes" in shares and "no" in shares else None
    elif reply.yes_probability is not None and answers_at_once(reply.text, read):
        probability = reply.yes_probability
    return leaning(match, probability, parsed.confidence)


def read_relation(reply: Reply, subject: str = "", *, reasoned: bool = False) -> Verdict:
    """Parse the relation of the first entity, whose name is `subject`, to the second."""
    spellings = {relation: relation for relation in RELATIONS}
    parsed, shares = _read_option(reply, partial(parse_relation, subject=subject), spellings, reasoned)
    if parsed.answer is None:
        return unreadable(reply)
    verdict = leaning(parsed.answer == "same", shares["same"] if shares else None, parsed.confidence)
    relation = cast(Relation, parsed.answer)
    return replace(verdict, relation=relation, relation_probabilities=cast(dict[Relation, float] | None, shares))


def read_choice(reply: Reply, options: Mapping[str, str], letter: str, *, reasoned: bool = False) -> Verdict:
    """Parse a choice among names by letter, the last of which is none, and say whether it fell on one letter."""
    spellings = {**{own: own for own in options}, NONE: [*options][-1]}
    parsed, shares = _read_option(reply, partial(parse_choice, options=options), spellings, reasoned)
    if parsed.answer is None:
        return unreadable(reply)
    chosen = parsed.answer == letter
    verdict = leaning(chosen, shares[letter] if shares else None, parsed.confidence)
    if chosen or shares or verdict.probability is None:
        return verdict
    # The doubt that the model states in its choice is shared among all the other options.
    return replace(verdict, probability=verdict.probability / (len(options) - 1))


def unreadable(reply: Reply) -> Verdict:
    """Return the verdict on a reply that holds no answer."""
    return Verdict("malformed" if reply.status == "complete" else reply.status)


def _unusable(reply: Reply, *, seen_at_once: bool) -> Verdict | None:
    usable = reply.status == "complete" or (reply.status == "cut_off" and seen_at_once)
    return None if usable else unreadable(reply)


def _concluded(parse: Callable[[str], Parsed], text: str) -> Parsed:
    """Read the end of a reasoned reply. Some models answer first all the same, and then explain."""
    parsed = parse(conclusion(text))
    return parsed if parsed.answer else parse(text)


def _read_option(
    reply: Reply, parse: Callable[[str], ParsedOption], spellings: Mapping[str, str], reasoned: bool
) -> tuple[ParsedOption, dict[str, float] | None]:
    """Return the option that was picked and, if they are known, the probabilities. `spellings` lead to options."""
    opening = opening_word(reply.text)
    seen_at_once = any((word.start, word.word) == opening for word in reply.answer_words)
    if _unusable(reply, seen_at_once=seen_at_once and not reasoned):
        return ParsedOption(None), None
    if reasoned:
        parse = partial(_concluded, parse)
    parsed = parse(reply.text)
    if parsed.answer is None:
        return parsed, None
    return parsed, _shares(reply, lambda text: parse(text).answer, parsed.answer, spellings)


def _shares(reply: Reply, read: ReadAnswer, answer: str, spellings: Mapping[str, str]) -> dict[str, float] | None:
    own = [word for word, option in spellings.items() if option == answer]
    rival = next(word for word in spellings if word not in own)
    probabilities = probabilities_at_answer(reply, read, own, rival)
    if probabilities is None:
        return None
    shares = dict.fromkeys(spellings.values(), 0.0)
    for word, option in spellings.items():
        shares[option] += probabilities.get(word, 0.0)
    total = sum(shares.values())
    return {option: share / total for option, share in shares.items()}

"""The question that asks for an entity's synonyms, or for its translation."""

import re
from collections.abc import Sequence
from functools import partial

from alignprompt.models.protocol import Reply
from alignprompt.ontology import Ontology
from alignprompt.ontology.languages import ENGLISH, UNDETERMINED, primary_tag
from alignprompt.prompts.context import Describer
from alignprompt.prompts.inquiry import Inquiry, Order, Pair
from alignprompt.prompts.names_parser import parse_names
from alignprompt.prompts.static import compile_skeleton
from alignprompt.prompts.verdict import Verdict, leaning, unreadable
from alignprompt.prompts.wordings import TEXT, read_wordings
from alignprompt.settings.prompts import PromptConfig

# A name that did not come to mind says less than one that did, so it is half as firm.
_SCORE_OF_A_MISS = 0.25


class NamePrompter:
    """Writes the question for the entities of one ontology, and reads its replies."""

    def __init__(self, ontology: Ontology, config: PromptConfig) -> None:
        wordings = read_wordings(config.wordings)
        self._skeleton = compile_skeleton(config, wordings)
        self._describer = Describer(ontology, config, wordings)
        self._languages: dict[str, str] = wordings["languages"]
        self._config = config

    def prompt(self, number: int, language: str | None, alias: str | None = None) -> str:
        """Return the prompt for an entity's names in the language that a tag stands for; with none, in English."""
        labels, context = self._describer.describe(number, alias)
        return self._skeleton.fill({"$S": labels, "$CTX_S": context, "$LANGUAGE": self._language_name(language)})

    def names(self, reply: Reply) -> list[str]:
        """Return the names in a reply, and no more than were asked for."""
        may_be_reasoning = self._config.reasoning and "final answer" not in reply.text.lower()
        if reply.status in ("failed", "refused") or may_be_reasoning:
            return []
        return parse_names(reply.text, cut_off=reply.status == "cut_off")[: self._config.other_names]

    def _language_name(self, language: str | None) -> str:
        # A tag comes from an ontology's file, and must not be able to add a line to the prompt.
        tag = re.sub(r"[^a-z]", "", primary_tag(language or ""))
        if tag in ("", UNDETERMINED):
            tag = ENGLISH
        return self._languages.get(tag, self._languages["other"]).replace(TEXT, tag)


class NameQuestioner:
    """Takes a pair for a match if one of the source's other names is a name of the target, which is never shown.

    The second order asks for the target's other names. Either order's find is a match.
    """

    def __init__(self, source: Ontology, target: Ontology, config: PromptConfig) -> None:
        self._ontologies = source, target
        self._prompters = NamePrompter(source, config), NamePrompter(target, config)
        self._sides = (0, 1) if config.both_orders else (0,)

    def inquiries(self, pairs: Sequence[Pair]) -> list[Inquiry]:
        """Return an inquiry for each pair."""
        inquiries = []
        seen: set[str] = set()
        for pair in pairs:
            orders = tuple(self._order(pair, side) for side in self._sides)
            prompts = {order.prompt for order in orders}
            inquiries.append(Inquiry(orders, shared=prompts <= seen))
            seen |= prompts
        return inquiries

    def _order(self, pair: Pair, side: int) -> Order:
        numbers, aliases, other_side = pair[:2], pair[2], 1 - side
        ontology, number, alias = self._ontologies[other_side], numbers[other_side], aliases[other_side]
        wanted = [alias] if alias else [ontology.names[number], *ontology.synonyms["exact"][number]]
        prompter = self._prompters[side]
        prompt = prompter.prompt(numbers[side], ontology.label_languages[number], aliases[side])
        return Order(prompt, partial(_read, prompter, wanted))


def _read(prompter: NamePrompter, wanted: list[str], reply: Reply) -> Verdict:
    names = prompter.names(reply)
    if not names:
        return unreadable(reply)
    if set(map(_words, names)) & set(map(_words, wanted)):
        return leaning(True)
    return Verdict("no", _SCORE_OF_A_MISS)


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", name.casefold()))

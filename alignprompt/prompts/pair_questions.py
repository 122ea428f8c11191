"""The questions that show two entities: yes or no, and their relation."""

from collections.abc import Sequence
from functools import partial

from alignprompt.models.protocol import Reply
from alignprompt.ontology import Ontology
from alignprompt.prompts.dynamic import Example, Prompter
from alignprompt.prompts.inquiry import Inquiry, Order, Pair
from alignprompt.prompts.orders import mirrored
from alignprompt.prompts.verdict import Verdict, read_relation, read_verdict
from alignprompt.settings.prompts import PromptConfig


class PairQuestioner:
    """Asks about each pair by itself. The second order names the target first."""

    def __init__(self, source: Ontology, target: Ontology, config: PromptConfig, examples: Sequence[Example]) -> None:
        self._prompter = Prompter(source, target, config, examples)
        self._source, self._target, self._config = source, target, config
        self._read_yes_or_no = partial(read_verdict, reasoned=config.reasoning)

    def inquiries(self, pairs: Sequence[Pair]) -> list[Inquiry]:
        """Return an inquiry for each pair."""
        swaps = (False, True) if self._config.both_orders else (False,)
        return [Inquiry(tuple(self._order(pair, swapped) for swapped in swaps)) for pair in pairs]

    def _order(self, pair: Pair, swapped: bool) -> Order:
        prompt = self._prompter.prompt(*pair, swapped=swapped)
        if self._config.question == "yes_no":
            return Order(prompt, self._read_yes_or_no)
        return Order(prompt, partial(self._read_relation, pair, swapped))

    def _read_relation(self, pair: Pair, swapped: bool, reply: Reply) -> Verdict:
        source, target, (source_alias, target_alias) = pair
        reasoned = self._config.reasoning
        if swapped:
            return mirrored(read_relation(reply, target_alias or self._target.names[target], reasoned=reasoned))
        return read_relation(reply, source_alias or self._source.names[source], reasoned=reasoned)

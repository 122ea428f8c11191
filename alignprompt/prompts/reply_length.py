"""How long the replies to a configuration are."""

from collections.abc import Iterable
from dataclasses import replace

from alignprompt.models import Abilities, ModelOptions
from alignprompt.settings.prompts import PromptConfig

# The "few sentences" that the wording asks for: four, of 25 tokens each.
_REASONING_TOKENS = 100
# A technical name of three words, and its line break.
_TOKENS_A_NAME = 8
# A reply that is cut off is lost, so the limit is well above the likely length.
_ROOM = 3


def more_reply_tokens(config: PromptConfig) -> int:
    """Return the tokens that a reply is likely to have besides a short answer."""
    names = config.other_names if config.question == "other_names" else 0
    return _REASONING_TOKENS * config.reasoning + _TOKENS_A_NAME * names


def with_room_for(configs: Iterable[PromptConfig], options: ModelOptions, abilities: Abilities) -> ModelOptions:
    """Return options under which long replies fit. Only a local model's own limit is too low; a user's stays."""
    longest = max(map(more_reply_tokens, configs), default=0)
    if not longest or options.max_tokens or abilities.billing:
        return options
    return replace(options, max_tokens=_ROOM * longest)

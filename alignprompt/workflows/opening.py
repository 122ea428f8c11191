"""Open a model for the prompts that it will be asked."""

from collections.abc import Iterable

from alignprompt.models import Model, ModelLike, ModelOptions, open_model
from alignprompt.models.abilities import abilities_of
from alignprompt.models.cost import Budget
from alignprompt.prompts.presets import PromptLike, prompt_configs
from alignprompt.prompts.reply_length import with_room_for


def open_for_prompts(
    model: ModelLike, prompts: Iterable[PromptLike | None], options: ModelOptions, budget: Budget | None = None
) -> Model:
    """Return a model whose replies may be as long as these prompts need. `None` is the model's own prompt."""
    opened = open_model(model, options, budget)
    abilities = abilities_of(opened)
    configs = [config for prompt in prompts for config in prompt_configs(prompt or abilities.default_prompt).values()]
    roomier = with_room_for(configs, options, abilities)
    return opened if roomier == options else open_model(model, roomier, budget)

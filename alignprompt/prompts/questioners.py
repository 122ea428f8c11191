"""From a configuration to what writes its kind of question."""

from collections.abc import Sequence

from alignprompt.ontology import Ontology
from alignprompt.prompts.choice import ChoiceQuestioner
from alignprompt.prompts.dynamic import Example
from alignprompt.prompts.inquiry import Questioner
from alignprompt.prompts.other_names import NameQuestioner
from alignprompt.prompts.pair_questions import PairQuestioner
from alignprompt.settings.prompts import PromptConfig


def questioner_for(
    source: Ontology, target: Ontology, config: PromptConfig, examples: Sequence[Example] = ()
) -> Questioner:
    """Return the questioner of a configuration."""
    if config.question == "choice":
        return ChoiceQuestioner(source, target, config)
    if config.question == "other_names":
        return NameQuestioner(source, target, config)
    return PairQuestioner(source, target, config, examples)

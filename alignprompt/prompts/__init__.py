"""Prompt configurations, the kinds of question, the static and the dynamic stage, and the reply parsers."""

from alignprompt.prompts.dynamic import Example, Prompter
from alignprompt.prompts.parser import ParsedReply, parse_reply
from alignprompt.prompts.questioners import questioner_for
from alignprompt.prompts.verdict import Relation, Verdict, read_relation, read_verdict
from alignprompt.settings.prompts import PromptConfig

__all__ = [
    "Example",
    "ParsedReply",
    "PromptConfig",
    "Prompter",
    "Relation",
    "Verdict",
    "parse_reply",
    "questioner_for",
    "read_relation",
    "read_verdict",
]

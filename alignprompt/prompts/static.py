"""The static stage: a base template and a configuration give a skeleton."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError, UndefinedError
from jinja2.sandbox import SandboxedEnvironment

from alignprompt.errors import InputError, unknown_name
from alignprompt.prompts.wordings import choose
from alignprompt.settings.prompts import PromptConfig
from alignprompt.storage.files import PathLike, read_text
from alignprompt.storage.locations import TEMPLATES

PLACEHOLDERS = {
    "yes_no": ("$S", "$T", "$CTX_S", "$CTX_T", "$EXAMPLES"),
    "relation": ("$S", "$T", "$CTX_S", "$CTX_T", "$EXAMPLES"),
    "choice": ("$S", "$OPTIONS", "$CTX_S"),
    "other_names": ("$S", "$LANGUAGE", "$CTX_S"),
}
_ALWAYS_NEEDED = {"$S", "$T", "$OPTIONS", "$LANGUAGE"}

# The space before a placeholder goes with it, so that an empty one leaves no gap.
_PLACEHOLDER = re.compile(r"( ?)(\$[A-Z][A-Z_]*)\b")
_EXAMPLES_LINE = re.compile(r"^\$EXAMPLES\n|\$EXAMPLES", re.MULTILINE)


@dataclass(frozen=True)
class Skeleton:
    """A prompt with only the pair left open: what comes before the examples, and the question."""

    opening: tuple[str, ...]
    question: tuple[str, ...]
    closing: str = ""
    """A last line, which the examples do not repeat."""

    def fill(self, values: Mapping[str, str], examples: str = "") -> str:
        """Return the prompt. Values are put in once and never read again, so they stay text."""
        text = (_join(self.opening, values) + examples + self.ask(values)).strip()
        return f"{text}\n{self.closing}" if self.closing else text

    def ask(self, values: Mapping[str, str]) -> str:
        """Return the question alone."""
        return _join(self.question, values)


def _join(pieces: tuple[str, ...], values: Mapping[str, str]) -> str:
    text = pieces[0]
    for place in range(1, len(pieces), 3):
        space, placeholder, following = pieces[place : place + 3]
        value = values[placeholder]
        text += (space + value if value else "") + following
    return text


def compile_skeleton(config: PromptConfig, wordings: dict[str, Any]) -> Skeleton:
    """Render the base template for a configuration."""
    shipped = "question" if config.question == "yes_no" else config.question
    path = config.template or TEMPLATES / f"{shipped}.jinja"
    confidence = _confidence(config, wordings)
    instruction = wordings["instructions"].get(config.question, wordings["instruction"])
    text = _render(
        path,
        PLACEHOLDERS[config.question],
        config=config,
        task_context=wordings["task_context"] if config.task_context else "",
        instruction=f"{instruction}{confidence}." if config.instruction else "",
        confidence=confidence,
        equivalence=choose(wordings, "equivalence", config.equivalence),
    )
    _check_placeholders({name for _, name in _PLACEHOLDER.findall(text)}, config, path)
    *opening, question = _EXAMPLES_LINE.split(text)
    closing = wordings["reasoning"] if config.reasoning else ""
    return Skeleton(tuple(_PLACEHOLDER.split("".join(opening))), tuple(_PLACEHOLDER.split(question)), closing)


def _confidence(config: PromptConfig, wordings: dict[str, Any]) -> str:
    """Return the request for a confidence, with an example that answers this kind of question."""
    phrase = choose(wordings, "confidence", config.confidence)
    if config.question == "other_names":
        return ""
    return phrase.replace("'yes:", f"'{wordings['sample_answers'].get(config.question, 'yes')}:")


def _render(path: PathLike, placeholders: tuple[str, ...], **variables: object) -> str:
    source = "\n".join(line.rstrip() for line in read_text(path).split("\n"))
    try:
        return SandboxedEnvironment(undefined=StrictUndefined).from_string(source).render(variables)
    except TemplateSyntaxError as error:
        raise InputError(f"{path}: line {error.lineno}: {error.message}") from error
    except UndefinedError as error:
        raise InputError(
            f"{path}: {error.message}. A template has the variables {', '.join(variables)}, "
            f"and the placeholders {', '.join(placeholders)}"
        ) from error
    except Exception as error:  # A user's expression can fail in any way.
        raise InputError(f"{path}: the template fails: {error}") from error


def _check_placeholders(found: set[str], config: PromptConfig, path: PathLike) -> None:
    known = PLACEHOLDERS[config.question]
    if unknown := sorted(found.difference(known)):
        raise InputError(f"{path}: {unknown_name('placeholder', unknown[0], known)}")
    needed = _ALWAYS_NEEDED.intersection(known) | ({"$EXAMPLES"} if config.examples else set())
    shows_context = config.context != "none" or any(
        (config.synonyms, config.definition, config.logical_definition, config.part_of, config.children)
    )
    if shows_context and not found & {"$CTX_S", "$CTX_T"}:
        needed |= {"$CTX_S", "$CTX_T"}.intersection(known)
    if missing := sorted(needed - found):
        raise InputError(f"{path}: the template lacks {' and '.join(missing)}, which this configuration fills")

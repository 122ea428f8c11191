"""Prompt configurations by name, or from a file."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from alignprompt.errors import InputError, unknown_name
from alignprompt.settings.prompts import PromptConfig
from alignprompt.storage.files import PathLike, read_toml
from alignprompt.storage.locations import TEMPLATES

PromptLike = PromptConfig | PathLike

AUTO = "auto"
NAMING = "other_names"
FILE_FACTORS = ("template", "wordings")
_PRESETS = TEMPLATES / "presets.toml"


def prompt_configs(prompt: PromptLike) -> dict[str, PromptConfig]:
    """Return the configuration that a name or a TOML file gives or, for `auto`, all the named yes-or-no ones."""
    if isinstance(prompt, PromptConfig):
        return {"custom": prompt}
    presets = {name: config_from(values, TEMPLATES, _PRESETS) for name, values in read_toml(_PRESETS).items()}
    name = str(prompt)
    if name == AUTO:
        return {name: config for name, config in presets.items() if config.question == "yes_no"}
    if name in presets:
        return {name: presets[name]}
    if not _names_a_file(name):
        raise InputError(unknown_name("prompt", name, [*presets, AUTO, "FILE.toml"]))
    return {Path(name).stem: config_from(read_toml(name), Path(name).parent, name)}


def naming_config(judging: Iterable[PromptConfig]) -> PromptConfig:
    """Return how to ask for other names beside some judges: as the preset does, with their wordings and count."""
    first = next(iter(judging))
    if first.question == "other_names":
        return first
    return replace(prompt_configs(NAMING)[NAMING], wordings=first.wordings, other_names=first.other_names)


def prompt_files(prompt: PromptLike | None, configs: Iterable[PromptConfig]) -> list[PathLike]:
    """Return the user's files that some prompts are made from: any TOML file, templates and wordings."""
    files: list[PathLike] = []
    if isinstance(prompt, str | os.PathLike) and _names_a_file(str(prompt)):
        files.append(prompt)
    for config in configs:
        files += [file for file in (config.template, config.wordings) if file]
    return files


def _names_a_file(prompt: str) -> bool:
    return prompt.lower().endswith(".toml")


def config_from(values: Mapping[str, Any], folder: Path, where: PathLike) -> PromptConfig:
    """Build a configuration from a settings file's values. Its paths are relative to the folder."""
    paths = {name: str(folder / values[name]) for name in FILE_FACTORS if isinstance(values.get(name), str)}
    # TOML has no null, so an empty name stands for the shipped file.
    shipped = {name: None for name in paths if not values[name]}
    return PromptConfig.from_table({**values, **paths, **shipped}, where)

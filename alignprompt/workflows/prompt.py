"""Show the prompt for one pair of entities."""

from collections.abc import Sequence

from alignprompt.errors import InputError
from alignprompt.ontology import OntologyLike
from alignprompt.ontology.kinds_named import covering
from alignprompt.ontology.loading import load_classes
from alignprompt.prompts import PromptConfig, questioner_for
from alignprompt.prompts.inquiry import prompts_of
from alignprompt.prompts.presets import PromptLike, prompt_configs
from alignprompt.settings.base import Overrides
from alignprompt.settings.checking import check_keys, converted
from alignprompt.settings.prompts import FACTORS
from alignprompt.settings.reading import ReadOptions
from alignprompt.storage.datasets import task_files


def prompt(
    source: OntologyLike,
    target: OntologyLike | None,
    source_id: str,
    target_id: str,
    *,
    base: PromptLike = "paper",
    rivals: Sequence[str] = (),
    **options: object,
) -> str:
    """Return the prompt for two classes, properties or individuals, named by IRI or CURIE.

    `options` are factors, which override those of the base, and the fields of `ReadOptions`. With no target, the
    source is a task. `rivals` are more ids of the target, for a choice. An empty line parts several prompts.

    >>> from alignprompt.storage.locations import DATASETS
    >>> ncit, doid = (DATASETS / "hard-cases" / name for name in ("ncit.obo", "doid.obo"))
    >>> prompt(ncit, doid, "NCIT:C125596", "DOID:3343", base="short")
    "Are 'Neuraminidase Deficiency' and 'glycoproteinosis' equivalent? yes or no"
    """
    check_keys(options, [*FACTORS, *ReadOptions.options()], "options")
    factors = Overrides(PromptConfig, {name: value for name, value in options.items() if name in FACTORS})
    reading = ReadOptions.from_keywords({name: value for name, value in options.items() if name not in FACTORS})
    config, *others = prompt_configs(base).values()
    if others:
        raise InputError("auto stands for several prompts; name one")
    source, target, _ = task_files(source, target)
    source = covering(load_classes(source, reading), [source_id])
    target_ids = [target_id, *converted("rivals", rivals, tuple[str, ...])]
    target = covering(load_classes(target, reading), target_ids)
    pairs = [(source.find(source_id), target.find(own), (None, None)) for own in target_ids]
    inquiries = questioner_for(source, target, factors.applied_to(config)).inquiries(pairs)
    return "\n\n".join(dict.fromkeys(prompts_of(inquiries)))

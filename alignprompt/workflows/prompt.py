"""Show the prompt for one pair of entities."""

from alignprompt.errors import InputError
from alignprompt.ontology import OntologyLike
from alignprompt.ontology.kinds_named import covering
from alignprompt.ontology.loading import load_classes
from alignprompt.prompts import PromptConfig, Prompter
from alignprompt.prompts.presets import PromptLike, prompt_configs
from alignprompt.settings.base import Overrides
from alignprompt.settings.checking import check_keys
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
    **options: object,
) -> str:
    """Return the prompt for two classes, properties or individuals, named by IRI or CURIE.

    `options` are factors, which override those of the base, and the fields of `ReadOptions`. With no target, the
    source is a task.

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
    target = covering(load_classes(target, reading), [target_id])
    return Prompter(source, target, factors.applied_to(config)).prompt(source.find(source_id), target.find(target_id))

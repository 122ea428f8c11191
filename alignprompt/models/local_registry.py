"""From a local model's name to the model, here or on a cluster's worker."""

from pathlib import Path

from alignprompt import defaults
from alignprompt.models.abilities import Abilities
from alignprompt.models.adapter_files import SHIPPED_FOLDER, is_adapter_folder
from alignprompt.models.local import FLAN_ABILITIES, TRANSFORMERS_ABILITIES, TUNED_ABILITIES
from alignprompt.models.protocol import Model

FLAN_MODELS = ("flan-t5-small", "flan-t5-base", "flan-t5-large")
LOCAL_MODELS = (defaults.TUNED_MODEL, *FLAN_MODELS)


def local_abilities(name: str) -> Abilities:
    """Return what a local model declares, without the libraries that run it."""
    if name in FLAN_MODELS:
        return FLAN_ABILITIES
    return TUNED_ABILITIES if _adapter_folder(name) else TRANSFORMERS_ABILITIES


def open_local_model(name: str, max_tokens: int | None) -> Model:
    """Return one of `LOCAL_MODELS`, the model of `hf:ID`, or that of a folder that `tune` wrote."""
    if name in FLAN_MODELS:
        from alignprompt.models.flan import FlanT5

        return FlanT5(name, max_tokens)
    if folder := _adapter_folder(name):
        from alignprompt.models.tuned import TunedModel

        return TunedModel(name, folder)
    from alignprompt.models.huggingface import TransformersModel

    return TransformersModel(name.removeprefix("hf:"), max_tokens)


def _adapter_folder(name: str) -> Path | None:
    if name == defaults.TUNED_MODEL:
        return SHIPPED_FOLDER
    return Path(name) if is_adapter_folder(name) else None

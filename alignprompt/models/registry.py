"""From a model's name to the model."""

from alignprompt import defaults
from alignprompt.errors import InputError, unknown_name
from alignprompt.models.adapter_files import is_adapter_folder
from alignprompt.models.cluster import ClusterModel
from alignprompt.models.cost import Budget
from alignprompt.models.local_registry import LOCAL_MODELS, open_local_model
from alignprompt.models.plugins import open_plugin_model, plugin_prefixes
from alignprompt.models.protocol import Model, missing_members
from alignprompt.settings.models import ModelOptions

ModelLike = Model | str

_PREFIXES = ("hf", "openai", "anthropic")
_BUILT_IN = {defaults.NO_MODEL, *LOCAL_MODELS, *_PREFIXES}


def open_model(model: ModelLike, options: ModelOptions | None = None, budget: Budget | None = None) -> Model:
    """Return the model that a name stands for. Nothing is loaded or sent until it is asked."""
    if not isinstance(model, str):
        return checked_model(model)
    options = options or ModelOptions()
    kind, _, identifier = model.strip().partition(":")
    kind, identifier = kind.lower(), identifier.strip()
    if kind in LOCAL_MODELS and not identifier:
        return _local_model(kind, options)
    if is_adapter_folder(model):
        return _local_model(model, options)
    if kind == "hf" and identifier:
        return _local_model(f"hf:{identifier}", options)
    if kind in {"openai", "anthropic"} and identifier:
        from alignprompt.models.hosted import AnthropicProvider, HostedModel, OpenAIProvider

        provider = (OpenAIProvider if kind == "openai" else AnthropicProvider)(identifier, options)
        return HostedModel(provider, options, budget or Budget(options.budget))
    plugins = plugin_prefixes() - _BUILT_IN
    if kind in plugins:
        return open_plugin_model(kind, identifier, options, budget or Budget(options.budget))
    prefixed = [f"{prefix}:ID" for prefix in (*_PREFIXES, *plugins)]
    raise InputError(unknown_name("model", model, [*LOCAL_MODELS, *prefixed]))


def checked_model(model: Model) -> Model:
    """Return a user's object, or say why it is no model."""
    missing = missing_members(model)
    if "answer" in missing:
        raise InputError(f"model must be a name, such as 'none', or an object that can answer, not {model!r}")
    if missing:
        raise InputError(f"model: the {type(model).__name__} object lacks {' and '.join(missing)}")
    return model


def _local_model(name: str, options: ModelOptions) -> Model:
    if options.scheduler:
        return ClusterModel(name, options)
    return open_local_model(name, options.max_tokens)

"""From a model's name to the model."""

from alignprompt.errors import InputError, unknown_name
from alignprompt.models.adapter_files import is_adapter_folder
from alignprompt.models.cluster import ClusterModel
from alignprompt.models.cost import Budget
from alignprompt.models.local_registry import LOCAL_MODELS, open_local_model
from alignprompt.models.protocol import Model
from alignprompt.settings.models import ModelOptions

ModelLike = Model | str


def open_model(model: ModelLike, options: ModelOptions | None = None, budget: Budget | None = None) -> Model:
    """Return the model that a name stands for. Nothing is loaded or sent until it is asked."""
    if not isinstance(model, str):
        if not hasattr(model, "answer"):
            raise InputError(f"model must be a name, such as 'none', or an object that can answer, not {model!r}")
        return model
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
    raise InputError(unknown_name("model", model, [*LOCAL_MODELS, "hf:ID", "openai:ID", "anthropic:ID"]))


def _local_model(name: str, options: ModelOptions) -> Model:
    if options.scheduler:
        return ClusterModel(name, options)
    return open_local_model(name, options.max_tokens)

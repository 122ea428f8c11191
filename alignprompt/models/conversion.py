"""T5 and BERT checkpoints laid out for CTranslate2, with NumPy alone. Its own converter needs torch."""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs

from alignprompt.models.adapter import Adapter
from alignprompt.models.checkpoints import WEIGHTS, Weights, read_tokenizer, read_weights
from alignprompt.models.hub import CONFIG, read_json

_TOKEN_TYPES = "embeddings.token_type_embeddings.weight"


def convert_t5(source: Path, output: Path) -> None:
    """Write a Flan-T5 checkpoint in float32: eight-bit weights would change too many answers."""
    config, weights, tokens = _checkpoint(source)
    model = specs.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        activation=specs.Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    model.encoder.embeddings[0].weight = model.decoder.embeddings.weight = weights["shared.weight"]
    _fill(model.decoder.projection, weights, "lm_head")
    for side, stack in {"encoder": model.encoder, "decoder": model.decoder}.items():
        stack.scale_embeddings = False
        stack.layer_norm.gamma = weights[f"{side}.final_layer_norm.weight"]
        bias = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        for number, layer in enumerate(stack.layer):
            layer.self_attention.relative_attention_bias = bias
            layer.self_attention.relative_attention_max_distance = np.int32(
                config.get("relative_attention_max_distance", 128)
            )
            _fill_t5_block(layer, weights, f"{side}.block.{number}.layer")
    model.register_source_vocabulary(tokens)
    model.register_target_vocabulary(tokens)
    model.config.bos_token = model.config.decoder_start_token = tokens[config["decoder_start_token_id"]]
    _save(model, output, "float32")


def _fill_t5_block(layer: Any, weights: Weights, block: str) -> None:
    attentions: list[tuple[Any, str, tuple[str, ...]]] = [(layer.self_attention, "SelfAttention", ("qkv", "o"))]
    if hasattr(layer, "attention"):
        attentions.append((layer.attention, "EncDecAttention", ("q", "kv", "o")))
    for step, (attention, kind, fused) in enumerate(attentions):
        attention.queries_scale = 1.0
        attention.layer_norm.gamma = weights[f"{block}.{step}.layer_norm.weight"]
        for linear, letters in zip(attention.linear, fused, strict=True):
            _fill(linear, weights, *(f"{block}.{step}.{kind}.{letter}" for letter in letters))
    last = f"{block}.{len(attentions)}"
    layer.ffn.layer_norm.gamma = weights[f"{last}.layer_norm.weight"]
    for ours, theirs in {"linear_0": "wi_0", "linear_0_noact": "wi_1", "linear_1": "wo"}.items():
        _fill(getattr(layer.ffn, ours), weights, f"{last}.DenseReluDense.{theirs}")


def convert_bert(source: Path, output: Path) -> None:
    """Write a BERT checkpoint with eight-bit weights."""
    config, weights, tokens = _checkpoint(source)
    _save(_bert(config, weights, tokens, with_token_types=False), output, "int8")


def convert_adapted_bert(adapter: Adapter, source: Path, output: Path) -> None:
    """Write a BERT checkpoint with an adapter merged into it, in float32, so that it answers as it did in tuning."""
    config, weights, tokens = _checkpoint(source)
    _save(_bert(config, adapter.merged_into(weights), tokens, with_token_types=True), output, "float32")


def _bert(config: dict[str, Any], weights: Weights, tokens: list[str], *, with_token_types: bool) -> Any:
    stack = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2 if with_token_types else 1,
        embeddings_merge=specs.EmbeddingsMerge.ADD if with_token_types else specs.EmbeddingsMerge.CONCAT,
    )
    stack.scale_embeddings = False
    stack.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    positions = weights["embeddings.position_embeddings.weight"]
    if with_token_types:
        stack.embeddings[1].weight = weights[_TOKEN_TYPES]
        stack.position_encodings.encodings = positions
    else:
        # Every token is of the first segment, so that segment's vector can join the positions.
        stack.position_encodings.encodings = positions + weights[_TOKEN_TYPES][0]
    _fill_norm(stack.layernorm_embedding, weights, "embeddings.LayerNorm")
    for number, layer in enumerate(stack.layer):
        block, (projection, merge) = f"encoder.layer.{number}", layer.self_attention.linear
        _fill(projection, weights, *(f"{block}.attention.self.{part}" for part in ("query", "key", "value")))
        _fill(merge, weights, f"{block}.attention.output.dense")
        _fill_norm(layer.self_attention.layer_norm, weights, f"{block}.attention.output.LayerNorm")
        _fill(layer.ffn.linear_0, weights, f"{block}.intermediate.dense")
        _fill(layer.ffn.linear_1, weights, f"{block}.output.dense")
        _fill_norm(layer.ffn.layer_norm, weights, f"{block}.output.LayerNorm")
    model = specs.TransformerEncoderModelSpec(stack)
    model.register_vocabulary(tokens)
    model.config.unk_token = "[UNK]"
    model.config.layer_norm_epsilon = config.get("layer_norm_eps", 1e-12)
    return model


def _checkpoint(source: Path) -> tuple[dict[str, Any], Weights, list[str]]:
    config = read_json(source / CONFIG)
    tokenizer = read_tokenizer(source)
    tokens = [tokenizer.id_to_token(number) or f"<unused {number}>" for number in range(config["vocab_size"])]
    weights = {name.removeprefix("bert."): array for name, array in read_weights(source / WEIGHTS).items()}
    return config, weights, tokens


def _fill(linear: Any, weights: Weights, *names: str) -> None:
    for part in ("weight", "bias"):
        if arrays := [weights[f"{name}.{part}"] for name in names if f"{name}.{part}" in weights]:
            setattr(linear, part, np.concatenate(arrays) if len(arrays) > 1 else arrays[0])


def _fill_norm(norm: Any, weights: Weights, name: str) -> None:
    # Early checkpoints say gamma and beta.
    norm.gamma = weights.get(f"{name}.weight", weights.get(f"{name}.gamma"))
    norm.beta = weights.get(f"{name}.bias", weights.get(f"{name}.beta"))


def _save(model: Any, output: Path, precision: str) -> None:
    model.validate()
    model.optimize(quantization=precision)
    model.save(str(output))

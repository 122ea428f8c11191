"""The pair classifier in torch: a frozen BERT, low-rank changes to its linear layers, and a head."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import nn
from transformers import BertModel

from alignprompt.models.answer_words import RELATIONS
from alignprompt.models.checkpoints import Weights
from alignprompt.models.name_pairs import POOL_COUNT, ROLE_COUNT, EncodedPair, pooling_weights

RANK = 32
"""In MiniLM this makes 1.3 million weights, under 3 MB at half precision."""
_ROLE_NOISE = 0.02
"""BERT's own initial spread. It makes the roles distinct from the first step."""


class LowRankLinear(nn.Module):  # type: ignore[misc]
    """A linear layer whose weight is changed by `up @ down` (LoRA). The change starts at nothing."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias
        self.down = nn.Parameter(torch.randn(RANK, linear.in_features) / linear.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(linear.out_features, RANK))

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        """Apply the changed weight."""
        rows = states.flatten(end_dim=-2)
        unchanged = nn.functional.linear(rows, self.weight, self.bias)
        return unchanged.addmm_(rows @ self.down.T, self.up.T).unflatten(0, states.shape[:-1])


class PairNetwork(nn.Module):  # type: ignore[misc]
    """Pairs of one length in, a logit for each relation out."""

    def __init__(self, base_folder: Path) -> None:
        super().__init__()
        # An example is seldom seen twice, so dropout would only cost time.
        self.bert = BertModel.from_pretrained(base_folder, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)
        self.bert.pooler = None
        for name, parameter in self.bert.named_parameters():
            parameter.requires_grad = name.endswith(".bias") or "LayerNorm" in name
        for name, module in list(self.bert.named_modules()):
            if isinstance(module, nn.Linear):
                self.bert.set_submodule(name, LowRankLinear(module))
        width = self.bert.config.hidden_size
        first_segment = self.bert.embeddings.token_type_embeddings.weight[0]
        roles = first_segment + _ROLE_NOISE * torch.randn(ROLE_COUNT, width)
        self.bert.embeddings.token_type_embeddings = nn.Embedding.from_pretrained(roles, freeze=False)
        self.head = nn.Linear((POOL_COUNT + 1) * width, len(RELATIONS))

    def forward(self, pairs: Sequence[EncodedPair]) -> torch.Tensor:
        """Return a row of logits a pair."""
        states = self.bert(
            input_ids=torch.tensor([pair.pieces for pair in pairs]),
            token_type_ids=torch.tensor([pair.roles for pair in pairs]),
        ).last_hidden_state
        whole, first, second = (torch.from_numpy(pooling_weights(pairs)) @ states).unbind(dim=1)
        return self.head(torch.cat([whole, first, second, (first - second).abs()], dim=1))

    def tuned_parameters(self) -> dict[str, nn.Parameter]:
        """Return what tuning changes, by the names that an adapter's file gives it."""
        named = self.named_parameters()
        return {name.removeprefix("bert."): parameter for name, parameter in named if parameter.requires_grad}

    def adapter_weights(self) -> Weights:
        """Return a copy of what tuning changes."""
        return {name: parameter.detach().numpy().copy() for name, parameter in self.tuned_parameters().items()}

    def set_adapter_weights(self, weights: Weights) -> None:
        """Take over an adapter's weights."""
        with torch.no_grad():
            for name, parameter in self.tuned_parameters().items():
                parameter.copy_(torch.from_numpy(weights[name]))

"""The networks of `service/conversation/remarks/network.py` in PyTorch, for fitting."""

import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel

from service.conversation.remarks import network

BASE = "sentence-transformers/all-MiniLM-L6-v2"
LEVELS = 63
PIECE_LEVELS = 7
"""A weight is rounded to one of so many steps each way, which is what keeps the file small."""
HAS_BFLOAT16 = torch.cpu.get_capabilities().get("avx512_bf16", False)
"""Where the processor lacks it, it is far slower than full precision."""
SKIM_WIDTH = 48
SKIM_FEATURES = 192


def rounded(matrix, levels):
    scale = matrix.detach().abs().amax(1).clamp_min(1e-8) / levels
    return (matrix.detach() / scale[:, None]).round(), scale


def _table(name, matrix, levels=LEVELS):
    whole, scale = rounded(matrix, levels)
    return {name: whole.to(torch.int8), f"{name}.scale": scale}


def _dense(name, *parts):
    bias = torch.cat([part.bias for part in parts])
    return _table(name, torch.cat([part.weight for part in parts])) | {f"{name}.bias": bias}


def _normal(name, layer):
    return {name: layer.weight, f"{name}.bias": layer.bias}


def _widened(weights, name):
    return weights[name] * weights[f"{name}.scale"][:, None]


def _load(weights, name, *parts):
    """The reverse of `_dense` or `_normal`."""
    matrix = _widened(weights, name) if f"{name}.scale" in weights else weights[name]
    each = zip(parts, matrix.chunk(len(parts)), weights[f"{name}.bias"].chunk(len(parts)), strict=True)
    for part, weight, bias in each:
        part.load_state_dict({"weight": weight, "bias": bias})


class Reader(nn.Module):
    """`kept` are the base's numbers for our pieces, whose meanings are left as they are."""

    def __init__(self, kept, kinds):
        super().__init__()
        self.bert = AutoModel.from_pretrained(
            BASE, hidden_act="gelu_pytorch_tanh", attention_probs_dropout_prob=0.0, attn_implementation="eager"
        )
        self.bert.pooler = None
        whole, scale = rounded(self.bert.embeddings.word_embeddings.weight[kept], PIECE_LEVELS)
        self.meanings = whole * scale[:, None]
        self.bert.embeddings.word_embeddings = nn.Embedding.from_pretrained(self.meanings)
        self.out = nn.Linear(self.bert.config.hidden_size, 1 + len(kinds))

    def rates(self):
        body = [one for one in self.bert.parameters() if one.requires_grad]
        return [{"params": body, "lr": 2e-4}, {"params": self.out.parameters(), "lr": 2e-3}]

    def loss(self, pieces, labels, counts):
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            state = self.bert(input_ids=pieces, attention_mask=pieces != 0).last_hidden_state
        scores = self.out(state.float())
        is_remark = (labels > 0).float()
        each = functional.binary_cross_entropy_with_logits(scores[..., 0], is_remark * 0.998 + 0.001, reduction="none")
        kinds = functional.cross_entropy(scores[..., 1:].transpose(1, 2), (labels - 1).clamp_min(0), reduction="none")
        return ((each + 0.8 * kinds * is_remark) * counts).sum() / counts.sum()

    def weights(self):
        start = self.bert.embeddings
        found = {"places": start.position_embeddings.weight[: network.LONGEST] + start.token_type_embeddings.weight[0]}
        found |= _table("pieces", self.meanings, PIECE_LEVELS)
        for name, parts in self._named_layers():
            found |= _normal(name, *parts) if isinstance(parts[0], nn.LayerNorm) else _dense(name, *parts)
        return found

    def load(self, weights):
        start = self.bert.embeddings
        start.position_embeddings.weight.data[: network.LONGEST] = weights["places"]
        start.token_type_embeddings.weight.data.zero_()
        for name, parts in self._named_layers():
            _load(weights, name, *parts)

    def _named_layers(self):
        yield "start", [self.bert.embeddings.LayerNorm]
        for number, layer in enumerate(self.bert.encoder.layer):
            attention = layer.attention
            yield f"{number}.ask", [attention.self.query, attention.self.key, attention.self.value]
            yield f"{number}.merge", [attention.output.dense]
            yield f"{number}.middle", [attention.output.LayerNorm]
            yield f"{number}.widen", [layer.intermediate.dense]
            yield f"{number}.narrow", [layer.output.dense]
            yield f"{number}.end", [layer.output.LayerNorm]
        yield "out", [self.out]


class Skimmer(nn.Module):
    def __init__(self, meanings):
        super().__init__()
        self.meanings = functional.normalize(meanings) * 10
        self.narrow = nn.Linear(meanings.shape[1], SKIM_WIDTH)
        self.own = nn.Embedding.from_pretrained(torch.zeros(len(meanings), SKIM_WIDTH), freeze=False)
        self.runs = nn.Linear(SKIM_WIDTH * network.SKIMMED, SKIM_FEATURES)
        self.out = nn.Linear(SKIM_FEATURES, 1)

    def rates(self):
        return [{"params": self.parameters(), "lr": 3e-3}]

    def rows(self, pieces):
        return self.narrow(self.meanings[pieces]) + self.own(pieces)

    def loss(self, pieces, labels, _):
        rows = functional.dropout(self.rows(functional.pad(pieces, (network.SKIMMED // 2,) * 2)), 0.25)
        runs = self.runs(rows.unfold(1, network.SKIMMED, 1).transpose(2, 3).flatten(2)).relu()
        odds = self.out(functional.dropout((runs * (pieces != 0)[..., None]).amax(1), 0.2))
        return functional.binary_cross_entropy_with_logits(odds[:, 0], (labels.amax(1) > 0).float())

    def weights(self):
        rows = self.rows(torch.arange(len(self.meanings)))
        return _table("skim.pieces", rows) | _dense("skim.runs", self.runs) | _dense("skim.out", self.out)

    def load(self, weights):
        self.own.weight.data = _widened(weights, "skim.pieces") - self.narrow(self.meanings).detach()
        _load(weights, "skim.runs", self.runs)
        _load(weights, "skim.out", self.out)

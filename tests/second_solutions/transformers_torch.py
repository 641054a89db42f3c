import math

import torch
from torch import nn
from torch.nn import functional as F


class MultiHeadAttention(nn.Module):
    def __init__(self, dim, heads):
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(dim, dim)
        self.key = nn.Linear(dim, dim)
        self.value = nn.Linear(dim, dim)
        self.output = nn.Linear(dim, dim)

    def forward(self, x):
        outs, ws = ([], [])
        for q, k, v in zip(
            *(
                F.linear(x, layer.weight, layer.bias).chunk(self.heads, -1)
                for layer in (self.query, self.key, self.value)
            ),
            strict=True,
        ):
            w = torch.bmm(q, k.mT).div(math.sqrt(q.shape[-1])).log_softmax(2).exp()
            ws.append(w)
            outs.append(w @ v)
        return (self.output(torch.cat(outs, 2)), torch.stack(ws, 1))


class Block(nn.Module):
    def __init__(self, dim, heads, eps=1e-06):
        super().__init__()
        self.scale2, self.scale1 = (nn.Parameter(torch.ones(dim)) for _ in "ab")
        self.contract = nn.Linear(4 * dim, dim)
        self.expand = nn.Linear(dim, 4 * dim)
        self.act = nn.GELU()
        self.attention = MultiHeadAttention(dim, heads)
        self.norm2 = nn.LayerNorm(dim, eps)
        self.norm1 = nn.LayerNorm(dim, eps)

    def forward(self, x):
        o, w = self.attention.forward(self.norm1(x))
        y = torch.addcmul(x, self.scale1, o)
        return (
            torch.addcmul(y, self.scale2, self.contract(self.act(self.expand(self.norm2(y))))),
            w,
        )


def resize_positions(positions, rows, columns):
    G = int((positions.shape[1] - 1) ** 0.5)
    if (rows, columns) == (G, G):
        return positions
    out = positions.new_empty(1, 1 + rows * columns, positions.shape[2])
    out[0, 0] = positions[0, 0]
    out[0, 1:] = (
        F.interpolate(positions[0, 1:].T.reshape(-1, 1, G, G), (rows, columns), mode="bicubic")
        .reshape(-1, rows * columns)
        .T
    )
    return out


class VisionTransformer(nn.Module):
    def __init__(self, channels, patch_size, grid, dim, depth, heads):
        super().__init__()
        self.embed = nn.Conv2d(channels, dim, kernel_size=patch_size, stride=patch_size)
        self.class_token = nn.Parameter(0.02 * torch.randn(1, 1, dim))
        self.positions = nn.Parameter(0.02 * torch.randn(1, 1 + grid * grid, dim))
        self.norm = nn.LayerNorm(dim, eps=1e-06)
        self.P = patch_size
        self.blocks = nn.ModuleList()
        for _ in range(depth):
            self.blocks.append(Block(dim=dim, heads=heads))

    def forward(self, images):
        P = self.P
        p = resize_positions(self.positions, images.shape[2] // P, images.shape[3] // P)
        e = F.unfold(images, P, stride=P).mT @ self.embed.weight.flatten(1).T + self.embed.bias
        x = torch.hstack([(self.class_token + p[:, :1]).repeat(len(e), 1, 1), e + p[:, 1:]])
        ws = []
        for b in self.blocks:
            x, w = b(x)
            ws += [w]
        return (self.norm(x), ws)


def contrastive_loss(a, b, temperature):
    u = torch.stack([a, b], 1).flatten(0, 1)
    c = F.cosine_similarity(u[:, None], u[None], dim=2) / temperature
    rows = torch.arange(len(u))  # a GPU accepts indices from the CPU
    own = torch.diag(torch.full((len(u),), math.inf)).to(c.device)
    return ((c - own).logsumexp(1) - c[rows, rows ^ 1]).mean()

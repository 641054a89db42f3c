"""A vision transformer in PyTorch, and a loss that trains it without labels."""

import math
from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class MultiHeadAttention(nn.Module):
    """Self-attention with several heads. The layers are given; write `forward`.

    `query`, `key` and `value` each project the tokens. Head 0 takes the first D / heads features
    of each projection, head 1 the next, and so on. Each head does scaled dot-product attention
    at its own width, where scores may be in the thousands. The heads' results are put side by
    side in the same order and passed through `output`. Gradients reach the input and the layers.

    Do not use `nn.MultiheadAttention`, `F.multi_head_attention_forward` or
    `F.scaled_dot_product_attention`.

    Args:
        dim: D, the width of a token.
        heads: A divisor of D.

    Example:
        >>> out, weights = MultiHeadAttention(6, heads=2)(torch.ones(1, 4, 6))
        >>> out.shape, weights.shape
        (torch.Size([1, 4, 6]), torch.Size([1, 2, 4, 4]))
        >>> weights[0, 0, 0].detach()
        tensor([0.2500, 0.2500, 0.2500, 0.2500])
    """

    def __init__(self, dim: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(dim, dim)
        self.key = nn.Linear(dim, dim)
        self.value = nn.Linear(dim, dim)
        self.output = nn.Linear(dim, dim)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Map (N, T, D) tokens to `out` (N, T, D) and `weights` (N, heads, T, T).

        Each row of the weights belongs to one query, and sums to 1.
        """
        # YOUR CODE HERE
        raise NotImplementedError("transformers.MultiHeadAttention is not written yet")


class Block(nn.Module):
    """A transformer block: attention, then an MLP, each as a residual branch.

    Each branch normalises its own input, and its result is multiplied by a learned scale for
    each feature before it is added. Gradients reach the input and every parameter. Published
    weights are loaded by name, so the block has exactly these parts:

    - `norm1` and `norm2`: an `nn.LayerNorm` with the given `eps` for each branch.
    - `attention`: your `MultiHeadAttention`.
    - `expand` and `contract`: the MLP's two `nn.Linear` layers, from D to 4 D and back, with
      the exact GELU between them.
    - `scale1` and `scale2`: an `nn.Parameter` of shape (D,) for each branch, starting as ones.
      They share no memory.

    Do not use `nn.TransformerEncoderLayer`.

    Args:
        dim: D, the width of a token.
        heads: A divisor of D.
        eps: Added to the variance in both norms.

    Example:
        >>> block = Block(4, heads=2)
        >>> sum(parameter.numel() for parameter in block.parameters())
        252
        >>> block(torch.ones(1, 3, 4))[0].shape
        torch.Size([1, 3, 4])
    """

    def __init__(self, dim: int, heads: int, eps: float = 1e-6) -> None:
        super().__init__()
        # YOUR CODE HERE
        raise NotImplementedError("transformers.Block is not written yet")

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Map (N, T, D) tokens to `out` (N, T, D) and the attention's `weights`."""
        # YOUR CODE HERE
        raise NotImplementedError("transformers.Block is not written yet")


def resize_positions(positions: Tensor, rows: int, columns: int) -> Tensor:
    """Adapt position embeddings, learned on a square grid of patches, to another grid.

    The class token's embedding is kept as it is. The others are resized as an image with D
    channels, by `F.interpolate` in bicubic mode, with `align_corners=False` and no antialiasing.
    Gradients reach `positions`.

    Args:
        positions: (1, 1 + G * G, D): the class token's embedding, then those of a G by G grid
            in reading order.
        rows: The height of the new grid, in patches.
        columns: Its width.

    Returns:
        (1, 1 + rows * columns, D), in the same order.

    Example:
        >>> positions = torch.tensor([9.0, 0, 2, 4, 6]).reshape(1, 5, 1)
        >>> resize_positions(positions, 1, 2).flatten()
        tensor([9., 2., 4.])
    """
    # YOUR CODE HERE
    raise NotImplementedError("transformers.resize_positions is not written yet")


class VisionTransformer(nn.Module):
    """A ViT that returns a feature vector for each token.

    Add one part to those given: `blocks`, an `nn.ModuleList` of `depth` separate `Block`s with
    their default `eps`.

    `embed` turns each patch into a token, and the tokens are listed in reading order, after
    `class_token`. Every token gets its entry of `positions`, resized to the images' grid by
    `resize_positions`. All pass through `blocks` in turn, and last through `norm`. Gradients
    reach the images and every parameter.

    Args:
        channels: C, the channels of an image.
        patch_size: P, the side of a patch.
        grid: The side, in patches, of the square grid for which positions are learned.
        dim: D, the width of a token.
        depth: The number of blocks.
        heads: A divisor of D.

    Example:
        >>> model = VisionTransformer(channels=3, patch_size=4, grid=2, dim=8, depth=3, heads=2)
        >>> tokens, weights = model(torch.ones(5, 3, 8, 12))
        >>> tokens.shape, len(weights), weights[0].shape
        (torch.Size([5, 7, 8]), 3, torch.Size([5, 2, 7, 7]))
    """

    def __init__(
        self, channels: int, patch_size: int, grid: int, dim: int, depth: int, heads: int
    ) -> None:
        super().__init__()
        self.embed = nn.Conv2d(channels, dim, kernel_size=patch_size, stride=patch_size)
        self.class_token = nn.Parameter(0.02 * torch.randn(1, 1, dim))
        self.positions = nn.Parameter(0.02 * torch.randn(1, 1 + grid * grid, dim))
        self.norm = nn.LayerNorm(dim, eps=1e-6)
        # YOUR CODE HERE
        raise NotImplementedError("transformers.VisionTransformer is not written yet")

    def forward(self, images: Tensor) -> tuple[Tensor, list[Tensor]]:
        """Map (N, C, H, W) images, whose sides are any multiples of P, to features.

        Returns:
            `tokens` (N, 1 + T, D) for T patches, and `weights`, a list with each block's
            (N, heads, 1 + T, 1 + T) attention weights, from the first block to the last.
        """
        # YOUR CODE HERE
        raise NotImplementedError("transformers.VisionTransformer is not written yet")


def contrastive_loss(a: Tensor, b: Tensor, temperature: float) -> Tensor:
    """How badly each of 2 N views picks out its partner from among the other 2 N - 1.

    A view's logits are its cosine similarities to all the other views, in `a` and in `b`, divided
    by the temperature. The loss is the cross-entropy with its partner as the right answer,
    averaged over all 2 N views. Gradients reach both inputs. They may be on a GPU, so put any
    mask or labels that you make on their device.

    Args:
        a: (N, D) embeddings, of any length but zero. N may be 1.
        b: (N, D), likewise. Row n of `a` and row n of `b` are partners.
        temperature: As small as 0.001.

    Returns:
        A tensor with no axes.

    Example:
        >>> a = torch.tensor([[1.0, 0], [0, 1]])
        >>> contrastive_loss(a, 5 * a, temperature=1 / math.log(2))
        tensor(0.6931)
    """
    # YOUR CODE HERE
    raise NotImplementedError("transformers.contrastive_loss is not written yet")


# The publisher's name for each part, and ours.
_DINOV2_NAMES = {
    "embeddings.patch_embeddings.projection": "embed",
    "embeddings.cls_token": "class_token",
    "embeddings.position_embeddings": "positions",
    "encoder.layer": "blocks",
    "attention.attention": "attention",
    "output.dense": "output",
    "layer_scale1.lambda1": "scale1",
    "layer_scale2.lambda1": "scale2",
    "mlp.fc1": "expand",
    "mlp.fc2": "contract",
    "layernorm": "norm",
}


def dinov2_small(published: Mapping[str, Tensor]) -> VisionTransformer:
    """Your `VisionTransformer`, holding the weights of "facebook/dinov2-small". This is given."""
    renamed = {}
    for name, tensor in published.items():
        for theirs, ours in _DINOV2_NAMES.items():
            name = name.replace(theirs, ours)
        renamed[name] = tensor
    del renamed["embeddings.mask_token"]  # stands for hidden patches, in pre-training only
    model = VisionTransformer(channels=3, patch_size=14, grid=37, dim=384, depth=12, heads=6)
    model.load_state_dict(renamed)
    return model.eval()

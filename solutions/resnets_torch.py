"""ResNet-18, and what can be done with a trained one."""

import copy
from collections.abc import Collection

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor, nn
from torch.nn import functional as F

from .normalization import IMAGENET_MEAN, IMAGENET_STD


class BasicBlock(nn.Module):
    """A residual block: the ReLU of the sum of a branch and a shortcut.

    The branch is `conv1`, `bn1`, a ReLU, `conv2` and `bn2`. Both convolutions are 3 × 3 with
    padding 1, and give `out_channels` channels; only `conv1` has the stride.

    The shortcut is the input itself if the stride is 1 and the number of channels stays the same.
    Otherwise it is `downsample`, an `nn.Sequential` of a 1 × 1 convolution with the stride, and a
    batch norm.

    Use these attribute names, and add no other parameters. No convolution has a bias, and each
    batch norm is an `nn.BatchNorm2d` with its default settings. The check loads its own weights.

    Example:
        >>> block = BasicBlock(4, 8, stride=2)
        >>> block(torch.ones(2, 4, 6, 9)).shape
        torch.Size([2, 8, 3, 5])
        >>> block.state_dict()["downsample.0.weight"].shape
        torch.Size([8, 4, 1, 1])
    """

    def __init__(self, in_channels: int, out_channels: int, stride: int = 1) -> None:
        super().__init__()
        ### BEGIN SOLUTION
        self.conv1 = nn.Conv2d(in_channels, out_channels, 3, stride, padding=1, bias=False)
        self.bn1 = nn.BatchNorm2d(out_channels)
        self.conv2 = nn.Conv2d(out_channels, out_channels, 3, padding=1, bias=False)
        self.bn2 = nn.BatchNorm2d(out_channels)
        self.downsample: nn.Module = nn.Identity()
        if stride != 1 or in_channels != out_channels:
            self.downsample = nn.Sequential(
                nn.Conv2d(in_channels, out_channels, 1, stride, bias=False),
                nn.BatchNorm2d(out_channels),
            )
        ### END SOLUTION

    def forward(self, x: Tensor) -> Tensor:
        """Map (N, in_channels, H, W) to (N, out_channels, ceil(H / stride), ceil(W / stride))."""
        ### BEGIN SOLUTION
        hidden = F.relu(self.bn1(self.conv1(x)))
        branch = self.bn2(self.conv2(hidden))
        return F.relu(branch + self.downsample(x))
        ### END SOLUTION


def make_stage(in_channels: int, out_channels: int, blocks: int, stride: int) -> nn.Sequential:
    """A run of basic blocks, of which the first alone changes the size and the channels.

    Args:
        in_channels: Channels of the stage's input.
        out_channels: Channels of every block's output.
        blocks: How many blocks, 1 or more. Each has weights of its own.
        stride: The stride of the stage as a whole.

    Returns:
        A flat `nn.Sequential` of the blocks, which are therefore named "0", "1" and so on.

    Example:
        >>> stage = make_stage(4, 8, blocks=3, stride=2)
        >>> len(stage), stage(torch.ones(2, 4, 8, 8)).shape
        (3, torch.Size([2, 8, 4, 4]))
    """
    ### BEGIN SOLUTION
    first = BasicBlock(in_channels, out_channels, stride)
    rest = [BasicBlock(out_channels, out_channels) for _ in range(blocks - 1)]
    return nn.Sequential(first, *rest)
    ### END SOLUTION


class ResNet18(nn.Module):
    """ResNet-18, under the attribute names that its published weights use.

    In order, with w for `width`:

    - `conv1`, a 7 × 7 convolution from 3 to w channels with stride 2, padding 3 and no bias;
    - `bn1`, a batch norm; a ReLU; and 3 × 3 max pooling with stride 2 and padding 1;
    - `layer1` to `layer4`, stages of two blocks, with w, 2w, 4w and 8w channels and with strides
      1, 2, 2 and 2;
    - the mean of each channel over all positions, however many there are;
    - `fc`, an `nn.Linear` that gives the logits.

    The check builds a narrow network and loads its own weights.

    Example:
        >>> model = ResNet18(num_classes=5, width=4)
        >>> model(torch.ones(2, 3, 64, 96)).shape
        torch.Size([2, 5])
        >>> model.state_dict()["layer4.1.conv2.weight"].shape
        torch.Size([32, 32, 3, 3])
    """

    def __init__(self, num_classes: int = 1000, width: int = 64) -> None:
        super().__init__()
        ### BEGIN SOLUTION
        self.conv1 = nn.Conv2d(3, width, 7, stride=2, padding=3, bias=False)
        self.bn1 = nn.BatchNorm2d(width)
        self.layer1 = make_stage(width, width, blocks=2, stride=1)
        self.layer2 = make_stage(width, 2 * width, blocks=2, stride=2)
        self.layer3 = make_stage(2 * width, 4 * width, blocks=2, stride=2)
        self.layer4 = make_stage(4 * width, 8 * width, blocks=2, stride=2)
        self.fc = nn.Linear(8 * width, num_classes)
        ### END SOLUTION

    def forward(self, x: Tensor) -> Tensor:
        """Map (N, 3, H, W) images of any size to (N, num_classes) logits."""
        ### BEGIN SOLUTION
        x = F.relu(self.bn1(self.conv1(x)))
        x = F.max_pool2d(x, 3, stride=2, padding=1)
        x = self.layer4(self.layer3(self.layer2(self.layer1(x))))
        return self.fc(x.mean(dim=(2, 3)))
        ### END SOLUTION


def preprocess(
    image: NDArray[np.uint8],
    size: int = 224,
    mean: ArrayLike = IMAGENET_MEAN,
    std: ArrayLike = IMAGENET_STD,
) -> Tensor:
    """Turn a photograph into a network's input: crop, resize and z-score it.

    The crop is the largest central square. Where an odd number of rows or columns must go, the
    bottom or the right loses the extra one. Resize floats, not bytes, as `F.interpolate` does with
    `mode="bilinear"` and `antialias=True`.

    Args:
        image: (H, W, 3) uint8, or (H, W) for a grey image, which counts as three equal channels.
        size: The side of the result.
        mean: One number, or one for each channel, for pixels scaled to [0, 1].
        std: Likewise. Either may be a tuple or a NumPy array, which may be float64.

    Returns:
        A (3, size, size) float32 tensor.

    Example:
        >>> image = np.array([[0, 51, 51, 255], [0, 153, 153, 255]], dtype=np.uint8)
        >>> preprocess(image, size=1, mean=0.2, std=0.5).flatten()
        tensor([0.4000, 0.4000, 0.4000])
    """
    ### BEGIN SOLUTION
    if image.ndim == 2:
        image = np.stack([image] * 3, axis=-1)
    height, width = image.shape[:2]
    side = min(height, width)
    top, left = (height - side) // 2, (width - side) // 2
    square = image[top : top + side, left : left + side]
    batch = torch.from_numpy(square.astype(np.float32)).permute(2, 0, 1)[None]
    pixels = F.interpolate(batch, (size, size), mode="bilinear", antialias=True)[0] / 255
    centre = torch.tensor(mean, dtype=torch.float32).reshape(-1, 1, 1)
    scale = torch.tensor(std, dtype=torch.float32).reshape(-1, 1, 1)
    return ((pixels - centre) / scale).contiguous()
    ### END SOLUTION


def top_classes(model: nn.Module, x: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """The k most probable classes of each image, the most probable first.

    Puts the model in evaluation mode and leaves it there, and records no graph for autograd. The
    check supplies a small model.

    Args:
        model: Maps images to (N, K) logits.
        x: (N, C, H, W) images.
        k: How many classes, at most K.

    Returns:
        (N, k) probabilities, from a softmax over all K classes, and the (N, k) integer classes.

    Example:
        >>> x = torch.tensor([1.0, 6, 3]).log().reshape(1, 3, 1, 1)
        >>> top_classes(nn.Flatten(), x, k=2)
        (tensor([[0.6000, 0.3000]]), tensor([[1, 2]]))
    """
    ### BEGIN SOLUTION
    model.eval()
    with torch.no_grad():
        probabilities, classes = model(x).softmax(dim=1).topk(k, dim=1)
    return probabilities, classes
    ### END SOLUTION


def adapt(model: nn.Module, num_classes: int, trainable: Collection[str] = ()) -> nn.Module:
    """A copy of a trained classifier, with a new last layer and a frozen body.

    The copy shares no tensor with `model`, which stays as it was. Its `fc` is a new `nn.Linear`
    with a bias, on the device and of the dtype of the old one. The parameters of `fc` and of the
    `trainable` children require gradients, and no others do, whatever was frozen in `model`.
    The check supplies a small model, once on torch's "meta" device, which stands in for a GPU.

    Args:
        model: Any module whose last layer is an `nn.Linear` called `fc`.
        num_classes: The number of outputs of the new `fc`.
        trainable: Whole names of direct children of the model, such as "layer4" or "bn1".

    Example:
        >>> model = nn.ModuleDict({"body": nn.Linear(3, 4), "fc": nn.Linear(4, 9)})
        >>> new = adapt(model, num_classes=2)
        >>> [(name, tuple(p.shape)) for name, p in new.named_parameters() if p.requires_grad]
        [('fc.weight', (2, 4)), ('fc.bias', (2,))]
    """
    ### BEGIN SOLUTION
    new = copy.deepcopy(model)
    for name, parameter in new.named_parameters():
        parameter.requires_grad_(name.split(".")[0] in trainable)
    old = model.get_parameter("fc.weight")
    new.fc = nn.Linear(old.shape[1], num_classes).to(old.device, old.dtype)
    return new
    ### END SOLUTION


def train_mode(model: nn.Module) -> None:
    """Like `model.train()`, except that frozen batch norms are put in evaluation mode.

    An `nn.BatchNorm2d`, at any depth, is frozen if neither its weight nor its bias requires a
    gradient. Every other module ends in training mode, whichever mode it was in before. Nothing
    else changes. The check supplies a small model.

    Example:
        >>> model = nn.Sequential(nn.BatchNorm2d(2).requires_grad_(False), nn.BatchNorm2d(2))
        >>> train_mode(model)
        >>> [layer.training for layer in model]
        [False, True]
    """
    ### BEGIN SOLUTION
    model.train()
    for module in model.modules():
        learns = any(parameter.requires_grad for parameter in module.parameters())
        if isinstance(module, nn.BatchNorm2d) and not learns:
            module.eval()
    ### END SOLUTION


def saliency(model: nn.Module, x: Tensor, classes: Tensor) -> Tensor:
    """How strongly each pixel moves a class's logit.

    A pixel's saliency is the largest absolute value, over its channels, of the gradient of the
    logit. `x` is left as it is, still requiring no gradient, and so is the `.grad` of every
    parameter. The check supplies a small model.

    Args:
        model: Maps images to (N, K) logits. It is already in evaluation mode.
        x: (N, C, H, W) images.
        classes: (N,) the class to explain in each image.

    Returns:
        An (N, H, W) tensor that requires no gradient.

    Example:
        >>> model = nn.Sequential(nn.Flatten(), nn.Linear(2, 1))
        >>> model[1].weight.data = torch.tensor([[2.0, -3]])
        >>> saliency(model, torch.ones(1, 2, 1, 1), torch.tensor([0]))
        tensor([[[3.]]])
    """
    ### BEGIN SOLUTION
    x = x.detach().requires_grad_()
    scores = model(x).gather(1, classes[:, None])
    (grad_x,) = torch.autograd.grad(scores.sum(), x)
    return grad_x.abs().amax(dim=1)
    ### END SOLUTION


def grad_cam(model: nn.Module, layer: nn.Module, x: Tensor, classes: Tensor) -> Tensor:
    """Where one layer's feature maps hold evidence for a class.

    Each channel of the layer's output is weighted by the mean, over positions, of the gradient of
    the class's logit with respect to that channel. The result is the ReLU of the weighted sum of
    the channels, neither resized nor rescaled.

    It works on a frozen model too. No hook stays on the layer, `x` still requires no gradient
    afterwards, and the `.grad` of every parameter is left as it is. The check supplies a small
    model and one of its layers.

    Args:
        model: Maps images to (N, K) logits. It is already in evaluation mode.
        layer: A module that `model` calls once, and whose output is (N, M, h, w).
        x: (N, C, H, W) images.
        classes: (N,) the class to explain in each image.

    Returns:
        An (N, h, w) tensor that requires no gradient.

    Example:
        >>> model = nn.Sequential(nn.Identity(), nn.AvgPool2d((1, 2)), nn.Flatten())
        >>> x = torch.tensor([[[[4.0, -2]], [[1, 1]]]])
        >>> grad_cam(model, model[0], x, torch.tensor([0]))
        tensor([[[2., 0.]]])
    """
    ### BEGIN SOLUTION
    outputs: list[Tensor] = []
    with layer.register_forward_hook(lambda module, inputs, output: outputs.append(output)):
        logits = model(x.detach().requires_grad_())
    maps = outputs[0]
    (grad_maps,) = torch.autograd.grad(logits.gather(1, classes[:, None]).sum(), maps)
    weights = grad_maps.mean(dim=(2, 3), keepdim=True)
    return F.relu((weights * maps).sum(dim=1)).detach()
    ### END SOLUTION


def fool(
    model: nn.Module, x: Tensor, targets: Tensor, epsilon: float, step: float, steps: int
) -> Tensor:
    """Change images slightly, so that a model takes them for the classes `targets`.

    Start from `x`. In each step, move every value by `step` against the sign of the gradient of
    the cross-entropy with the targets, taken at the current images. A value whose gradient is 0
    stays. Then clip every value to within `epsilon` of its value in `x`, and to [0, 1]. Always
    take all the steps.

    `x` is left as it is, still requiring no gradient, and so is the `.grad` of every parameter.
    The check supplies a small model.

    Args:
        model: Maps images in [0, 1] to (N, K) logits. It is already in evaluation mode.
        x: (N, C, H, W) images in [0, 1].
        targets: (N,) the class wanted for each image.
        epsilon: The most by which any value may change in all.
        step: The size of one step.
        steps: How many steps, 1 or more.

    Returns:
        (N, C, H, W) images that require no gradient.

    Example:
        >>> x = torch.tensor([[[[0.9, 0.5]]]])
        >>> fool(nn.Flatten(), x, torch.tensor([0]), epsilon=0.25, step=0.1, steps=3)
        tensor([[[[1.0000, 0.2500]]]])
    """
    ### BEGIN SOLUTION
    changed = x
    for _ in range(steps):
        changed = changed.detach().requires_grad_()
        loss = F.cross_entropy(model(changed), targets)
        (gradient,) = torch.autograd.grad(loss, changed)
        changed = changed - step * gradient.sign()
        changed = changed.clamp(x - epsilon, x + epsilon).clamp(0, 1)
    return changed.detach()
    ### END SOLUTION

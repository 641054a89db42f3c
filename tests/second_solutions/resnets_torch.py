"""In-place ReLUs, one image at a time, and gradients from `torch.func` and `backward`."""

import copy

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

from .normalization import IMAGENET_MEAN, IMAGENET_STD


class BasicBlock(nn.Module):
    def __init__(self, in_channels, out_channels, stride=1):
        super().__init__()
        self.downsample = None
        if (stride, in_channels) != (1, out_channels):
            projection = nn.Conv2d(in_channels, out_channels, 1, stride, bias=False)
            self.downsample = nn.Sequential(projection, nn.BatchNorm2d(out_channels))
        self.bn2, self.bn1 = nn.BatchNorm2d(out_channels), nn.BatchNorm2d(out_channels)
        self.conv2 = nn.Conv2d(out_channels, out_channels, 3, padding="same", bias=False)
        self.conv1 = nn.Conv2d(in_channels, out_channels, 3, stride, 1, bias=False)
        self.relu = nn.ReLU(inplace=True)

    def forward(self, x):
        out = self.bn2(self.conv2(self.relu(self.bn1(self.conv1(x)))))
        out += x if self.downsample is None else self.downsample(x)
        return self.relu(out)


def make_stage(in_channels, out_channels, blocks, stride):
    stage = nn.Sequential()
    for _ in range(blocks):
        stage.append(BasicBlock(in_channels, out_channels, stride))
        in_channels, stride = out_channels, 1
    return stage


class ResNet18(nn.Module):
    def __init__(self, num_classes=1000, width=64):
        super().__init__()
        self.conv1 = nn.Conv2d(3, width, 7, 2, 3, bias=False)
        self.bn1 = nn.BatchNorm2d(width)
        self.relu, self.pool = nn.ReLU(inplace=True), nn.MaxPool2d(3, 2, 1)
        for i, (before, after) in enumerate([(1, 1), (1, 2), (2, 4), (4, 8)], start=1):
            stage = make_stage(before * width, after * width, 2, after // before)
            self.add_module(f"layer{i}", stage)
        self.average, self.flatten = nn.AdaptiveAvgPool2d(1), nn.Flatten()
        self.fc = nn.Linear(8 * width, num_classes)

    def forward(self, x):
        for child in self.children():
            x = child(x)
        return x


def preprocess(image, size=224, mean=IMAGENET_MEAN, std=IMAGENET_STD):
    scores = (np.atleast_3d(image) / 255 * np.ones(3) - mean) / std
    side = min(image.shape[:2])
    x = torch.from_numpy(scores).movedim(2, 0)
    for dim in [1, 2]:
        x = x.narrow(dim, (x.shape[dim] - side) // 2, side)
    return F.interpolate(x[:, None], size, mode="bilinear", antialias=True)[:, 0].float()


@torch.inference_mode()
def top_classes(model, x, k):
    logits = model.train(False)(x)
    classes = logits.argsort(dim=1, descending=True)[:, :k]
    return (logits.gather(1, classes) - logits.logsumexp(1, keepdim=True)).exp(), classes


def adapt(model, num_classes, trainable=()):
    old = model.fc.weight
    head = nn.Linear(model.fc.in_features, num_classes, device=old.device, dtype=old.dtype)
    new = copy.deepcopy(model, memo={id(model.fc): head}).requires_grad_(False)
    for name in ["fc", *trainable]:
        new.get_submodule(name).requires_grad_()
    return new


def train_mode(model):
    learns = any(parameter.requires_grad for parameter in model.parameters())
    model.training = learns or not isinstance(model, nn.BatchNorm2d)
    for child in model.children():
        train_mode(child)


def saliency(model, x, classes):
    maps = []
    for image, label in zip(x, classes, strict=True):
        gradient = torch.func.grad(lambda one, label: model(one[None])[0, label])(image, label)
        maps.append(gradient.abs().max(dim=0).values)
    return torch.stack(maps).detach()


def grad_cam(model, layer, x, classes):
    leaves = []

    def cut(module, inputs, output):
        leaves.append(output.detach().requires_grad_())
        return leaves[-1].clone()

    handle = layer.register_forward_hook(cut)
    try:
        logits = model(x)
    finally:
        handle.remove()
    logits.backward(F.one_hot(classes, logits.shape[1]).to(logits), inputs=leaves)
    (maps,) = leaves
    return torch.einsum("nm,nmij->nij", maps.grad.flatten(2).mean(2), maps.data).clamp(min=0)


def fool(model, x, targets, epsilon, step, steps):
    change = torch.zeros_like(x, requires_grad=True)
    low, high = (-x).clamp(min=-epsilon), (1 - x).clamp(max=epsilon)
    for _ in range(steps):
        F.cross_entropy(model(x + change), targets, reduction="sum").backward(inputs=[change])
        with torch.no_grad():
            change.copy_((change - step * change.grad.sign()).clamp(low, high))
        change.grad = None
    return x + change.detach()

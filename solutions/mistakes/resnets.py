"""Mistakes in the chapter on residual networks."""

from autograder.declare import Mistake

SUM = "F.relu(branch + self.downsample(x))"
PROJECTS = "stride != 1 or in_channels != out_channels"
REST = "[BasicBlock(out_channels, out_channels) for _ in range(blocks - 1)]"
NEW_FC = "new.fc = nn.Linear(old.shape[1], num_classes).to(old.device, old.dtype)"
INPUT_GRADIENT = "(grad_x,) = torch.autograd.grad(scores.sum(), x)"
HOOK = "layer.register_forward_hook(lambda module, inputs, output: outputs.append(output))"

MISTAKES = [
    Mistake(
        "residual_backward",
        "following the branch only. The input reaches the output by two paths, and its gradient "
        "is the sum over both.",
        {"grad_out + grad_z": "grad_z"},
    ),
    Mistake(
        "residual_backward",
        "adding 1 for the shortcut. Its derivative is 1, and the chain rule multiplies that by "
        "the gradient that arrives.",
        {"grad_out + grad_z": "1 + grad_z"},
    ),
    Mistake(
        "residual_backward",
        "passing the gradient through every hidden unit. A ReLU that is off passes none.",
        {" * (hidden > 0)": ""},
    ),
    Mistake(
        "residual_backward",
        "giving the ReLU a slope of 1 at exactly 0. The docstring asks for 0 there.",
        {"(hidden > 0)": "(X @ W1 >= 0)"},
    ),
    Mistake(
        "residual_backward",
        "averaging the weights' gradients over the batch. The gradient that arrives already "
        "holds the loss's 1/N.",
        {"X.T @ grad_z": "X.T @ grad_z / len(X)", "T @ grad_out": "T @ grad_out / len(X)"},
    ),
    Mistake(
        "residual_backward",
        "using the values before the ReLU for the second layer's gradient. That layer's input is "
        "what the ReLU gave.",
        {"hidden.T": "(X @ W1).T"},
    ),
    Mistake(
        "BasicBlock",
        "leaving the shortcut out of the sum. That is a plain block.",
        {SUM: "F.relu(branch)"},
    ),
    Mistake(
        "BasicBlock",
        "applying the second ReLU before the sum and not after it. The branch must be able to "
        "subtract from the input too.",
        {SUM: "F.relu(branch) + self.downsample(x)"},
    ),
    Mistake(
        "BasicBlock",
        "a ReLU both before and after the sum. The branch ends with its batch norm.",
        {SUM: "F.relu(F.relu(branch) + self.downsample(x))"},
    ),
    Mistake(
        "BasicBlock",
        "returning the sum as it is. A ReLU follows it.",
        {SUM: "branch + self.downsample(x)"},
    ),
    Mistake(
        "BasicBlock",
        "projecting the shortcut only when there is a stride. A change in the number of channels "
        "needs it too.",
        {PROJECTS: "stride != 1"},
    ),
    Mistake(
        "BasicBlock",
        "projecting the shortcut only when the channels change. A stride needs it too.",
        {PROJECTS: "in_channels != out_channels"},
    ),
    Mistake(
        "BasicBlock",
        "projecting every shortcut. Where the shapes agree, the input must pass untouched.",
        {PROJECTS: "True"},
    ),
    Mistake(
        "BasicBlock",
        "convolutions with a bias, which is PyTorch's default. The batch norm that follows would "
        "cancel it, and the published weights have none.",
        {
            "stride, padding=1, bias=False": "stride, padding=1",
            "3, padding=1, bias=False": "3, padding=1",
            "1, stride, bias=False": "1, stride",
        },
    ),
    Mistake(
        "BasicBlock",
        "no ReLU between the two convolutions, which leaves the branch linear.",
        {"F.relu(self.bn1(self.conv1(x)))": "self.bn1(self.conv1(x))"},
    ),
    Mistake(
        "BasicBlock",
        "using the first batch norm twice. Each convolution has its own.",
        {"self.bn2(self": "self.bn1(self"},
    ),
    Mistake(
        "make_stage",
        "giving every block the stride. The stage as a whole shrinks the image once.",
        {"(out_channels, out_channels)": "(out_channels, out_channels, stride)"},
    ),
    Mistake(
        "make_stage",
        "one block too many. The first block counts.",
        {"blocks - 1": "blocks"},
    ),
    Mistake(
        "make_stage",
        "repeating one block object. Multiplying a list copies references, so those blocks "
        "share their weights.",
        {REST: "[BasicBlock(out_channels, out_channels)] * (blocks - 1)"},
    ),
    Mistake(
        "make_stage",
        "always making two blocks. Deeper networks have longer stages.",
        {"blocks - 1": "1"},
    ),
    Mistake(
        "ResNet18",
        "no ReLU in the stem. It has no parameters, so published weights would load without "
        "complaint.",
        {"F.relu(self.bn1(self.conv1(x)))": "self.bn1(self.conv1(x))"},
    ),
    Mistake(
        "ResNet18",
        "no max pooling in the stem. The stem shrinks the image twice.",
        {"F.max_pool2d(x, 3, stride=2, padding=1)": "x"},
    ),
    Mistake(
        "ResNet18",
        "max pooling with no padding, which shifts every window.",
        {"stride=2, padding=1": "stride=2"},
    ),
    Mistake(
        "ResNet18",
        "max pooling over 2 × 2 windows. Those of ResNet are larger, and overlap.",
        {"3, stride=2, padding=1": "2"},
    ),
    Mistake(
        "ResNet18",
        "a stride in the first stage. The stem has just shrunk the image, so that stage keeps "
        "its size.",
        {"stride=1": "stride=2"},
    ),
    Mistake(
        "ResNet18",
        "taking each channel's maximum at the end. The last layer expects its mean.",
        {"x.mean(": "x.amax("},
    ),
    Mistake(
        "ResNet18",
        "ending with a softmax. The network returns logits.",
        {"dim=(2, 3)))": "dim=(2, 3))).softmax(dim=1)"},
    ),
    Mistake(
        "ResNet18",
        "squeezing out every axis of length 1. A batch of one image then loses its first axis too.",
        {"x.mean(dim=(2, 3))": "x.mean(dim=(2, 3)).squeeze()"},
    ),
    Mistake(
        "preprocess",
        "squeezing the whole photograph into a square, which distorts what it shows.",
        {"image[top : top + side, left : left + side]": "image"},
    ),
    Mistake(
        "preprocess",
        "cropping at the top left corner. The square should be central.",
        {"(height - side) // 2, (width - side) // 2": "0, 0"},
    ),
    Mistake(
        "preprocess",
        "dropping the odd row or column at the top or left. It goes at the bottom or right.",
        {"height - side": "height - side + 1", "width - side": "width - side + 1"},
    ),
    Mistake(
        "preprocess",
        "shrinking without antialiasing. Most pixels then have no say in the result.",
        {", antialias=True": ""},
    ),
    Mistake(
        "preprocess",
        "z-scoring values that run to 255. The statistics are for pixels in [0, 1].",
        {" / 255": ""},
    ),
    Mistake(
        "preprocess",
        "returning a batch of one. The caller stacks images into a batch.",
        {"antialias=True)[0]": "antialias=True)"},
    ),
    Mistake(
        "preprocess",
        "halving the image's side and the square's side separately, which rounds twice. Halve "
        "what is left over.",
        {
            "(height - side) // 2": "height // 2 - side // 2",
            "(width - side) // 2": "width // 2 - side // 2",
        },
    ),
    Mistake(
        "preprocess",
        "returning float64, which NumPy's arrays bring with them. A network's weights are float32.",
        {".contiguous()": ".double()"},
    ),
    Mistake(
        "preprocess",
        "letting float64 statistics promote the result. A tensor keeps the dtype of its array.",
        {"mean, dtype=torch.float32": "mean", "std, dtype=torch.float32": "std"},
    ),
    Mistake(
        "top_classes",
        "leaving the model in training mode. Batch norm then uses the statistics of these few "
        "images, and overwrites the stored ones.",
        {"model.eval()": "pass"},
    ),
    Mistake(
        "top_classes",
        "returning logits. They become probabilities through a softmax.",
        {".softmax(dim=1)": ""},
    ),
    Mistake(
        "top_classes",
        "a softmax over the images. The probabilities of one image's classes sum to 1.",
        {"softmax(dim=1)": "softmax(dim=0)"},
    ),
    Mistake(
        "top_classes",
        "a softmax over the best k only. The other classes hold some of the probability.",
        {"return probabilities,": "return probabilities / probabilities.sum(1, keepdim=True),"},
    ),
    Mistake(
        "top_classes",
        "recording a graph. Evaluation mode does not turn autograd off.",
        {"torch.no_grad()": "torch.enable_grad()"},
    ),
    Mistake(
        "adapt",
        "changing the model that was passed in. Assigning it to a new name makes no copy, and a "
        "shallow copy shares its layers.",
        {"copy.deepcopy(model)": "model"},
    ),
    Mistake(
        "adapt",
        "freezing the new last layer along with the rest. It always learns.",
        {NEW_FC: NEW_FC + ".requires_grad_(False)"},
    ),
    Mistake(
        "adapt",
        "looking for a child's name anywhere in a parameter's name. The stages have layers of "
        "the same names inside them.",
        {'name.split(".")[0] in trainable': "any(child in name for child in trainable)"},
    ),
    Mistake(
        "adapt",
        "freezing, but never thawing. A trainable child may have been frozen in the original.",
        {'name.split(".")[0] in': 'parameter.requires_grad and name.split(".")[0] in'},
    ),
    Mistake(
        "adapt",
        "freezing nothing. The flag belongs to each parameter; setting an attribute of that name "
        "on a module has no effect.",
        {'name.split(".")[0] in': 'parameter.requires_grad or name.split(".")[0] in'},
    ),
    Mistake(
        "adapt",
        "leaving the new layer with PyTorch's default dtype and device. It must match the layer "
        "that it replaces.",
        {".to(old.device, old.dtype)": ""},
    ),
    Mistake(
        "adapt",
        "matching only the start of a name. One child's name may begin another's.",
        {'name.split(".")[0] in trainable': "name.startswith(tuple(trainable))"},
    ),
    Mistake(
        "adapt",
        "leaving the new layer on the default device. The rest of the model may be on a GPU.",
        {"old.device, ": ""},
    ),
    Mistake(
        "train_mode",
        "putting every batch norm in evaluation mode. One that learns should follow the new data.",
        {" and not learns": ""},
    ),
    Mistake(
        "train_mode",
        "visiting only the model's direct children. Most batch norms lie inside the stages.",
        {"model.modules()": "model.children()"},
    ),
    Mistake(
        "train_mode",
        "never switching to training mode. The model may have just been evaluated.",
        {"model.train()": "pass"},
    ),
    Mistake(
        "train_mode",
        "counting a batch norm as frozen although one of its two parameters still learns.",
        {"any(": "all("},
    ),
    Mistake(
        "train_mode",
        "putting every module that has nothing to learn in evaluation mode. That turns dropout "
        "off as well.",
        {"isinstance(module, nn.BatchNorm2d) and ": ""},
    ),
    Mistake(
        "saliency",
        "keeping the gradient's sign. A pixel matters whichever way it moves the logit.",
        {".abs()": ""},
    ),
    Mistake(
        "saliency",
        "taking the maximum before the absolute value, which misses large negative gradients.",
        {".abs().amax(dim=1)": ".amax(dim=1).abs()"},
    ),
    Mistake(
        "saliency",
        "differentiating the loss. That mixes in every other class; the map is of one logit.",
        {".gather(1,": ".log_softmax(dim=1).gather(1,"},
    ),
    Mistake(
        "saliency",
        "averaging the logits over the batch. An image's map should not depend on how many "
        "others there are.",
        {"scores.sum()": "scores.mean()"},
    ),
    Mistake(
        "saliency",
        "selecting every listed class for every image. Each image has one class of its own.",
        {".gather(1, classes[:, None])": "[:, classes]"},
    ),
    Mistake(
        "saliency",
        "a full backward pass, which adds to the gradient of every parameter. Ask autograd for "
        "the one gradient that you need.",
        {INPUT_GRADIENT: "scores.sum().backward()\n    grad_x = x.grad"},
    ),
    Mistake(
        "saliency",
        "setting the flag on the caller's own tensor. Take a new handle on its values first.",
        {"x.detach()": "x"},
    ),
    Mistake(
        "saliency",
        "returning the maxima together with their indices, as torch gives them along a dimension.",
        {".amax(": ".max("},
    ),
    Mistake(
        "grad_cam",
        "no ReLU at the end. The map shows only evidence for the class.",
        {"F.relu((weights * maps).sum(dim=1))": "(weights * maps).sum(dim=1)"},
    ),
    Mistake(
        "grad_cam",
        "a ReLU on each channel before the sum. Evidence against the class must be able to "
        "cancel evidence for it.",
        {"F.relu((weights * maps).sum(dim=1))": "F.relu(weights * maps).sum(dim=1)"},
    ),
    Mistake(
        "grad_cam",
        "multiplying by the gradient position by position. Each channel has one weight.",
        {"grad_maps.mean(dim=(2, 3), keepdim=True)": "grad_maps"},
    ),
    Mistake(
        "grad_cam",
        "averaging the gradients over the batch as well. Each image has weights of its own.",
        {"dim=(2, 3)": "dim=(0, 2, 3)"},
    ),
    Mistake(
        "grad_cam",
        "relying on the parameters to make autograd record a graph. In a frozen model, only the "
        "input can.",
        {"x.detach().requires_grad_()": "x"},
    ),
    Mistake(
        "grad_cam",
        "leaving the hook on the layer, where it keeps the output of every later call alive.",
        {f"with {HOOK}:": f"if {HOOK}:"},
    ),
    Mistake(
        "grad_cam",
        "selecting every listed class for every image. Each image has one class of its own.",
        {".gather(1, classes[:, None])": "[:, classes]"},
    ),
    Mistake(
        "grad_cam",
        "returning a map that is still part of the graph, as the layer's output is.",
        {"(dim=1)).detach()": "(dim=1))"},
    ),
    Mistake(
        "fool",
        "climbing the loss. The targets are the classes that we want, so their loss must fall.",
        {"changed - step": "changed + step"},
    ),
    Mistake(
        "fool",
        "stepping by the gradient itself. Only its sign is used, so that every value moves as "
        "far as it may.",
        {"gradient.sign()": "gradient"},
    ),
    Mistake(
        "fool",
        "taking every gradient at the original images. It changes as they do.",
        {"model(changed)": "model(x + (changed - changed.detach()))"},
    ),
    Mistake(
        "fool",
        "not bounding the total change. Epsilon is measured from the original images, not from "
        "the last step.",
        {".clamp(x - epsilon, x + epsilon)": ""},
    ),
    Mistake(
        "fool",
        "letting values leave [0, 1]. The result must still be an image.",
        {".clamp(0, 1)": ""},
    ),
    Mistake(
        "fool",
        "clipping only at the end. Each gradient is taken at images that are within the bounds.",
        {"        changed = changed.clamp(": "    changed = changed.clamp("},
    ),
    Mistake(
        "fool",
        "raising the target's logit alone. The cross-entropy also lowers those of its rivals.",
        {"F.cross_entropy(": "F.nll_loss("},
    ),
    Mistake(
        "fool",
        "applying a softmax before the loss, which applies its own.",
        {"model(changed)": "model(changed).softmax(dim=1)"},
    ),
]

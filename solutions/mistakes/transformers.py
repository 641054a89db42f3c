"""Mistakes in the chapter on transformers."""

from autograder.declare import Mistake

MISTAKES = [
    Mistake(
        "patchify",
        "reshaping without moving any axis. A reshape keeps the order of the pixels, so it cuts "
        "strips and not squares.",
        {".transpose(0, 2, 4, 1, 3, 5)": ""},
    ),
    Mistake(
        "patchify",
        "putting the channel last within a patch. The order is channel, row, column.",
        {"(0, 2, 4, 1, 3, 5)": "(0, 2, 4, 3, 5, 1)"},
    ),
    Mistake(
        "patchify",
        "listing the patches down the columns of the grid. They come in reading order.",
        {"(0, 2, 4, 1, 3, 5)": "(0, 4, 2, 1, 3, 5)"},
    ),
    Mistake(
        "patchify",
        "splitting a side with the patch size first, which gathers pixels from all over the "
        "image. The position within a patch is the index that changes faster.",
        {
            "rows, patch_size, columns, patch_size": "patch_size, rows, patch_size, columns",
            "(0, 2, 4, 1, 3, 5)": "(0, 3, 5, 1, 2, 4)",
        },
    ),
    Mistake(
        "patchify",
        "swapping the height and the width, which goes unnoticed only in square images.",
        {"N, C, H, W": "N, C, W, H"},
    ),
    Mistake(
        "attention",
        "leaving the scores unscaled. Their spread then grows with the width of the keys.",
        {" / Q.shape[-1] ** 0.5": " * 1.0"},
    ),
    Mistake(
        "attention",
        "dividing the scores by D. That is their variance; what brings it to 1?",
        {" ** 0.5": ""},
    ),
    Mistake(
        "attention",
        "scaling by the width of the values. The scores are sums over the features of the keys.",
        {"Q.shape[-1]": "V.shape[-1]"},
    ),
    Mistake(
        "attention",
        "taking the softmax over the queries. Each query's weights, over the keys, sum to 1.",
        {"max(axis=-1": "max(axis=-2", "sum(axis=-1": "sum(axis=-2"},
    ),
    Mistake(
        "attention",
        "taking the exponential of the raw scores, which overflows. A softmax is unchanged when "
        "all of a row is shifted.",
        {"scores -= scores.max(axis=-1, keepdims=True)": "pass"},
    ),
    Mistake(
        "attention",
        "shifting all the scores by one maximum. A row far below it underflows to zeros, so each "
        "query needs its own.",
        {"scores.max(axis=-1, keepdims=True)": "scores.max()"},
    ),
    Mistake(
        "attention_backward",
        "forgetting the scale on the way back. It is a factor in every score, and so in the "
        "gradients of the queries and the keys.",
        {"Q.shape[-1] ** 0.5": "1"},
    ),
    Mistake(
        "attention_backward",
        "treating the softmax as if it acted on each score alone, like a sigmoid. Raising one "
        "score also lowers all the other weights in its row.",
        {"(grad_weights - average)": "(1 - weights) * grad_weights"},
    ),
    Mistake(
        "attention_backward",
        "skipping the softmax on the way back. The gradient of the weights is not yet that of "
        "the scores.",
        {"weights * (grad_weights - average)": "grad_weights"},
    ),
    Mistake(
        "attention_backward",
        "subtracting a plain mean in the softmax's gradient. The average is weighted by the "
        "attention weights.",
        {"(weights * grad_weights).sum": "grad_weights.mean"},
    ),
    Mistake(
        "attention_backward",
        "leaving out a transpose in the keys' gradient. A key collects from its column of the "
        "scores, one term for each query.",
        {"grad_scores.swapaxes(-1, -2)": "grad_scores"},
    ),
    Mistake(
        "attention_backward",
        "averaging down the columns in the softmax's gradient. A softmax couples the weights of "
        "one query, which form a row.",
        {"sum(axis=-1": "sum(axis=-2"},
    ),
    Mistake(
        "layer_norm",
        "taking statistics over the first axis, as batch norm does. Each token uses only its own "
        "features.",
        {"X.mean(axis=-1": "X.mean(axis=0", "2).mean(axis=-1": "2).mean(axis=0"},
    ),
    Mistake(
        "layer_norm",
        "assuming that the features are axis 1. They are the last axis, however many lead it.",
        {"X.mean(axis=-1": "X.mean(axis=1", "2).mean(axis=-1": "2).mean(axis=1"},
    ),
    Mistake(
        "layer_norm",
        "dividing the variance by D − 1. It divides by D.",
        {"(centred**2).mean(axis=-1,": "X.var(axis=-1, ddof=1,"},
    ),
    Mistake(
        "layer_norm",
        "adding epsilon to the standard deviation. It is added to the variance, under the root.",
        {"np.sqrt(variance + eps)": "(np.sqrt(variance) + eps)"},
    ),
    Mistake(
        "layer_norm",
        "leaving out epsilon, so that a constant token divides zero by zero.",
        {"variance + eps": "variance"},
    ),
    Mistake(
        "layer_norm",
        "using a fixed epsilon, and not the one that was passed in.",
        {"variance + eps": "variance + 1e-6"},
    ),
    Mistake(
        "layer_norm_backward",
        "treating the mean and the variance as constants. Both depend on every feature of the "
        "token.",
        {" - through_mean - through_variance": ""},
    ),
    Mistake(
        "layer_norm_backward",
        "missing the path through the variance. Moving a feature also changes the token's spread.",
        {" - through_variance": ""},
    ),
    Mistake(
        "layer_norm_backward",
        "taking gamma outside the means, as batch norm may. Here the means run over the "
        "features, and gamma differs among them.",
        {"grad_out * gamma": "grad_out", "grad_X = (": "grad_X = gamma * ("},
    ),
    Mistake(
        "layer_norm_backward",
        "summing the parameters' gradients over the first axis only. Every token of every image "
        "shares them.",
        {"tuple(range(X.ndim - 1))": "0"},
    ),
    Mistake(
        "layer_norm_backward",
        "using the raw input in gamma's gradient. Gamma multiplies the z-scores.",
        {"(grad_out * Z)": "(grad_out * X)"},
    ),
    Mistake(
        "layer_norm_backward",
        "using the default epsilon somewhere, perhaps in a call to the forward pass, and not the "
        "one that was passed in.",
        {"+ eps)": "+ 1e-6)"},
    ),
    Mistake(
        "layer_norm_backward",
        "leaving out the division by D in the two terms that are subtracted. Each is a mean over "
        "the features.",
        {"grad_Z.mean": "grad_Z.sum", "(grad_Z * Z).mean": "(grad_Z * Z).sum"},
    ),
    Mistake(
        "layer_norm_backward",
        "averaging the parameters' gradients over the tokens. They are sums: any mean in the "
        "loss is already in the incoming gradient.",
        {"Z).sum(axis=leading)": "Z).mean(axis=leading)", "grad_out.sum": "grad_out.mean"},
    ),
    Mistake(
        "layer_norm_backward",
        "multiplying gamma's own gradient by gamma. That factor belongs to the gradient of the "
        "z-scores.",
        {"(grad_out * Z)": "(grad_Z * Z)"},
    ),
    Mistake(
        "MultiHeadAttention",
        "scaling by the width of the whole token. A head's dot products run over its own "
        "features only.",
        {"math.sqrt(width)": "math.sqrt(D)"},
    ),
    Mistake(
        "MultiHeadAttention",
        "reshaping straight to heads by tokens, which deals one token's features to several "
        "tokens. Split the features first, and then move the axis.",
        {"(N, T, self.heads, width).transpose(1, 2)": "(N, self.heads, T, width)"},
    ),
    Mistake(
        "MultiHeadAttention",
        "joining the heads by a reshape alone. The tokens must come before the heads again first.",
        {"(weights @ V).transpose(1, 2)": "(weights @ V)"},
    ),
    Mistake(
        "MultiHeadAttention",
        "taking the softmax over the queries. Each query's weights, over the keys, sum to 1.",
        {"dim=-1": "dim=-2"},
    ),
    Mistake(
        "MultiHeadAttention",
        "leaving out the output layer, which mixes what the heads have found.",
        {"self.output(joined)": "joined"},
    ),
    Mistake(
        "MultiHeadAttention",
        "cutting and joining the heads by reshapes alone. The shapes fit, but each head gets a "
        "run of tokens, and not a group of features from every token.",
        {
            "(N, T, self.heads, width).transpose(1, 2)": "(N, self.heads, T, width)",
            "(weights @ V).transpose(1, 2)": "(weights @ V)",
        },
    ),
    Mistake(
        "MultiHeadAttention",
        "leaving the scores unscaled. Each head divides by the root of its own width.",
        {"math.sqrt(width)": "1"},
    ),
    Mistake(
        "MultiHeadAttention",
        "taking the softmax over the heads. Each query's weights sum to 1 over the keys, which "
        "are the last axis.",
        {"dim=-1": "dim=1"},
    ),
    Mistake(
        "MultiHeadAttention",
        "swapping the queries and the keys. Each row of the scores belongs to one query.",
        {"Q, K, V = (": "K, Q, V = ("},
    ),
    Mistake(
        "Block",
        "normalising the residual stream itself. Only the branch sees the normalised tokens; "
        "the shortcut carries them as they came.",
        {
            "gathered, weights = self.attention(self.norm1(x))": "x = self.norm1(x); "
            "gathered, weights = self.attention(x)",
            "hidden = F.gelu(self.expand(self.norm2(x)))": "x = self.norm2(x); "
            "hidden = F.gelu(self.expand(x))",
        },
    ),
    Mistake(
        "Block",
        "never applying the two scales. They start as ones, but trained weights need them.",
        {"self.scale1 * ": "", "self.scale2 * ": ""},
    ),
    Mistake(
        "Block",
        "leaving the norms with PyTorch's own epsilon, and not the one that was asked for.",
        {
            "norm1 = nn.LayerNorm(dim, eps=eps)": "norm1 = nn.LayerNorm(dim)",
            "norm2 = nn.LayerNorm(dim, eps=eps)": "norm2 = nn.LayerNorm(dim)",
        },
    ),
    Mistake(
        "Block",
        "using ReLU in the MLP. The published weights were trained with GELU.",
        {"F.gelu": "F.relu"},
    ),
    Mistake(
        "Block",
        "keeping the scales as plain tensors. A module trains, saves and loads only what is "
        "marked as a parameter.",
        {"scale1 = nn.Parameter": "scale1 = ", "scale2 = nn.Parameter": "scale2 = "},
    ),
    Mistake(
        "Block",
        "using the first norm in both branches. Each has its own scale and shift to learn.",
        {"self.norm2(x)": "self.norm1(x)"},
    ),
    Mistake(
        "Block",
        "overwriting the tokens with their first norm. The shortcut around the attention carries "
        "them as they came.",
        {
            "gathered, weights = self.attention(self.norm1(x))": (
                "x = self.norm1(x); gathered, weights = self.attention(x)"
            )
        },
    ),
    Mistake(
        "Block",
        "giving the MLP the block's own input. The branches come one after the other, so it sees "
        "what the attention has added.",
        {
            "x = x + self.scale1 * gathered": "first, x = x, x + self.scale1 * gathered",
            "self.norm2(x)": "self.norm2(first)",
        },
    ),
    Mistake(
        "Block",
        "adding the MLP's result to the block's own input, which drops the attention's result "
        "from the stream.",
        {
            "x = x + self.scale1 * gathered": "first, x = x, x + self.scale1 * gathered",
            "return x + ": "return first + ",
        },
    ),
    Mistake(
        "Block",
        "using a fixed epsilon, and not the one that was passed in.",
        {
            "norm1 = nn.LayerNorm(dim, eps=eps)": "norm1 = nn.LayerNorm(dim, eps=1e-6)",
            "norm2 = nn.LayerNorm(dim, eps=eps)": "norm2 = nn.LayerNorm(dim, eps=1e-6)",
        },
    ),
    Mistake(
        "Block",
        "making both scales from one tensor. A parameter does not copy what it wraps, so "
        "training or loading one would overwrite the other.",
        {
            "scale1 = nn.Parameter(torch.ones(dim))": (
                "scale1 = nn.Parameter(ones := torch.ones(dim))"
            ),
            "scale2 = nn.Parameter(torch.ones(dim))": "scale2 = nn.Parameter(ones)",
        },
    ),
    Mistake(
        "resize_positions",
        "reshaping the embeddings straight into channels. The features must be moved in front "
        "of the positions first.",
        {"rest.transpose(1, 2)": "rest"},
    ),
    Mistake(
        "resize_positions",
        "swapping the rows and the columns of the new grid.",
        {"(rows, columns)": "(columns, rows)"},
    ),
    Mistake(
        "resize_positions",
        "interpolating bilinearly. The published model resizes its positions bicubically.",
        {"bicubic": "bilinear"},
    ),
    Mistake(
        "resize_positions",
        "aligning the centres of the corner patches. It is the edges of the image that coincide.",
        {"align_corners=False": "align_corners=True"},
    ),
    Mistake(
        "resize_positions",
        "dropping the class token's embedding. It is not resized, but it still comes first.",
        {"[first, resized": "[resized"},
    ),
    Mistake(
        "resize_positions",
        "reshaping the resized grid straight into tokens. The features must be moved behind the "
        "positions again first.",
        {"resized.flatten(2).transpose(1, 2)": "resized.reshape(1, rows * columns, -1)"},
    ),
    Mistake(
        "resize_positions",
        "going to the grid and back by reshapes alone. The shapes fit, but the resizing then "
        "blends different features. Move the feature axis, both ways.",
        {
            "rest.transpose(1, 2)": "rest",
            "resized.flatten(2).transpose(1, 2)": "resized.reshape(1, rows * columns, -1)",
        },
    ),
    Mistake(
        "resize_positions",
        "transposing the grid while bringing the features to the front. Swapping two axes moves "
        "both; the rows must stay before the columns.",
        {
            "rest.transpose(1, 2).reshape(1, -1, side, side)": (
                "rest.reshape(1, side, side, -1).transpose(1, 3)"
            )
        },
    ),
    Mistake(
        "resize_positions",
        "skipping the resizing when the number of patches is unchanged. The grid may still have "
        "another shape.",
        {
            "side = math.isqrt(rest.shape[1])": (
                "side = math.isqrt(rest.shape[1])\n    if rows * columns == "
                "side**2:\n        return positions"
            )
        },
    ),
    Mistake(
        "VisionTransformer",
        "keeping the blocks in a plain list, where the model cannot find their parameters.",
        {"nn.ModuleList": "list"},
    ),
    Mistake(
        "VisionTransformer",
        "listing one block several times, so that every layer shares the same weights.",
        {"Block(dim, heads) for _ in range(depth)": "[Block(dim, heads)] * depth"},
    ),
    Mistake(
        "VisionTransformer",
        "never adding the positions. The model then cannot tell where a patch lies.",
        {"x + resize_positions(self.positions, rows, columns)": "x"},
    ),
    Mistake(
        "VisionTransformer",
        "putting the class token last. It comes first, where its position embedding is.",
        {
            "[self.class_token.expand(N, -1, -1), patches]": "[patches, "
            "self.class_token.expand(N, -1, -1)]"
        },
    ),
    Mistake(
        "VisionTransformer",
        "reshaping the convolution's output straight into tokens. Its features come before its "
        "positions, and must be moved behind them.",
        {"embedded.flatten(2).transpose(1, 2)": "embedded.reshape(N, rows * columns, -1)"},
    ),
    Mistake(
        "VisionTransformer",
        "swapping the rows and the columns of the grid, which only square images forgive.",
        {"N, _, rows, columns": "N, _, columns, rows"},
    ),
    Mistake(
        "VisionTransformer",
        "leaving out the last norm. The blocks normalise their branches, never the stream.",
        {"self.norm(x)": "x"},
    ),
    Mistake(
        "VisionTransformer",
        "giving every block the same input. Each takes the tokens that the one before it returned.",
        {
            "x, block_weights = block(x)": "out, block_weights = block(x)",
            "self.norm(x)": "self.norm(out)",
        },
    ),
    Mistake(
        "contrastive_loss",
        "comparing raw dot products. A cosine needs embeddings of unit length.",
        {"F.normalize(torch.cat([a, b]), dim=1)": "torch.cat([a, b])"},
    ),
    Mistake(
        "contrastive_loss",
        "leaving each view among its own candidates, where it is always the best match.",
        {".masked_fill(index[:, None] == index, -math.inf)": ""},
    ),
    Mistake(
        "contrastive_loss",
        "giving each view a logit of zero for itself. The exponential of zero is 1, so it still "
        "takes a share.",
        {"-math.inf": "0.0"},
    ),
    Mistake(
        "contrastive_loss",
        "multiplying by the temperature. A lower temperature makes the softmax sharper.",
        {"/ temperature": "* temperature"},
    ),
    Mistake(
        "contrastive_loss",
        "letting only the first N views choose. The loss is the mean over all 2 N.",
        {"(logits, partners)": "(logits[: len(a)], partners[: len(a)])"},
    ),
    Mistake(
        "contrastive_loss",
        "taking candidates from the other batch only. The views in a view's own batch compete too.",
        {"index[:, None] == index": "index[:, None] // len(a) == index // len(a)"},
    ),
    Mistake(
        "contrastive_loss",
        "normalising down the columns. It is each view, a row, that needs unit length.",
        {"dim=1)": "dim=0)"},
    ),
    Mistake(
        "contrastive_loss",
        "making each view's absolute values sum to 1. The second argument of `F.normalize` is "
        "the order of the norm, and not the axis.",
        {"dim=1)": "1)"},
    ),
    Mistake(
        "contrastive_loss",
        "taking a softmax before the cross-entropy, which expects logits and takes its own.",
        {"(logits, partners)": "(logits.softmax(dim=1), partners)"},
    ),
    Mistake(
        "contrastive_loss",
        "naming a view itself as its right answer, though it is not a candidate. Its partner is "
        "in the other batch.",
        {"index.roll(len(a))": "index"},
    ),
    Mistake(
        "contrastive_loss",
        "taking the log of probabilities that have underflowed to zero. At a low temperature the "
        "loss must be computed from the logits.",
        {
            "F.cross_entropy(logits, partners)": (
                "-logits.softmax(dim=1)[index, partners].log().mean()"
            )
        },
    ),
    Mistake(
        "contrastive_loss",
        "making the mask or the labels on the CPU, wherever the embeddings are.",
        {", device=views.device": ""},
    ),
]

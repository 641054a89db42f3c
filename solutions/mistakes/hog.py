"""Mistakes in the chapter on HOG and deformable parts."""

from autograder.declare import Mistake

MISTAKES = [
    Mistake(
        "oriented_gradients",
        "measuring the angle from the y axis. The vertical difference is the first argument.",
        {"gy[..., 0], gx[..., 0]": "gx[..., 0], gy[..., 0]"},
    ),
    Mistake(
        "oriented_gradients",
        "leaving negative angles as they are. Opposite directions share one angle, from 0 to 180.",
        {"180 * (angle < 0)": "0"},
    ),
    Mistake(
        "oriented_gradients",
        "folding the angle by dropping its sign, which mirrors it. Add half a turn instead.",
        {"angle += 180 * (angle < 0)": "angle = np.abs(angle)"},
    ),
    Mistake(
        "oriented_gradients",
        "letting a gradient that points straight left have the angle 180. That is the same as 0.",
        {"    angle[angle >= 180] = 0\n": ""},
    ),
    Mistake(
        "oriented_gradients",
        "subtracting uint8 pixels, which wraps around below 0.",
        {"np.asarray(image, dtype=float)": "image"},
    ),
    Mistake(
        "oriented_gradients",
        "averaging the channels. Each pixel takes the gradient of its strongest channel.",
        {"dtype=float))": "dtype=float)).mean(axis=2, keepdims=True)"},
    ),
    Mistake(
        "oriented_gradients",
        "halving the differences. HOG uses them as they are.",
        {"np.sqrt(energy[..., 0])": "np.sqrt(energy[..., 0]) / 2"},
    ),
    Mistake(
        "oriented_gradients",
        "trusting the remainder to be below 180. That of a tiny negative angle rounds up to 180.",
        {"angle += 180 * (angle < 0)": "angle %= 180", "    angle[angle >= 180] = 0\n": ""},
    ),
    Mistake(
        "cell_histograms",
        "counting pixels. Each one's vote is its magnitude, so that strong edges count for more.",
        {"magnitude[used].ravel()": "None"},
    ),
    Mistake(
        "cell_histograms",
        "spreading the bins over 360 degrees. Unsigned directions span 180.",
        {"180 / bins": "360 / bins"},
    ),
    Mistake(
        "cell_histograms",
        "rounding to the nearest bin. A bin starts at its multiple of the width, so round down.",
        {"(angle[used] / (180 / bins))": "(np.rint(angle[used] / (180 / bins)) % bins)"},
    ),
    Mistake(
        "cell_histograms",
        "rounding the width of a bin to whole degrees.",
        {"180 / bins": "180 // bins"},
    ),
    Mistake(
        "cell_histograms",
        "returning the totals. They are divided by the number of pixels in a cell.",
        {" / cell**2": ""},
    ),
    Mistake(
        "cell_histograms",
        "taking a run of consecutive pixels for a cell. A cell is a square, across several rows.",
        {"(y // cell * cols + x // cell)": "((y * x.size + x) // cell**2)"},
    ),
    Mistake(
        "cell_histograms",
        "trusting the bin's index to stay in range. An angle just below 180 can round up past it.",
        {"bins - 1)": "bins)"},
    ),
    Mistake(
        "normalize_blocks",
        "not normalising again after the clipping, which leaves the vector too short.",
        {"return unit(np.minimum(": "return (np.minimum("},
    ),
    Mistake(
        "normalize_blocks",
        "clipping the raw histograms. The limit applies once the block has a length of 1.",
        {"unit(np.concatenate(": "(np.concatenate("},
    ),
    Mistake(
        "normalize_blocks",
        "normalising each cell by itself. The cells of a block share one length.",
        {"unit(np.concatenate(members, axis=2))": "np.dstack([unit(m) for m in members])"},
    ),
    Mistake(
        "normalize_blocks",
        "joining a block's cells column by column. Reading order goes along each row first.",
        {"for i, j in": "for j, i in"},
    ),
    Mistake(
        "normalize_blocks",
        "leaving out eps, so that a block with no gradient is 0 / 0.",
        {" + eps**2": ""},
    ),
    Mistake(
        "normalize_blocks",
        "misplacing eps. In both divisions it is squared, and added under the root.",
        {"eps**2": "eps"},
    ),
    Mistake(
        "score_windows",
        "flipping the template, as in a convolution. A dot product is a correlation.",
        {"template[i, j]": "template[-1 - i, -1 - j]"},
    ),
    Mistake(
        "score_windows",
        "stopping one window short. The last window ends exactly at the border.",
        {"return scores": "return scores[:-1, :-1]"},
    ),
    Mistake(
        "score_windows",
        "averaging the products. A dot product is their sum.",
        {"return scores": "return scores / template.size"},
    ),
    Mistake(
        "score_windows",
        "assuming that the template fits. At the top of a pyramid there may be no window.",
        {"max(features.shape[0] - template.shape[0] + 1, 0)": "len(features) - len(template) + 1"},
    ),
    Mistake(
        "window_boxes",
        "putting the row first. A box starts with x, which comes from the column.",
        {"top_left[:, ::-1], bottom_right[:, ::-1]": "top_left, bottom_right"},
    ),
    Mistake(
        "window_boxes",
        "multiplying by the scale. A window in a shrunken image stands for a larger box.",
        {"/ scale": "* scale"},
    ),
    Mistake(
        "window_boxes",
        "counting one cell for each block. Overlapping blocks cover one cell more than that.",
        {"shape + 1": "shape"},
    ),
    Mistake(
        "window_boxes",
        "measuring the margin in the original image. It is part of the window, so it scales too.",
        {"+ margin": "+ margin * scale", "- margin": "- margin * scale"},
    ),
    Mistake(
        "window_boxes",
        "taking the template's shape as width and height. Its rows come first.",
        {"places + shape": "places + shape[::-1]"},
    ),
    Mistake(
        "scan",
        "leaving the bias out of the scores.",
        {" + bias": ""},
    ),
    Mistake(
        "scan",
        "accepting a score equal to the threshold. It must be above it.",
        {"> threshold": ">= threshold"},
    ),
    Mistake(
        "scan",
        "leaving each box in the coordinates of its own level. All belong in the original image.",
        {"scale, margin)": "1, margin)"},
    ),
    Mistake(
        "scan",
        "not passing the margin on, so that each box includes the context around its object.",
        {"scale, margin)": "scale)"},
    ),
    Mistake(
        "scan",
        "applying the threshold before adding the bias. The bias is part of the score.",
        {"> threshold": "> threshold + bias"},
    ),
    Mistake(
        "hard_negatives",
        "taking only windows that score above 0. Those inside the margin, above −1, are hard too.",
        {"bias, -1,": "bias, 0,"},
    ),
    Mistake(
        "hard_negatives",
        "taking the lowest scores. The hardest negatives are those that look most like objects.",
        {"-scores": "scores"},
    ),
    Mistake(
        "hard_negatives",
        "calling a window background when it misses some object. It must miss them all.",
        {".all(axis=1)": ".any(axis=1) | (len(true_boxes) == 0)"},
    ),
    Mistake(
        "hard_negatives",
        "cutting the list to length before removing the objects, which leaves too few.",
        {"np.argsort(-scores)": "np.argsort(-scores)[:count]"},
    ),
    Mistake(
        "hard_negatives",
        "cutting every window from the first level. Each comes from the level where it was found.",
        {"pyramid[level]": "pyramid[0]"},
    ),
    Mistake(
        "hard_negatives",
        "not passing the margin on, so that the overlaps are those of boxes that are too large.",
        {"-1, margin)": "-1)"},
    ),
    Mistake(
        "hard_negatives",
        "calling a window background when its IoU equals the limit. It must be below it.",
        {"< max_iou": "<= max_iou"},
    ),
    Mistake(
        "upper_envelope",
        "finding the lower envelope of costs. These are scores: a higher one claims more ground.",
        {"values[p] - values[q]": "values[q] - values[p]"},
    ),
    Mistake(
        "upper_envelope",
        "leaving the cost out of the crossing. Narrow parabolas cross nearer to the middle.",
        {"2 * cost * ": "2 * "},
    ),
    Mistake(
        "upper_envelope",
        "removing at most one parabola for each new one. A high score can bury many.",
        {
            "        while True:": "        for attempt in range(2):",
            "if crossing > starts[-1]": "if attempt or crossing > starts[-1]",
        },
    ),
    Mistake(
        "upper_envelope",
        "assuming that the two parabolas are neighbours. Those between may have been removed.",
        {" * (q - p)": ""},
    ),
    Mistake(
        "upper_envelope",
        "returning the minus infinity at which the first parabola starts. It is not a border.",
        {"starts[1:]": "starts"},
    ),
    Mistake(
        "distance_transform",
        "swapping the costs. A pass along a row changes the column, so it uses the second.",
        {"scores, costs[1]": "scores, costs[0]", "T, costs[0]": "T, costs[1]"},
    ),
    Mistake(
        "distance_transform",
        "reading the best column in the anchor's row. It belongs to the row the part moves to.",
        {"np.take_along_axis(best_col, best_row, axis=0)": "best_col"},
    ),
    Mistake(
        "distance_transform",
        "running the second pass on the scores. It runs on the result of the first.",
        {"along_rows(across.T": "along_rows(scores.T"},
    ),
    Mistake(
        "distance_transform",
        "copying the best place's score without paying for the move.",
        {" - cost * (best - x) ** 2": ""},
    ),
    Mistake(
        "distance_transform",
        "giving each source as (x, y). It is an index, with its row first.",
        {"axis=0)])": "axis=0)])[..., ::-1]"},
    ),
    Mistake(
        "score_parts",
        "not doubling the root's place. The parts' maps have two places for each of the root's.",
        {"2 * row + down, 2 * col + across": "row + down, col + across"},
    ),
    Mistake(
        "score_parts",
        "reading an anchor as (x, y). Its row comes first.",
        {"(down, across), cost": "(across, down), cost"},
    ),
    Mistake(
        "score_parts",
        "adding each part's score at its anchor, so that the part never moves.",
        {"values[anchored]": "part[anchored]"},
    ),
    Mistake(
        "score_parts",
        "leaving out the root's own score.",
        {"root_scores.copy()": "np.zeros(root_scores.shape)"},
    ),
    Mistake(
        "score_parts",
        "returning each part's move from its anchor, and not the place where it ends up.",
        {"sources[anchored]": "sources[anchored] - np.dstack(anchored)"},
    ),
    Mistake(
        "score_parts",
        "swapping a part's two costs. The vertical one comes first.",
        {"(part, cost)": "(part, cost[::-1])"},
    ),
    Mistake(
        "score_parts",
        "giving every part the first part's costs. Each has a spring of its own.",
        {"(part, cost)": "(part, costs[0])"},
    ),
]

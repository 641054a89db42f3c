"""Mistakes in the chapter on single-shot detectors."""

from autograder.declare import Mistake

MISTAKES = [
    Mistake(
        "yolo_targets",
        "leaving out the square roots of the width and height.",
        {"np.sqrt(sides / image_xy)": "sides / image_xy"},
    ),
    Mistake(
        "yolo_targets",
        "measuring the box's sides in cells. They are fractions of the whole image.",
        {"sides / image_xy": "sides * grid_xy / image_xy"},
    ),
    Mistake(
        "yolo_targets",
        "measuring the centre from the image's corner. It is measured from its cell's.",
        {"centres - cells": "centres / grid_xy"},
    ),
    Mistake(
        "yolo_targets",
        "dividing the width by the image's height, and the reverse. A shape gives height first.",
        {"sides / image_xy": "sides / image_shape"},
    ),
    Mistake(
        "yolo_targets",
        "letting the last object of a cell overwrite the others. The largest stays.",
        {'np.argsort(-sides.prod(axis=1), kind="stable")': "reversed(range(len(boxes)))"},
    ),
    Mistake(
        "yolo_targets",
        "giving empty cells the label 0, which is a real class.",
        {"return cell_boxes, cell_labels": "return cell_boxes, cell_labels.clip(0)"},
    ),
    Mistake(
        "yolo_decode",
        "adding the row to x and the column to y.",
        {"[cols, rows]": "[rows, cols]"},
    ),
    Mistake(
        "yolo_decode",
        "taking the last two numbers for the sides. They are the square roots of the sides.",
        {" ** 2": ""},
    ),
    Mistake(
        "yolo_decode",
        "scaling the sides by the cell's size. They are fractions of the whole image.",
        {"** 2 * image_xy": "** 2 * image_xy / grid_xy"},
    ),
    Mistake(
        "yolo_decode",
        "scoring by class probability alone. It says what an object is, not whether there is one.",
        {"confidences[..., None] *": "np.ones_like(confidences)[..., None] *"},
    ),
    Mistake(
        "yolo_decode",
        "reading the image's shape as width and height. The height comes first.",
        {"np.flip(image_shape)": "np.array(image_shape)"},
    ),
    Mistake(
        "yolo_decode",
        "rounding a cell's size down. It need not be a whole number of pixels.",
        {"* image_xy / grid_xy": "* (image_xy // grid_xy)"},
    ),
    Mistake(
        "yolo_loss",
        "making the most confident box responsible. It is the one that overlaps the object most.",
        {"ious.argmax": "confidences.argmax"},
    ),
    Mistake(
        "yolo_loss",
        "training the responsible box's confidence towards 1. Its target is the IoU.",
        {"confidences - ious": "confidences - 1"},
    ),
    Mistake(
        "yolo_loss",
        "penalising confidence in empty cells only. The losing boxes of a full cell count too.",
        {"confidences[~responsible]": "confidences[~occupied]"},
    ),
    Mistake(
        "yolo_loss",
        "counting box errors in empty cells, where there is no box to learn.",
        {
            "cell_boxes[responsible] - true_boxes[occupied]": (
                "cell_boxes[best] - true_boxes.reshape(-1, 4)"
            )
        },
    ),
    Mistake(
        "yolo_loss",
        "dividing by the number of cells. The loss is a sum over cells and a mean over images.",
        {"len(true_labels)": "true_labels.numel()"},
    ),
    Mistake(
        "yolo_loss",
        "treating class 0 as an empty cell.",
        {"true_labels >= 0": "true_labels > 0"},
    ),
    Mistake(
        "default_boxes",
        "taking one step for each map. There is one step fewer than there are maps.",
        {"(len(strides) - 1)": "len(strides)"},
    ),
    Mistake(
        "default_boxes",
        "sizing the extra square by the arithmetic mean. It is the root of the product.",
        {"np.sqrt(size * (size + step))": "size + step / 2"},
    ),
    Mistake(
        "default_boxes",
        "putting a map's extra squares after all its other boxes. Each belongs with its cell.",
        {"[shaped, between[:, None]], axis=1": "[shaped.reshape(-1, 4), between]"},
    ),
    Mistake(
        "default_boxes",
        "reading a ratio as width over height.",
        {"[size], ratios)": "[size], 1 / np.array(ratios))"},
    ),
    Mistake(
        "ssd_match",
        "matching by the threshold alone, so that an awkward object has no default box.",
        {"range(len(true_boxes))": "range(0)"},
    ),
    Mistake(
        "ssd_match",
        "letting two objects claim one default box, so that the second takes it from the first.",
        {"iou[default, :] = iou[:, true]": "iou[:, true]"},
    ),
    Mistake(
        "ssd_match",
        "serving the objects in the order given. The pair with the greatest IoU goes first.",
        {
            "for _ in": "for true in",
            "default, true = np.unravel_index(iou.argmax(), iou.shape)": (
                "default = iou[:, true].argmax()"
            ),
            "break": "continue",
        },
    ),
    Mistake(
        "ssd_match",
        "pairing an object with a default box that it does not overlap at all.",
        {"<= 0": "< 0"},
    ),
    Mistake(
        "ssd_match",
        "demanding more than the threshold. An IoU equal to it is enough.",
        {"threshold, threshold": "threshold + 1e-9, threshold + 1e-9"},
    ),
    Mistake(
        "hard_negatives",
        "ranking the positives too, so that they use up the negatives' places.",
        {".masked_fill(positive, -1)": ""},
    ),
    Mistake(
        "hard_negatives",
        "taking the sorting order for the ranks. One says which box is in each place, and the "
        "other which place each box has.",
        {"(rank < quota)": "(order < quota)"},
    ),
    Mistake(
        "hard_negatives",
        "choosing the smallest losses. Those are the easy negatives.",
        {"positive, -1)": "positive, torch.inf)", "descending=True": "descending=False"},
    ),
    Mistake(
        "hard_negatives",
        "counting the positives of the whole batch. Each image has a quota of its own.",
        {"positive.sum(dim=1, keepdim=True)": "positive.sum()"},
    ),
    Mistake(
        "hard_negatives",
        "filling the quota with positives when the negatives run out.",
        {" & ~positive": ""},
    ),
    Mistake(
        "hard_negatives",
        "using the least number only in an image with no positives. It holds for every image.",
        {".clamp(min=at_least)": " + at_least * ~positive.any(dim=1, keepdim=True)"},
    ),
    Mistake(
        "hard_negatives",
        "giving the positives a loss of 0, so that they displace negatives whose loss is 0.",
        {"positive, -1)": "positive, 0)"},
    ),
    Mistake(
        "ssd_loss",
        "counting the cross-entropy of every negative, and not only of the hard ones.",
        {"entropies[counted]": "entropies"},
    ),
    Mistake(
        "ssd_loss",
        "counting the offsets of background boxes, which have no box to learn.",
        {"offsets[positive], targets[positive]": "offsets, targets"},
    ),
    Mistake(
        "ssd_loss",
        "dividing by the number of boxes counted. Divide by the positives alone.",
        {"positive.sum()": "counted.sum()"},
    ),
    Mistake(
        "ssd_loss",
        "averaging over a box's four offsets. They are summed.",
        {"+ place)": "+ place / 4)"},
    ),
    Mistake(
        "ssd_loss",
        "taking label 0 for the background. Here it is the last label.",
        {"labels < logits.shape[-1] - 1": "labels > 0"},
    ),
    Mistake(
        "ssd_loss",
        "dividing by zero when the batch has no positives.",
        {".clamp(min=1)": ""},
    ),
    Mistake(
        "ssd_loss",
        "not passing the least number of negatives on to the mining.",
        {"positive, ratio, at_least)": "positive, ratio)"},
    ),
    Mistake(
        "focal_loss",
        "weighting by the probability of the right answer, which favours the easy examples.",
        {"sigmoid(-margins)": "sigmoid(margins)"},
    ),
    Mistake(
        "focal_loss",
        "giving both answers the weight α. A no has the rest.",
        {"(1 - alpha) * losses": "alpha * losses"},
    ),
    Mistake(
        "focal_loss",
        "taking the logarithm of a probability that has already been rounded to 0.",
        {"F.logsigmoid(margins)": "margins.sigmoid().log()"},
    ),
    Mistake(
        "focal_loss",
        "treating the focusing factor as a constant. The gradient flows through it too.",
        {"sigmoid(-margins)": "sigmoid(-margins.detach())"},
    ),
    Mistake(
        "generalized_iou",
        "not clamping the intersection's sides at zero. Boxes that lie apart share nothing.",
        {".clamp(min=0)": ""},
    ),
    Mistake(
        "generalized_iou",
        "dividing the uncovered area by the union. It is a share of the enclosing box.",
        {"covered) / around": "covered) / covered"},
    ),
    Mistake(
        "generalized_iou",
        "counting the intersection twice in the union.",
        {"area(b1, b2) - shared": "area(b1, b2)"},
    ),
    Mistake(
        "generalized_iou",
        "returning the loss, which is one minus the generalised IoU.",
        {"return shared / covered - (": "return 1 - shared / covered + ("},
    ),
    Mistake(
        "hungarian",
        "giving each row in turn its cheapest free column. An earlier row may have to move.",
        {
            "distance = cost[newcomer] + price": (
                "distance = np.where(owner < 0, cost[newcomer], np.inf)"
            )
        },
    ),
    Mistake(
        "hungarian",
        "never raising the prices, or leaving them out of the newcomer's outlay. Later searches "
        "then miss the moves that would save money.",
        {"price[visited] += distance[column] - distance[visited]": "pass"},
    ),
    Mistake(
        "hungarian",
        "giving each row its cheapest column, even if another row has it.",
        {"return choice": "return cost.argmin(axis=1)"},
    ),
    Mistake(
        "hungarian",
        "finding the greatest total. These are costs.",
        {"    rows, columns =": "    cost = -cost\n    rows, columns ="},
    ),
    Mistake(
        "hungarian",
        "replacing a visited column's price. The rise is added to what it cost before.",
        {"price[visited] +=": "price[visited] ="},
    ),
    Mistake(
        "hungarian",
        "dropping a term from a difference. A move costs the new outlay less the old, prices "
        "included, and a price rises by one distance less another.",
        {"- outlay[column]": "- cost[row, column]"},
    ),
    Mistake(
        "match_set",
        "matching by the boxes alone. The scores are part of the cost.",
        {" - scores[:, true_labels].T": ""},
    ),
    Mistake(
        "match_set",
        "adding the score to the cost. A high score makes a pair cheaper.",
        {"misfit - scores": "misfit + scores"},
    ),
    Mistake(
        "match_set",
        "using each prediction's best score. It is the score for this object's class that counts.",
        {"scores[:, true_labels].T": "scores.amax(dim=1)"},
    ),
    Mistake(
        "match_set",
        "leaving out the weight of the box term.",
        {"box_weight * misfit": "misfit"},
    ),
    Mistake(
        "match_set",
        "letting each object take its cheapest prediction, so that two may share one.",
        {"hungarian(cost.numpy(force=True))": "cost.numpy(force=True).argmin(axis=1)"},
    ),
]

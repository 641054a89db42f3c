"""Mistakes in the chapter on tracking many objects."""

from autograder.declare import Mistake

MISTAKES = [
    Mistake(
        "fit_background",
        "taking the mean, which keeps a trace of everything that passed.",
        {"np.median(frames, axis=0)": "np.mean(frames, axis=0)"},
    ),
    Mistake(
        "fit_background",
        "using the standard deviation, which one passing object inflates.",
        {"1.4826 * deviation": "frames.std(axis=0)"},
    ),
    Mistake(
        "fit_background",
        "leaving out the factor that makes the deviation comparable with a standard deviation.",
        {"1.4826 * ": ""},
    ),
    Mistake(
        "fit_background",
        "adding the floor to the spread. It is only a lower limit.",
        {"np.maximum(1.4826 * deviation, floor)": "1.4826 * deviation + floor"},
    ),
    Mistake(
        "fit_background",
        "applying the floor before the factor, and not after it.",
        {
            "1.4826 * deviation, floor": "deviation, floor",
            "median, np.maximum": "median, 1.4826 * np.maximum",
        },
    ),
    Mistake(
        "fit_background",
        "subtracting in uint8, which wraps around below 0.",
        {"frames - median": "frames - median.astype(np.uint8)"},
    ),
    Mistake(
        "foreground_mask",
        "finding only what is brighter than the background.",
        {"np.abs(difference)": "difference"},
    ),
    Mistake(
        "foreground_mask",
        "asking every channel to differ. One is enough.",
        {".any(": ".all("},
    ),
    Mistake(
        "foreground_mask",
        "not allowing for the change of exposure.",
        {"-= np.median": "-= 0 * np.median"},
    ),
    Mistake(
        "foreground_mask",
        "estimating the exposure by a mean, which the objects themselves pull away.",
        {"np.median": "np.mean"},
    ),
    Mistake(
        "foreground_mask",
        "using one change of exposure for all channels. Each has its own.",
        {", axis=(0, 1)": ""},
    ),
    Mistake(
        "foreground_mask",
        "counting a difference that equals the limit. It must be larger.",
        {"> threshold": ">= threshold"},
    ),
    Mistake(
        "clean_mask",
        "closing before opening, which welds a swarm of specks into a solid patch.",
        {
            "dilate(erode(mask, speck), speck)": "erode(dilate(mask, gap), gap)",
            "erode(dilate(opened, gap), gap)": "dilate(erode(opened, speck), speck)",
        },
    ),
    Mistake(
        "clean_mask",
        "treating the outside as background, which eats into objects at the border.",
        {
            "~dilate(~pixels, radius)": "ndimage.minimum_filter(pixels, 2 * radius + 1, "
            "mode='constant')"
        },
    ),
    Mistake(
        "clean_mask",
        "taking each radius for the side of its window.",
        {
            "~dilate(~pixels, radius)": "ndimage.minimum_filter(pixels, max(radius, 1))",
            "return grown": "return ndimage.maximum_filter(pixels, max(radius, 1))",
        },
    ),
    Mistake(
        "clean_mask",
        "eroding without dilating again, which leaves every object too small.",
        {"dilate(erode(mask, speck), speck)": "erode(mask, speck)"},
    ),
    Mistake(
        "clean_mask",
        "dilating without eroding again, which leaves every object too large.",
        {"erode(dilate(opened, gap), gap)": "dilate(opened, gap)"},
    ),
    Mistake(
        "mask_boxes",
        "giving rows before columns. A box starts with x.",
        {"(rows, cols) in": "(cols, rows) in", "labels[rows, cols]": "labels[cols, rows]"},
    ),
    Mistake(
        "mask_boxes",
        "ending a box at the index of its last pixel, which leaves that pixel outside.",
        {"cols.stop, rows.stop": "cols.stop - 1, rows.stop - 1"},
    ),
    Mistake(
        "mask_boxes",
        "connecting pixels only through their sides, as SciPy does unless told otherwise.",
        {", structure=np.ones((3, 3))": ""},
    ),
    Mistake(
        "mask_boxes",
        "measuring the area of the box, and not of the component.",
        {"labels[rows, cols] == label": "labels[rows, cols] >= 0"},
    ),
    Mistake(
        "mask_boxes",
        "counting other components' pixels that lie within the box.",
        {"labels[rows, cols] == label": "mask[rows, cols]"},
    ),
    Mistake(
        "mask_boxes",
        "dropping a component of exactly the least area.",
        {">= min_area": "> min_area"},
    ),
    Mistake(
        "mask_boxes",
        "returning an array with no columns when there are no boxes.",
        {".reshape(-1, 4)": ""},
    ),
    Mistake(
        "associate",
        "seeking the least overlap. An IoU is a gain, and not a cost.",
        {"best_pairs(": "best_pairs(-"},
    ),
    Mistake(
        "associate",
        "dropping the forbidden pairs only after solving, when they have already swayed the "
        "choice.",
        {"np.where(allowed, iou + bonus, 0)": "iou"},
    ),
    Mistake(
        "associate",
        "seeking the largest total alone. The number of pairs comes first.",
        {"iou + bonus": "iou"},
    ),
    Mistake(
        "associate",
        "a reward for each pair that is too small to outweigh the overlaps of all the others.",
        {"iou + bonus": "iou + 1"},
    ),
    Mistake(
        "associate",
        "keeping the forbidden pairs with which the solver fills up its answer.",
        {"np.where(allowed[rows, cols], cols, -1)": "cols"},
    ),
    Mistake(
        "associate",
        "forbidding a pair of exactly the least IoU.",
        {">= min_iou": "> min_iou"},
    ),
    Mistake(
        "box_model",
        "putting each edge a whole width or height from the centre.",
        {"centre - size / 2, centre + size / 2": "centre - size, centre + size"},
    ),
    Mistake(
        "box_model",
        "measuring the centre and the size. A detection gives two corners.",
        {"centre - size / 2, centre + size / 2": "centre, size"},
    ),
    Mistake(
        "box_model",
        "looking for the size where the state holds the velocity.",
        {"k=4": "k=2"},
    ),
    Mistake(
        "box_model",
        "using the edges' standard deviation where a covariance needs its square.",
        {"noise**2": "noise"},
    ),
    Mistake(
        "box_model",
        "using the size's standard deviation where a covariance needs its square.",
        {"growth**2": "growth"},
    ),
    Mistake(
        "advance_tracks",
        "associating with the boxes of the last frame. Compare the detections with the "
        "predictions.",
        {"H @ x for x, _ in beliefs": 'H @ t["x"] for t in tracks'},
    ),
    Mistake(
        "advance_tracks",
        "taking detection 0 for no detection. Only −1 means that.",
        {"if partner >= 0": "if partner > 0"},
    ),
    Mistake(
        "advance_tracks",
        "not setting the misses back to 0 after a hit.",
        {', "misses": 0}': "}"},
    ),
    Mistake(
        "advance_tracks",
        "leaving an undetected track where it was. It moves on by its prediction.",
        {'{"misses": track["misses"] + 1}': 'track | {"misses": track["misses"] + 1}'},
    ),
    Mistake(
        "advance_tracks",
        "using −1 as an index, which claims the last detection for a track that got none.",
        {"partners[partners >= 0]": "partners if len(detections) else []"},
    ),
    Mistake(
        "advance_tracks",
        "withholding a detection because it overlaps a track, although that track took another.",
        {"partners[partners >= 0]": "(box_iou(expected, detections) >= min_iou).any(axis=0)"},
    ),
    Mistake(
        "advance_tracks",
        "writing into the given dictionaries. Make new ones.",
        {'track | {"x": x, "P": P} | counts': "track.update(x=x, P=P, **counts) or track"},
    ),
    Mistake(
        "track_objects",
        "ending a track whose misses equal the patience. It must have more.",
        {"(patience if": "(patience - 1 if"},
    ),
    Mistake(
        "track_objects",
        "being patient with unconfirmed tracks, so that a flicker adds up to an object.",
        {'(patience if t["hits"] >= min_hits else 0)': "patience"},
    ),
    Mistake(
        "track_objects",
        "numbering a new track by how many are alive, which uses a number twice.",
        {"start_track(started,": "start_track(len(tracks),"},
    ),
    Mistake(
        "track_objects",
        "reporting tracks that are not yet confirmed.",
        {'t["hits"] >= min_hits and ': ""},
    ),
    Mistake(
        "track_objects",
        "reporting every living track, however long it has gone unseen.",
        {' and t["misses"] <= coast': ""},
    ),
    Mistake(
        "track_objects",
        "hiding a track whose misses equal the limit for coasting.",
        {"<= coast": "< max(coast, 1)"},
    ),
    Mistake(
        "track_objects",
        "not passing the least IoU on.",
        {"model, min_iou)": "model, 0.3)"},
    ),
    Mistake(
        "match_with_memory",
        "pairing afresh in each frame, so that a slightly closer track steals an object.",
        {"col >= 0 and": "False and"},
    ),
    Mistake(
        "match_with_memory",
        "keeping an old pair that no longer overlaps enough.",
        {" and free[row, col] >= min_iou": ""},
    ),
    Mistake(
        "match_with_memory",
        "using −1 as an index, which gives an object with no past the last track.",
        {"col >= 0 and": "free.size and", "kept[row] = col": "kept[row] = col % iou.shape[1]"},
    ),
    Mistake(
        "match_with_memory",
        "letting two objects keep the same track.",
        {"free[row, col] >=": "iou[row, col] >="},
    ),
    Mistake(
        "match_with_memory",
        "leaving a kept row in the contest, where it takes a column from another.",
        {"free[row, :] = ": ""},
    ),
    Mistake(
        "match_with_memory",
        "breaking an old pair of exactly the least IoU.",
        {">= min_iou": "> min_iou"},
    ),
    Mistake(
        "mota",
        "counting an object's first pairing as a switch.",
        {"last.get(each, identity)": "last.get(each)"},
    ),
    Mistake(
        "mota",
        "forgetting an object while it is out of view. It remembers its track through any gap.",
        {"column = {": "last = {k: last[k] for k in objects if k in last}\n        column = {"},
    ),
    Mistake(
        "mota",
        "comparing with an object's first track, and not with its last.",
        {"last[each] = identity": "last.setdefault(each, identity)"},
    ),
    Mistake(
        "mota",
        "pairing each frame afresh, with no memory of the tracks that the objects had.",
        {"boxes), previous,": "boxes), previous * 0 - 1,"},
    ),
    Mistake(
        "mota",
        "dividing by the number of frames. The errors are shared among all the true boxes.",
        {"sum(len(objects) for objects, _ in truth)": "len(truth)"},
    ),
    Mistake(
        "mota",
        "forgetting an object's track when another object takes it. Each has its own memory.",
        {
            "last[each] = identity": "last = {k: v for k, v in last.items() if v != identity}"
            " | {each: identity}"
        },
    ),
    Mistake(
        "mota",
        "taking a remembered id of 0 for no memory. 0 is an id like any other.",
        {"last.get(each, identity)": "(last.get(each) or identity)"},
    ),
    Mistake(
        "mota",
        "clipping the score at 0. A tracker can make more errors than there are true boxes.",
        {"return 1 -": "return max(0.0, 1 -", "/ total": "/ total)"},
    ),
    Mistake(
        "mota",
        "finding no switches at all. Store each object's track, and add up the changes.",
        {"last[each] = identity": "pass"},
    ),
    Mistake(
        "mota",
        "remembering a track by its column, which changes from frame to frame. Its id lasts.",
        {"ids[partners[paired]]": "partners[paired]"},
    ),
    Mistake(
        "mota",
        "remembering an object by its row, which changes from frame to frame. Its id lasts.",
        {"objects[paired], ids": "np.flatnonzero(paired), ids"},
    ),
    Mistake(
        "mota",
        "dividing by the number of pairs. The true boxes that were missed count too.",
        {"for objects, _ in truth)": "for objects, _ in truth) - misses or 1"},
    ),
    Mistake(
        "idf1",
        "giving each object its best track, although two objects cannot share one.",
        {"agreements[rows, cols].sum()": "agreements.max(axis=1, initial=0).sum()"},
    ),
    Mistake(
        "idf1",
        "counting every agreement, whichever track it is with.",
        {"agreements[rows, cols].sum()": "agreements.sum()"},
    ),
    Mistake(
        "idf1",
        "dividing by the true boxes alone, which is the recall.",
        {"track_counts.sum()": "true_counts.sum()"},
    ),
    Mistake(
        "idf1",
        "leaving out the factor of 2, so that a perfect tracker scores a half.",
        {"2 * correct": "correct"},
    ),
    Mistake(
        "idf1",
        "making as many pairs as possible, as `associate` does. Here only the total counts.",
        {"best_pairs(agreements)": "best_pairs(agreements + 1000 * (agreements > 0))"},
    ),
    Mistake(
        "idf1",
        "not counting an overlap of exactly the least IoU.",
        {">= min_iou": "> min_iou"},
    ),
    Mistake(
        "idf1",
        "ignoring the given least IoU.",
        {">= min_iou": ">= 0.5"},
    ),
    Mistake(
        "idf1",
        "counting only each frame's best pairs. Every pair that overlaps enough agrees.",
        {
            "+= box_iou": "+= associate(box_iou",
            " >= min_iou": ", min_iou)[:, None] == range(len(ids))",
        },
    ),
]

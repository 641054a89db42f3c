"""Mistakes in the chapter on stereo."""

from autograder.declare import Mistake

MISTAKES = [
    Mistake(
        "depth_from_disparity",
        "ignoring the offset between the principal points.",
        {" + float(offset)": " + 0.0"},
    ),
    Mistake(
        "depth_from_disparity",
        "subtracting the offset. It has been taken out of the measured disparity, and must be put"
        " back.",
        {"+ float": "- float"},
    ),
    Mistake(
        "depth_from_disparity",
        "turning the ratio upside down. A larger disparity means a nearer point.",
        {"baseline * focal_length, shift": "shift, baseline * focal_length"},
    ),
    Mistake(
        "depth_from_disparity",
        "calling a shift of 0 unknown. It is a point at infinity.",
        {"shift < 0": "shift <= 0"},
    ),
    Mistake(
        "depth_from_disparity",
        "dividing by a negative shift, which puts the point behind the cameras.",
        {" | (shift < 0)": ""},
    ),
    Mistake(
        "depth_from_disparity",
        "giving an infinite disparity a depth of 0. It marks a pixel of which nothing is known.",
        {"~np.isfinite(shift) | (shift < 0)": "shift < 0"},
    ),
    Mistake(
        "window_sums",
        "padding with zeros. Beyond its border, the image repeats its nearest pixel.",
        {', mode="edge"': ""},
    ),
    Mistake(
        "window_sums",
        "mirroring the image at its border. It repeats the nearest pixel.",
        {'"edge"': '"reflect"'},
    ),
    Mistake(
        "window_sums",
        "returning each window's mean. This function gives its sum.",
        {"np.pad(image,": "np.pad(image / size**2,"},
    ),
    Mistake(
        "window_sums",
        "putting the pixel at the corner of its window. It belongs at the centre.",
        {"size // 2": "(0, size - 1)"},
    ),
    Mistake(
        "window_sums",
        "keeping only the windows that fit inside the image. Every pixel needs one.",
        {"size // 2": "0"},
    ),
    Mistake(
        "ssd_costs",
        "searching in the wrong direction. A point lies further to the left in the right image.",
        {"shift_right(right, d)": "shift_right(right[:, ::-1], d)[:, ::-1]"},
    ),
    Mistake(
        "ssd_costs",
        "subtracting and squaring bytes, which wrap round.",
        {"left.astype(float), right.astype(float)": "left, right"},
    ),
    Mistake(
        "ssd_costs",
        "squaring in 16-bit integers, which cannot hold the square of a large difference of bytes.",
        {"squares **= 2": "squares = np.int16(squares) ** 2 if left.max() > 1 else squares**2"},
    ),
    Mistake(
        "ssd_costs",
        "summing absolute differences. This cost squares them.",
        {"squares **= 2": "squares = abs(squares)"},
    ),
    Mistake(
        "ssd_costs",
        "giving a finite cost to matches that lie outside the right image.",
        {"layer[:, :d] = np.inf": "pass"},
    ),
    Mistake(
        "ssd_costs",
        "ruling out the column x = d, whose match is the right image's first column.",
        {":d]": ": d + 1]"},
    ),
    Mistake(
        "ssd_costs",
        "rolling the right image, so that its far side enters the windows near the border.",
        {"shift_right(right, d)": "np.roll(right, d, axis=1)"},
    ),
    Mistake(
        "ncc_costs",
        "returning the correlation itself, which is high for a good match. A cost is low for one.",
        {"1 - covariance": "covariance"},
    ),
    Mistake(
        "ncc_costs",
        "not removing the windows' means, so that the cost still depends on brightness.",
        {" - average**2": "", " - left_mean * moved_mean": ""},
    ),
    Mistake(
        "ncc_costs",
        "dividing by the product of the variances. The correlation needs its square root.",
        {"np.sqrt(": "("},
    ),
    Mistake(
        "ncc_costs",
        "adding epsilon once, to the whole denominator. It is added to each variance.",
        {
            "mean(image**2) - average**2 + epsilon": "abs(mean(image**2) - average**2)",
            "left_spread * moved_spread": "left_spread * moved_spread + epsilon",
        },
    ),
    Mistake(
        "ncc_costs",
        "using the mean and variance of the right window at x. The window that is compared is at "
        "x − d.",
        {"covariance = m": "moved_mean, moved_spread = unmoved\n        covariance = m"},
    ),
    Mistake(
        "ncc_costs",
        "shifting the right image's means and variances all the way to the border. There, the "
        "shifted image's windows repeat its new last column, so theirs are different.",
        {"moved_mean[rim], moved_spread[rim] =": "_ ="},
    ),
    Mistake(
        "ncc_costs",
        "giving a finite cost to matches that lie outside the right image.",
        {"costs[d, :, :d] = np.inf": "pass"},
    ),
    Mistake(
        "ncc_costs",
        "squaring float32 pixels as they are. In a flat window, the rounding error rivals epsilon.",
        {"left.astype(float), right.astype(float)": "left, right"},
    ),
    Mistake(
        "subpixel_disparity",
        "moving towards the dearer neighbour. The lowest point lies towards the cheaper one.",
        {"(fall - rise)": "(rise - fall)"},
    ),
    Mistake(
        "subpixel_disparity",
        "losing the factor of 2 in the parabola's vertex, which doubles the correction.",
        {"(2 * (fall + rise))": "(fall + rise)"},
    ),
    Mistake(
        "subpixel_disparity",
        "refining a winner at the end of the range, which has only one neighbour.",
        {"(winner > 0) & (winner < last) & ": ""},
    ),
    Mistake(
        "subpixel_disparity",
        "fitting a parabola through an infinite cost.",
        {" & np.isfinite(before + after)": ""},
    ),
    Mistake(
        "subpixel_disparity",
        "adding a small number to the denominator. It is never 0, and costs may be tiny.",
        {"(2 * (fall + rise))": "(2 * (fall + rise) + 1e-8)"},
    ),
    Mistake(
        "subpixel_disparity",
        "giving a tie to the largest disparity. It goes to the smallest.",
        {"row.argmin(axis=0)": "len(row) - 1 - row[::-1].argmin(axis=0)"},
    ),
    Mistake(
        "right_view_costs",
        "shifting the wrong way. The partner of a right pixel lies further to the right in the "
        "left image.",
        {": width - d] = costs[d, :, d:]": "d:] = costs[d, :, : width - d]"},
    ),
    Mistake(
        "right_view_costs",
        "leaving zeros where there is no match, which makes the impossible matches the cheapest.",
        {"np.inf": "0"},
    ),
    Mistake(
        "right_view_costs",
        "rolling each layer, so that costs from its left edge reappear at its right edge.",
        {", :, : width - d] = costs[d, :, d:]": "] = np.roll(costs[d], -d, axis=1)"},
    ),
    Mistake(
        "right_view_costs",
        "mirroring the volume. The right image is a shifted view, not a reflected one.",
        {"return refiled": "return costs[:, :, ::-1]"},
    ),
    Mistake(
        "left_right_check",
        "comparing the two maps at the same column. The reply comes from the pixel that was "
        "chosen.",
        {"from_right[rows, np.maximum(chosen, 0)]": "from_right"},
    ),
    Mistake(
        "left_right_check",
        "looking to the right for the match. It lies to the left in the right image.",
        {"cols - from_left": "np.minimum(cols + from_left, cols.max())"},
    ),
    Mistake(
        "left_right_check",
        "letting a negative column wrap round or stop at 0. A match outside the image is invalid.",
        {"(chosen >= 0) & ": ""},
    ),
    Mistake(
        "left_right_check",
        "rounding the column down. It goes to the nearest whole number.",
        {"np.rint": "np.floor"},
    ),
    Mistake(
        "left_right_check",
        "testing the column against the border before rounding it. One just below 0 rounds to 0.",
        {"(chosen >= 0)": "(cols >= from_left)"},
    ),
    Mistake(
        "left_right_check",
        "rejecting a difference that equals the tolerance.",
        {"<= tolerance": "< tolerance"},
    ),
    Mistake(
        "left_right_check",
        "testing the signed difference, so that any larger reply is accepted.",
        {"np.abs(": "("},
    ),
    Mistake(
        "fill_from_background",
        "taking the larger disparity, which is the foreground's. The background has the smaller.",
        {
            "np.minimum(": "np.fmax(",
            "values[rows, latest]": "np.where(np.isfinite(values), values, np.nan)[rows, latest]",
        },
    ),
    Mistake(
        "fill_from_background",
        "looking only to the left. Both sides are candidates.",
        {"carry_rightwards(known[:, ::-1])[:, ::-1]": "np.inf"},
    ),
    Mistake(
        "fill_from_background",
        "taking the least value anywhere along the row. Only the nearest valid pixel on each side"
        " counts.",
        {
            "values[rows, latest]": "np.minimum.accumulate(values, 1)",
            "    return np.where": "    filled[valid] = known[valid]\n    return np.where",
        },
    ),
    Mistake(
        "fill_from_background",
        "treating a side with no valid pixel as a disparity of 0, which then wins.",
        {"values[rows, latest]": "np.nan_to_num(values[rows, latest], posinf=0)"},
    ),
    Mistake(
        "fill_from_background",
        "leaving a row with no valid pixel unfilled. It becomes 0.",
        {"filled, 0.0": "filled, disparity"},
    ),
    Mistake(
        "path_costs",
        "not subtracting the least path cost of the pixel above, so that the totals keep growing.",
        {"+= arrival": "+= arrival + paths[:, y - 1].min(axis=0)"},
    ),
    Mistake(
        "path_costs",
        "building on the plain costs of the row above. Its path costs are what carry the history.",
        {"paths[:, y - 1] - paths[:, y - 1]": "costs[:, y - 1] - costs[:, y - 1]"},
    ),
    Mistake(
        "path_costs",
        "wrapping the disparities round, so that the smallest and the largest become neighbours.",
        {"+= arrival": "+= np.min([arrival, *(np.roll(stepped, k, 0) for k in (1, -1))], 0)"},
    ),
    Mistake(
        "path_costs",
        "allowing a step of one disparity in only one direction.",
        {"arrival[:-1] = np.minimum(arrival[:-1], stepped[1:])": "pass"},
    ),
    Mistake(
        "path_costs",
        "never allowing a jump. Any disparity can be reached from the best one, at the larger "
        "penalty.",
        {"np.minimum(above, p2)": "above.copy()"},
    ),
    Mistake(
        "path_costs",
        "taking one least cost for the whole row above. Each column has its own.",
        {".min(axis=0)": ".min()"},
    ),
    Mistake(
        "semi_global",
        "not flipping a reversed direction's result back, so that it is added to the wrong pixels.",
        {"p2)[:, ::-1]": "p2)"},
    ),
    Mistake(
        "semi_global",
        "reversing the disparities in place of the rows. The image's rows are the volume's second"
        " axis.",
        {"volume[:, ::-1], p1, p2)[:, ::-1]": "volume[::-1], p1, p2)[::-1]"},
    ),
    Mistake(
        "semi_global",
        "following only the columns. The two directions along the rows are needed too.",
        {"summed += down_and_up(costs.swapaxes(1, 2)).swapaxes(1, 2)": "pass"},
    ),
    Mistake(
        "semi_global",
        "averaging the four directions. They are summed.",
        {"return summed": "return summed / 4"},
    ),
    Mistake(
        "semi_global",
        "feeding one direction's result into the next. Each starts from the original costs.",
        {"summed += down_and_up(costs.": "summed = down_and_up(summed."},
    ),
]

"""Mistakes in the chapter on epipolar geometry."""

from autograder.declare import Mistake

MISTAKES = [
    Mistake(
        "fundamental_from_pose",
        "returning the transpose. The first image's pixel is on the right, and the second's left.",
        {"return np": "return (np", "inv(K1)": "inv(K1)).T"},
    ),
    Mistake(
        "fundamental_from_pose",
        "taking the cross product before rotating. The translation is in the second frame.",
        {"cross_matrix(t) @ R": "R @ cross_matrix(t)"},
    ),
    Mistake(
        "fundamental_from_pose",
        "exchanging the intrinsics. Each inverse stands next to the pixel of its own camera.",
        {"inv(K2).T @ E @ np.linalg.inv(K1)": "inv(K1).T @ E @ np.linalg.inv(K2)"},
    ),
    Mistake(
        "fundamental_from_pose",
        "not transposing the inverse on the left, which acts on a row.",
        {"inv(K2).T": "inv(K2)"},
    ),
    Mistake(
        "fundamental_from_pose",
        "stopping at the essential matrix, which relates rays. F relates pixels.",
        {"np.linalg.inv(K2).T @ E @ np.linalg.inv(K1)": "E"},
    ),
    Mistake(
        "epipolar_lines",
        "using the transpose of F, which gives lines in the first image. Points are rows here.",
        {"F.T": "F"},
    ),
    Mistake(
        "epipolar_lines",
        "scaling the whole line to length 1. Only its normal, (a, b), gets length 1.",
        {"lines[:, :2]": "lines"},
    ),
    Mistake(
        "epipolar_lines",
        "leaving the lines at the scale of F.",
        {"lengths > 0, lengths,": "lengths > 0, 1,"},
    ),
    Mistake(
        "epipolar_lines",
        "treating a short normal as none. F may have any scale, so only exactly 0 is special.",
        {"lengths > 0": "lengths > 1e-12"},
    ),
    Mistake(
        "epipoles",
        "exchanging the epipoles. F multiplies points of the first image from the left.",
        {"Vt[-1], U[:, -1]": "U[:, -1], Vt[-1]"},
    ),
    Mistake(
        "epipoles",
        "taking a column of the SVD's last factor. NumPy returns V transposed.",
        {"Vt[-1]": "Vt[:, -1]"},
    ),
    Mistake(
        "epipoles",
        "taking a row of U. The left singular vectors are its columns.",
        {"U[:, -1]": "U[-1]"},
    ),
    Mistake(
        "epipoles",
        "dividing by the third coordinate, which may be 0. Return unit vectors.",
        {"Vt[-1], U[:, -1]": "Vt[-1] / Vt[-1, 2], U[:, -1] / U[2, -1]"},
    ),
    Mistake(
        "eight_point",
        "working in pixels. Without normalisation, the largest columns drown the others.",
        {"normalize_points(xy1)": "xy1, np.eye(3)", "normalize_points(xy2)": "xy2, np.eye(3)"},
    ),
    Mistake(
        "eight_point",
        "undoing the normalisation in the wrong order. Each transform stands by its own image.",
        {"T2.T @ rank_two @ T1": "T1.T @ rank_two @ T2"},
    ),
    Mistake(
        "eight_point",
        "undoing the normalisation as for a homography. F needs a transpose, not an inverse.",
        {"T2.T": "np.linalg.inv(T2)"},
    ),
    Mistake(
        "eight_point",
        "not enforcing rank 2, so that the epipolar lines do not meet in a point.",
        {"T2.T @ rank_two": "T2.T @ F"},
    ),
    Mistake(
        "eight_point",
        "enforcing rank 2 after going back to pixels, where the entries are of unequal sizes.",
        {"svd(F)": "svd(T2.T @ F @ T1)", "T2.T @ rank_two @ T1": "rank_two"},
    ),
    Mistake(
        "eight_point",
        "returning the transpose. Check which image's coordinates go with the rows of F.",
        {"T2.T @ rank_two @ T1": "(T2.T @ rank_two @ T1).T"},
    ),
    Mistake(
        "eight_point",
        "asking for the reduced SVD. With eight equations, it leaves out the vector that you need.",
        {"len(A) == 8": "False"},
    ),
    Mistake(
        "sampson_distance",
        "returning the square of the distance. It will be compared with a threshold in pixels.",
        {"np.abs(residuals)": "residuals**2", "0, slopes,": "0, slopes**2,"},
    ),
    Mistake(
        "sampson_distance",
        "keeping the residual's sign, so that any negative residual would count as an inlier.",
        {"np.abs(residuals)": "residuals"},
    ),
    Mistake(
        "sampson_distance",
        "measuring in the second image only. Both pixels of a match may move.",
        {"in_first[:2] ** 2 + ": ""},
    ),
    Mistake(
        "sampson_distance",
        "counting the lines' third coefficients in the gradient. The homogeneous 1 cannot move.",
        {"in_first[:2]": "in_first", "in_second[:2]": "in_second"},
    ),
    Mistake(
        "sampson_distance",
        "using F for the lines in both images. Those in the first come from its transpose.",
        {"F.T @ p2": "F @ p2"},
    ),
    Mistake(
        "essential_from_fundamental",
        "exchanging the intrinsics. The second camera's stand on the left.",
        {"K2.T @ F @ K1": "K1.T @ F @ K2"},
    ),
    Mistake(
        "essential_from_fundamental",
        "using the inverses of the intrinsics. Those lead the other way, from E to F.",
        {"K2.T @ F @ K1": "np.linalg.inv(K2).T @ F @ np.linalg.inv(K1)"},
    ),
    Mistake(
        "essential_from_fundamental",
        "keeping the singular values as they come. The two that are not 0 must both become 1.",
        {"U, _, Vt": "U, s, Vt", "[1.0, 1.0, 0.0]": "s"},
    ),
    Mistake(
        "essential_from_fundamental",
        "transposing the SVD's last factor. NumPy has transposed it already.",
        {"@ Vt": "@ Vt.T"},
    ),
    Mistake(
        "pose_candidates",
        "trusting the SVD's signs. Its factors may make a mirror, with determinant −1.",
        {"np.sign(np.linalg.det(U @ Vt))": "1"},
    ),
    Mistake(
        "pose_candidates",
        "taking the translation from V. It is in the second camera's frame, on the left of E.",
        {"U[:, 2]": "Vt[2]"},
    ),
    Mistake(
        "pose_candidates",
        "taking a row of U as the translation. The singular vectors are its columns.",
        {"U[:, 2]": "U[2]"},
    ),
    Mistake(
        "pose_candidates",
        "listing two poses twice. Each rotation goes with both signs of the translation.",
        {"[t, -t, t, -t]": "[t, t, -t, -t]"},
    ),
    Mistake(
        "triangulate",
        "dropping the homogeneous point's last coordinate. The others must be divided by it.",
        {"np.divide(X[:, :3], X[:, 3:]": "np.divide(X[:, :3], 1"},
    ),
    Mistake(
        "triangulate",
        "taking a column of the SVD's last factor. NumPy returns V transposed.",
        {"[2][:, -1]": "[2][:, :, -1]"},
    ),
    Mistake(
        "triangulate",
        "pairing x with the matrix's second row, and y with its first. Pixels are (x, y).",
        {"xy1[:, :, None]": "xy1[:, ::-1, None]", "xy2[:, :, None]": "xy2[:, ::-1, None]"},
    ),
    Mistake(
        "triangulate",
        "dividing by a last coordinate that is only rounding error. Parallel rays never meet.",
        {"np.abs(X[:, 3:]) >= 1e-10": "True"},
    ),
    Mistake(
        "triangulate",
        "testing the last coordinate with its sign. A singular vector may come with either.",
        {"np.abs(X[:, 3:])": "X[:, 3:]"},
    ),
    Mistake(
        "recover_pose",
        "taking the first candidate, with no vote. All four fit the matches equally well.",
        {"max(results, key=lambda result: result[2].sum())": "results[0]"},
    ),
    Mistake(
        "recover_pose",
        "testing the depth in the first camera only. A point must be in front of both.",
        {" & (points @ R[2] + t[2] > 0)": ""},
    ),
    Mistake(
        "recover_pose",
        "letting the first match decide. It may be a wrong one, so count them all.",
        {"result[2].sum()": "result[2][0]"},
    ),
    Mistake(
        "recover_pose",
        "leaving the translation out of the depth in the second camera.",
        {" + t[2]": ""},
    ),
    Mistake(
        "recover_pose",
        "rotating the points backwards. Their depth in the second camera comes from a row of R.",
        {"@ R[2]": "@ R[:, 2]"},
    ),
    Mistake(
        "recover_pose",
        "counting a point at infinity as in front. Its depth is above 0, but it is not finite.",
        {"np.where(np.isfinite(points), points, np.nan)": "points"},
    ),
    Mistake(
        "refine_pose",
        "minimising the constraint's residuals as they stand. They are not distances in pixels.",
        {
            "sampson_distance(fundamental_from_pose(K1, K2, *unpack(step)), xy1, xy2)": (
                "np.sum(homogeneous(xy2) @ fundamental_from_pose(K1, K2, *unpack(step))"
                " * homogeneous(xy1), axis=1)"
            )
        },
    ),
    Mistake(
        "refine_pose",
        "keeping the translation fixed. Its direction holds two of the five unknowns.",
        {"t + step[3:] @ sideways": "t"},
    ),
    Mistake(
        "refine_pose",
        "keeping the rotation fixed. It holds three of the five unknowns.",
        {"rotation_from_vector(step[:3]) @ R": "R"},
    ),
    Mistake(
        "refine_pose",
        "letting the translation's length drift. The matches cannot fix it, so scale it to 1.",
        {"moved / np.linalg.norm(moved)": "moved"},
    ),
    Mistake(
        "refine_pose",
        "handing the optimiser squared distances. It squares the residuals itself.",
        {"xy1, xy2)": "xy1, xy2) ** 2"},
    ),
    Mistake(
        "rectify",
        "taking t for the second camera's position. It is the first's, in the second's frame.",
        {"-R.T @ t": "t"},
    ),
    Mistake(
        "rectify",
        "using the translation without rotating it into the first camera's frame.",
        {"-R.T @ t": "-t"},
    ),
    Mistake(
        "rectify",
        "testing the cross product's length. The sine is that, divided by the baseline's length.",
        {" * np.linalg.norm(baseline)": ""},
    ),
    Mistake(
        "rectify",
        "giving both cameras the same turn. The second must first undo its own rotation.",
        {"turn @ R.T": "turn"},
    ),
    Mistake(
        "rectify",
        "applying the second camera's rotation again, when it should be undone.",
        {"turn @ R.T": "turn @ R"},
    ),
    Mistake(
        "rectify",
        "putting the new axes in the columns. A rotation into a frame has its axes as rows.",
        {"    return K": "    turn = turn.T\n    return K"},
    ),
]

"""Mistakes in the chapter on filtering."""

from autograder.declare import Mistake

MISTAKES = [
    Mistake(
        "correlate2d",
        "flipping the kernel, which is convolution. Correlation lays it on the image as it is.",
        {"np.ndenumerate(kernel)": "np.ndenumerate(kernel[::-1, ::-1])"},
    ),
    Mistake(
        "correlate2d",
        "padding with zeros whatever the border.",
        {"modes[border]": '"constant"'},
    ),
    Mistake(
        "correlate2d",
        "showing the edge pixel twice in the mirror. NumPy has two kinds of reflection.",
        {'"reflect"': '"symmetric"'},
    ),
    Mistake(
        "correlate2d",
        "taking both margins from the kernel's height, which is right only for a square kernel.",
        {"(size // 2, size // 2)": "(len(kernel) // 2, len(kernel) // 2)"},
    ),
    Mistake(
        "correlate2d",
        "putting the kernel's corner on the pixel, and not its centre, which shifts the result.",
        {"(size // 2, size // 2)": "(0, size - 1)"},
    ),
    Mistake(
        "correlate2d",
        "keeping the result in the image's dtype. Sums of bytes can be negative, or above 255.",
        {"return total": "return total.astype(image.dtype)"},
    ),
    Mistake(
        "convolve2d",
        "not flipping the kernel, which is correlation.",
        {"kernel[::-1, ::-1]": "kernel"},
    ),
    Mistake(
        "convolve2d",
        "flipping only the kernel's rows. Its columns are reversed too.",
        {"[::-1, ::-1]": "[::-1]"},
    ),
    Mistake(
        "convolve2d",
        "flipping only the kernel's columns. Its rows are reversed too.",
        {"[::-1, ::-1]": "[:, ::-1]"},
    ),
    Mistake(
        "convolve2d",
        "transposing the kernel. A flip turns it through half a circle, and keeps its shape.",
        {"kernel[::-1, ::-1]": "kernel.T"},
    ),
    Mistake(
        "convolve2d",
        "repeating the edge pixels. Here the image is surrounded by zeros.",
        {'"zero"': '"edge"'},
    ),
    Mistake(
        "gaussian_kernel",
        "dividing by the constant of the continuous Gaussian. The samples themselves must sum to "
        "1.",
        {"weights.sum()": "(sigma * np.sqrt(2 * np.pi))"},
    ),
    Mistake(
        "gaussian_kernel",
        "taking sigma for the variance. It is the standard deviation.",
        {"(offsets / sigma) ** 2": "offsets**2 / sigma"},
    ),
    Mistake(
        "gaussian_kernel",
        "leaving out the half in the exponent.",
        {"-0.5 *": "-1.0 *"},
    ),
    Mistake(
        "gaussian_kernel",
        "rounding the radius down, or to the nearest integer. It is rounded up.",
        {"np.ceil(4 * sigma)": "round(4 * sigma)"},
    ),
    Mistake(
        "gaussian_kernel",
        "stopping one short of the radius, so that the kernel has no centre.",
        {"radius + 1": "radius"},
    ),
    Mistake(
        "gaussian_kernel",
        "dividing by a sigma of 0, which needs a case of its own.",
        {"sigma == 0": "False"},
    ),
    Mistake(
        "gaussian_kernel",
        "adding 1 to the radius even when 4 sigma is already a whole number.",
        {"int(np.ceil(4 * sigma))": "int(4 * sigma) + 1"},
    ),
    Mistake(
        "gaussian_blur",
        "starting the second pass from the original image, so that only one direction is blurred.",
        {"correlate1d(down, kernel,": "correlate1d(image * 1.0, kernel,"},
    ),
    Mistake(
        "gaussian_blur",
        "padding with zeros, which darkens the border.",
        {
            'float, mode="nearest"': 'float, mode="constant"',
            '1, mode="nearest"': '1, mode="constant"',
        },
    ),
    Mistake(
        "gaussian_blur",
        "leaving SciPy's border at its default, a reflection. Here the edge pixels repeat.",
        {'float, mode="nearest"': "float", '1, mode="nearest"': "1"},
    ),
    Mistake(
        "gaussian_blur",
        "filtering along the last axis, which in a colour image holds the channels.",
        {"axis=1": "axis=-1"},
    ),
    Mistake(
        "gaussian_blur",
        "filtering bytes as bytes. SciPy returns the dtype that it is given.",
        {"output=float, ": ""},
    ),
    Mistake(
        "gaussian_blur",
        "handing bytes back unchanged when sigma is 0. The result is always floats.",
        {"kernel = gauss": "if sigma == 0:\n        return image\n    kernel = gauss"},
    ),
    Mistake(
        "gradients",
        "leaving Sobel's weights unscaled. A ramp that rises by 1 a pixel must give 1.",
        {"return gx, gy": "return 8 * gx, 8 * gy"},
    ),
    Mistake(
        "gradients",
        "not halving the central difference, whose two pixels are 2 apart.",
        {"return gx, gy": "return 2 * gx, 2 * gy"},
    ),
    Mistake(
        "gradients",
        "swapping the axes. Moving along x changes the column, which is the second index.",
        {"return gx, gy": "return gy, gx"},
    ),
    Mistake(
        "gradients",
        "reversing both signs, as convolving with a kernel meant for correlation does.",
        {"return gx, gy": "return -gx, -gy"},
    ),
    Mistake(
        "gradients",
        "padding with zeros, which makes a false edge all round the image.",
        {'"edge"': '"constant"'},
    ),
    Mistake(
        "gradients",
        "subtracting bytes, which wrap around below 0.",
        {"np.asarray(image, dtype=float)": "image"},
    ),
    Mistake(
        "bilinear_sample",
        "taking x for the row. It is the column, the second index.",
        {"x, y = np.clip(x,": "x, y = y, x\n    x, y = np.clip(x,"},
    ),
    Mistake(
        "bilinear_sample",
        "giving the larger weight to the farther pixel.",
        {"x - col, y - row": "1 - x + col, 1 - y + row"},
    ),
    Mistake(
        "bilinear_sample",
        "mixing the columns by the fraction of y, and the rows by that of x.",
        {"x - col, y - row": "y - row, x - col"},
    ),
    Mistake(
        "bilinear_sample",
        "clamping the indices but not the points, so that the weights go wrong outside the image.",
        {
            "x, y = np.clip(x,": "free_x, free_y = x, y\n    x, y = np.clip(x,",
            "x - col, y - row": "free_x - col, free_y - row",
        },
    ),
    Mistake(
        "bilinear_sample",
        "reading past the last row or column, where a point has no next pixel.",
        {"(row < height - 1)": "1", "col < width - 1": "1"},
    ),
    Mistake(
        "bilinear_sample",
        "keeping the image's dtype. A value between two bytes is seldom a whole number.",
        {
            "return top + b * (bottom - top)": (
                "return (top + b * (bottom - top)).astype(image.dtype)"
            )
        },
    ),
    Mistake(
        "thin_edges",
        "comparing along the edge. The gradient itself already points across it.",
        {"gx[y, x] / own, gy[y, x] / own": "-gy[y, x] / own, gx[y, x] / own"},
    ),
    Mistake(
        "thin_edges",
        "stepping by the gradient itself. The step has length 1, however strong the edge.",
        {"gx[y, x] / own, gy[y, x] / own": "gx[y, x], gy[y, x]"},
    ),
    Mistake(
        "thin_edges",
        "swapping the step's x and y.",
        {"gx[y, x] / own, gy[y, x] / own": "gy[y, x] / own, gx[y, x] / own"},
    ),
    Mistake(
        "thin_edges",
        "keeping a pixel that beats just one of its two neighbours.",
        {") & (": ") | ("},
    ),
    Mistake(
        "thin_edges",
        "dropping a pixel that equals a neighbour, so that an edge between two pixels vanishes.",
        {"own >= ahead": "own > ahead", "own >= behind": "own > behind"},
    ),
    Mistake(
        "thin_edges",
        "keeping peaks in the outermost rows and columns.",
        {"magnitude[1:-1, 1:-1]": "magnitude", "y + 1, x + 1": "y, x"},
    ),
    Mistake(
        "thin_edges",
        "rounding the step to a neighbouring pixel. Read the magnitude between pixels.",
        {"gx[y, x] / own, gy[y, x] / own": "np.round([gx[y, x], gy[y, x]] / own)"},
    ),
    Mistake(
        "hysteresis",
        "joining only four neighbours, which breaks every diagonal edge.",
        {", structure=np.ones((3, 3))": ""},
    ),
    Mistake(
        "hysteresis",
        "keeping only the weak pixels that touch a strong one. A chain may be of any length.",
        {
            "return anchored[chains]": (
                "return ndimage.binary_dilation(strength >= high, np.ones((3, 3))) & (chains > 0)"
            )
        },
    ),
    Mistake(
        "hysteresis",
        "keeping every weak pixel, whether or not its chain has a strong one.",
        {"anchored[chains]": "chains > 0"},
    ),
    Mistake(
        "hysteresis",
        "leaving out a strength that equals the lower threshold.",
        {">= low": "> low"},
    ),
    Mistake(
        "hysteresis",
        "not counting a strength that equals the upper threshold as strong.",
        {">= high": "> high"},
    ),
    Mistake(
        "hysteresis",
        "giving up after a fixed number of sweeps. Go on until a sweep changes nothing.",
        {
            "return anchored[chains]": "return ndimage.binary_dilation("
            "strength >= high, np.ones((3, 3)), iterations=100, mask=chains > 0)"
        },
    ),
    Mistake(
        "gaussian_pyramid",
        "dropping pixels without blurring, which aliases.",
        {"gaussian_blur(pyramid[-1], sigma)": "pyramid[-1]"},
    ),
    Mistake(
        "gaussian_pyramid",
        "blurring after dropping the pixels, when the aliasing has already happened.",
        {"pyramid[-1], sigma)[::2, ::2]": "pyramid[-1][::2, ::2], sigma)"},
    ),
    Mistake(
        "gaussian_pyramid",
        "keeping the odd rows and columns. Pixel 0 stays.",
        {"[::2, ::2]": "[1::2, 1::2]"},
    ),
    Mistake(
        "gaussian_pyramid",
        "making one level too many. The image itself counts as the first.",
        {"levels - 1": "levels"},
    ),
    Mistake(
        "gaussian_pyramid",
        "always blurring by 1, whatever sigma is given.",
        {"], sigma)": "], 1.0)"},
    ),
    Mistake(
        "laplacian_pyramid",
        "subtracting the wrong way round. A band is what the finer level has and the coarser "
        "lacks.",
        {"return [*bands,": "return [*(-band for band in bands),"},
    ),
    Mistake(
        "laplacian_pyramid",
        "leaving out the coarsest image, without which nothing can be rebuilt.",
        {"[*bands, blurred[-1]]": "bands"},
    ),
    Mistake(
        "laplacian_pyramid",
        "subtracting a blur of the same level. Only the enlarged next level makes the split exact.",
        {"upsample(blurred[i + 1], blurred[i].shape)": "gaussian_blur(blurred[i], 1.0)"},
    ),
    Mistake(
        "laplacian_pyramid",
        "listing the bands from coarse to fine.",
        {"[*bands, blurred[-1]]": "[*bands, blurred[-1]][::-1]"},
    ),
    Mistake(
        "pyramid_blend",
        "shrinking the mask without blurring it, so that the seam is sharp in every band.",
        {"else mask, levels)": "else mask, levels, 0)"},
    ),
    Mistake(
        "pyramid_blend",
        "taking the mask for the weight of the second image.",
        {"weight * of_a + (1 - weight) * of_b": "weight * of_b + (1 - weight) * of_a"},
    ),
    Mistake(
        "pyramid_blend",
        "mixing Gaussian pyramids, whose levels each hold the whole image and so do not add up.",
        {
            "laplacian_pyramid(a,": "gaussian_pyramid(a,",
            "laplacian_pyramid(b,": "gaussian_pyramid(b,",
        },
    ),
    Mistake(
        "pyramid_blend",
        "splitting the mask into bands too. The weights are its blurred copies.",
        {"gaussian_pyramid(mask": "laplacian_pyramid(mask"},
    ),
    Mistake(
        "pyramid_blend",
        "giving the mask no axis for the channels, so that it does not broadcast over colour.",
        {"mask[..., None] if a.ndim == 3 else mask": "mask"},
    ),
    Mistake(
        "pyramid_blend",
        "clipping the result. That is left for when it is shown.",
        {"return blend": "return np.clip(blend, 0, 1)"},
    ),
    Mistake(
        "resize",
        "shrinking without blurring first, which aliases.",
        {"(max(step_x, step_y, 1) - 1) / 2": "0"},
    ),
    Mistake(
        "resize",
        "lining up the first pixels' centres. It is the images' outer edges that line up.",
        {"step_x * (col + 0.5) - 0.5, step_y * (row + 0.5) - 0.5": ("step_x * col, step_y * row")},
    ),
    Mistake(
        "resize",
        "forgetting the half pixel between the old image's edge and its first pixel's centre.",
        {"(col + 0.5) - 0.5": "(col + 0.5)", "(row + 0.5) - 0.5": "(row + 0.5)"},
    ),
    Mistake(
        "resize",
        "blurring for the axis that shrinks less. The one that shrinks more decides.",
        {"max(step_x, step_y, 1)": "max(min(step_x, step_y), 1)"},
    ),
    Mistake(
        "resize",
        "taking the shape for (width, height).",
        {"step_y, step_x =": "shape = shape[::-1]\n    step_y, step_x ="},
    ),
]

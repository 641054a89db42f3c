# The glossary and the index are made from this file: a chapter, a section's heading, and the terms
# that the section teaches. A term with a meaning (in Markdown) is in both; one without is only in the
# index. A term may stand under several sections, with another meaning under each.

images:
  An image is an array:
    channel: One plane of an image or feature map, with one number for each position. A colour image has three, for red, green and blue.
    pixel:
  Bytes and floats:
    level: One of the 256 values that a byte can hold, from 0 for black to 255 for white.
    uint8:
  From colour to grey:
    grey image:
  The data matrix:
    data matrix: The $N \times D$ table in which methods take their data, with a row for each sample and a column for each feature.
    sample: One thing that was measured, such as an image or a pixel. It is a row of the data matrix.
    feature: One measurement that is made of every sample. It is a column of the data matrix.
  Mean and standard deviation:
    mean:
    variance: The mean squared deviation of a feature from its mean. This book divides by $N$, the number of samples.
    standard deviation: The square root of the variance. It measures spread in the feature's own units.
  Covariance:
    covariance: The mean product of two features' deviations from their means. The matrix of all covariances gives the spread of the data in every direction.
  Correlation:
    correlation: The covariance of two features divided by both standard deviations. It lies between −1 and 1, and says how close the samples are to a straight line.
  Histograms:
    histogram: A count of the samples that fall in each of several equal intervals, called bins.
    bin:
  Histogram equalisation:
    histogram equalisation: Replacing each grey level by the fraction of pixels that are no brighter, which spreads the values from black to white.

normalization:
  Why scale matters:
    normalisation: Shifting and scaling each feature by its own statistics, so that the choice of units no longer decides the result.
  Conditioning:
    condition number: The ratio of a loss's greatest curvature to its least. The larger it is, the more steps gradient descent needs.
  The z-score:
    z-score: A value less its feature's mean, divided by the feature's standard deviation. Computing it is also called standardisation.
    scaler: A centre and a scale for each feature. It is fitted once, on the training set, and then applied to all data.
    standardisation:
  Constant features:
    broadcasting: NumPy's rule for arithmetic between arrays of different shapes. It lines their axes up from the right, and repeats any of size 1.
  Statistics come from the training set:
    leak: Information about held-back samples that reaches a model during training, and so flatters its score.
    validation set:
  Scaling to a range:
    min-max scaling: Mapping a feature's smallest and largest training values to the ends of a chosen range.
    max-abs scaling: Dividing a feature by its largest absolute training value, which leaves zeros as zeros.
  Outliers and the robust scaler:
    quantile: The value that lies a given fraction of the way through the sorted samples. The median is the quantile at one half.
    interquartile range: The width of the middle half of the data.
    robust scaler: A scaler that uses the median and the interquartile range, which a few wild values hardly move.
    median:
    outlier:
  Normalising images:
    mean image: The mean of a set of images, taken separately at each position and channel.
    mean pixel: The mean colour of a set of images, with one number for each channel.
    domain shift: A difference between the data on which a model was trained and the data on which it is used.
  Normalisation as a layer:
    parameter: A number that training changes, such as a weight or a bias.
    buffer: A tensor that a PyTorch module saves and moves with its parameters, but that no optimiser changes.
  What batch normalisation does and does not replace:
    batch normalisation:

pca:
  The direction of greatest variance:
    principal component: An eigenvector of the covariance. The first is the direction of greatest variance, and each later one is the greatest at right angles to those before.
    eigenvector:
  Projection removes correlation:
    PCA: Principal component analysis. It describes each sample by its positions along the first few principal components.
    code: A sample's list of positions along the principal components that were kept.
  Reconstruction:
    reconstruction: The sample that a code stands for. It is the mean, plus each component in the amount that the code gives.
  How many components?:
    explained variance: The share of the total variance that lies along the components that were kept.
  More features than samples:
    singular value decomposition (SVD): A factoring of a matrix as $U \Sigma V^\top$. For a centred data matrix, it gives the principal components without forming the covariance.
    eigenface: A principal component of a set of face images, shown as an image.
  Whitening:
    whitening: A linear map that leaves the features uncorrelated, each with a variance of 1.
  Whitening that keeps the picture:
    ZCA whitening: Whitening that turns the result back to the original axes, so that an image is still an image. Of all whitenings, it moves the centred samples least.

knn:
  All the distances at once:
    Euclidean distance:
    distance matrix:
  Neighbours and votes:
    k-nearest neighbours: A classifier that stores the training set, and lets the $k$ samples nearest to a query vote on its class.
    overfitting: Following the accidents of one training set, so that a model does better on it and no better on new data.
    underfitting: Missing real structure in the data, because the model is too stiff to follow it.
    stable sort:
  Letting nearer neighbours count for more:
    weighted vote:
  Choosing k:
    hyperparameter: A setting that a method does not learn for itself. It is chosen on the validation set.
    training set: The samples from which a model learns.
    validation set: Samples that are held back from training, and used to compare hyperparameters.
    test set: Samples that are held back from every choice, and used once to report the final result.
  Hold-out validation:
    stratified split: A split that draws the same fraction from each class.
    standard error: The standard deviation of an estimate, such as a measured accuracy, over the possible draws of the data.
  Cross-validation:
    cross-validation: Dealing the samples into folds, validating on each fold in turn after training on the rest, and averaging the scores.
    fold:
  Which mistakes?:
    confusion matrix: A table that counts the samples of each true class (its rows) that were predicted as each class (its columns).
    precision: The share of what was reported that is right.
    recall: The share of what was there to find that was found.
  The curse of dimensionality:
    curse of dimensionality: With many independent features, all distances become nearly equal, and no practical number of samples fills the space.
    intrinsic dimension: The number of ways in which the data really varies, which may be far below its number of features.

clustering:
  k-means:
    clustering: Dividing samples into groups of similar ones, with no labels to learn from.
    k-means: Clustering that chooses $K$ centres to minimise the squared distances from the samples to their nearest centres.
    inertia: The sum of the squared distances from the samples to their centres, which k-means minimises.
  Lloyd's algorithm:
    Lloyd's algorithm: The usual method for k-means. It alternates assigning each sample to its nearest centre with moving each centre to the mean of its samples.
  Where to start:
    local minimum: A solution that no small change improves, although a better one may lie elsewhere.
    k-means++: A start for k-means that draws each new centre from the samples, favouring those far from the centres so far.
  Colour quantisation:
    vector quantisation: Replacing each vector by the nearest entry of a short list. For colours, the list is a palette.
    palette:
  From colours to regions:
    segmentation: Dividing an image into regions that belong together.
  Estimating a density:
    kernel density estimate: An estimate of a probability density, made by putting a smooth bump on every sample and averaging the bumps.
    kernel: In a density estimate, the bump that is put on each sample.
    bandwidth: The width of the kernel in a density estimate.
  Walking uphill:
    mode: A local maximum of a density.
    mean-shift: Clustering that moves each point, again and again, to a weighted mean of the samples near it. Points that reach the same mode form a cluster.

svm:
  The margin:
    linear classifier: A classifier whose score is a weighted sum of the features plus a bias.
    bias: The constant that a linear classifier or a unit adds to its weighted sum.
    margin: The distance from a classifier's boundary to the nearest training sample. Also the band between the scores −1 and +1.
    support vector machine (SVM): The linear classifier of widest margin, with a charge for each sample that intrudes on it. A kernel lets its boundary bend.
    hyperplane:
  The soft margin:
    hinge loss: The charge $\max(0, 1 - m)$ for a sample whose signed score is $m$. It is zero beyond the margin.
    soft margin: The SVM's loss, which is the mean hinge loss plus a penalty on the length of the weights.
  Its gradient:
    subgradient: The slope of a line that touches a convex function and never rises above it. It stands in for the gradient at a corner.
  Descent:
    convex: Said of a function whose graph never rises above the straight line between two of its points. Any local minimum of it is a global one.
  The dual problem:
    dual problem: A second optimisation problem, each of whose values is a floor under the original loss. The SVM's has one unknown for each sample.
    Gram matrix: The table of dot products, or of kernel values, between all pairs of samples.
    duality gap: The primal objective less the dual one. It is the most that further optimisation could gain.
  Support vectors:
    support vector: A training sample whose coefficient in an SVM is not zero. These alone decide the boundary.
    Karush–Kuhn–Tucker (KKT) conditions:
  Solving the dual:
    sequential minimal optimisation (SMO): A solver for the SVM's dual problem that changes two coefficients at a time.
  Kernels:
    kernel: For an SVM, a function of two samples that equals the dot product of some features of them.
    kernel trick: Putting a kernel in place of every dot product, so that a linear method works on features that are never built.
  The Gaussian kernel:
    radial basis function (RBF): The Gaussian kernel, whose value falls from 1 towards 0 as two samples move apart.
  Ten classes:
    one-vs-rest: Training one two-class machine for each class against all the others, and predicting the class of highest score.

networks:
  Units and activations:
    unit: A weighted sum of inputs, plus a bias, passed through an activation function. Also called a neuron.
    activation function: The non-linear function that a unit applies to its sum.
    sigmoid: The smooth step $1 / (1 + e^{-z})$, which runs from 0 to 1.
    ReLU: The rectified linear unit, $\max(0, z)$. The leaky ReLU lets a small fraction of a negative sum through.
    saturation: The state of a sigmoid or tanh far from zero, where it hardly responds and passes almost no gradient.
    tanh:
  Layers:
    dense layer: A set of units that all see all of the same inputs.
    neural network: A chain of layers, each of which works on the outputs of the one before, and whose weights are learned.
    forward pass: Computing a network's output from its input, layer by layer.
    logit: A network's raw score for a class, before the softmax or the sigmoid.
    hidden layer:
  From logits to probabilities:
    softmax: The function that turns logits into probabilities, by exponentiating them and dividing by the sum.
  Slopes and the chain rule:
    loss: One number that says how wrong a model is, and that training tries to lower.
    backward function: Given the gradient of the loss with respect to a step's output, it returns the gradient with respect to the step's inputs.
    chain rule:
  Two costs, and the learning slow-down:
    one-hot: Said of a target vector that is 1 at the true class and 0 elsewhere.
    cross-entropy: The negative logarithm of the probability that a model gives to the true class.
    quadratic cost:
    learning slow-down:
  Backpropagation:
    backpropagation: Finding the gradient of the loss for every parameter, by applying the chain rule from the last layer to the first.
  Checking a gradient:
    central difference: An estimate of a derivative from the values one step to either side, as their difference over the distance between them.
    gradient check: Comparing a computed gradient with central differences, to find mistakes in a backward pass.
  Gradient descent:
    gradient descent: Lowering a loss by repeated small steps against its gradient.
    learning rate: The factor that turns a gradient into a step.
    stochastic gradient descent (SGD): Gradient descent in which each step uses the gradient on one random mini-batch.
    mini-batch: The few samples on which one step of training is computed. Often just called a batch.
    epoch: One pass through the whole training set.
  "A failure: dead units":
    dead unit: A ReLU whose sum is negative for every training sample. It gets no gradient, and so stops learning.

optimization:
  Vanishing and exploding gradients:
    vanishing gradient: A gradient that shrinks at every layer on its way back, until the first layers hardly learn. One that grows at every layer explodes.
    exploding gradient:
  Initial weights:
    Xavier initialisation: Random weights whose variance is 1 over the mean of a layer's input and output widths. It suits tanh.
    He initialisation: Random weights whose variance is 2 over a layer's input width. It suits ReLUs.
  Clipping:
    gradient clipping: Shortening the whole gradient, without turning it, whenever its length passes a limit.
  Momentum:
    momentum: Stepping along a decaying sum of past gradients, so that steady directions build up and oscillations cancel.
    optimiser: The rule that turns gradients into changes of the parameters. It may keep a state from step to step.
  RMSProp:
    RMSProp: An optimiser that divides each parameter's gradient by the root of a moving average of its square.
  Adam:
    Adam: An optimiser that joins momentum to RMSProp, and corrects both averages for having started at zero.
    bias correction:
  Schedules:
    schedule: A plan for changing the learning rate during training, such as in steps or along a cosine.
    warm-up: Raising the learning rate gradually over the first steps.
  Batch normalisation:
    batch normalisation: A layer that z-scores each feature over the current batch, and then applies a learned gain and offset. At test time it uses running statistics.
    running statistics:
  Choosing hyperparameters:
    hyperparameter:
    random search:
  The same in PyTorch:
    PyTorch:

regularization:
  Why models overfit:
    regularisation: Any change to training that is meant to lower the loss on new data, even at a cost on the training set.
    generalisation gap: The difference between a model's score on its training set and on new data.
    bias and variance: Two parts of a model's error. Bias is the error that it makes on average over training sets, and variance is how far it changes from one to another.
    overfitting:
  Penalties on the weights:
    L2 penalty: A charge on the sum of the squared weights, which shrinks them all.
    L1 penalty: A charge on the sum of the weights' absolute values, which drives many to exactly zero.
    weight decay: Taking a fixed fraction off every weight at each step. For plain gradient descent it is the same as an L2 penalty.
  L1 makes weights exactly zero:
    soft threshold: Moving a value towards zero by a fixed amount, and stopping at zero.
    proximal step:
    sparsity:
  Dropout:
    dropout: Silencing a random subset of the units at each training step, so that none can rely on another.
  Dropout as an ensemble:
    ensemble: Several models whose predictions are averaged.
  Augmentation:
    augmentation: Training on randomly changed copies of the images, such as mirrored or shifted ones, which keep their labels.
  Mixing images:
    mixup: Training on blends of two images, with the same blend of their labels as the target.
  Early stopping:
    early stopping: Ending training when the validation loss has stopped improving, and going back to the best weights.
    patience:
  Weight decay:
    AdamW: Adam with a weight decay that shrinks the weights directly, and is kept out of the gradient.
    weight decay:

convnets:
  From a dense layer to a convolution:
    convolutional layer: A layer whose units each see a small window, and share their weights across all positions.
    feature map: A grid of responses, which says how strongly a feature is present at each position.
    kernel: In a convolution or filter, the small array of weights that slides over the image.
    shared weights:
  Padding, stride and output size:
    padding: A border that is added around an image, so that a window can be centred on its edge pixels.
    stride: The distance that a window moves at each step. A feature map's stride is the number of pixels from one of its positions to the next.
  Convolution as a matrix product:
    im2col: Copying every window of an image into a column, so that convolution becomes one matrix product.
    equivariance: The property that moving the input moves the output in the same way, and changes nothing else.
  The backward pass:
    col2im: The transpose of im2col, which adds every entry back onto the pixel that it came from.
  Pooling:
    max pooling: Keeping only the largest value in each window of a feature map.
  What a deep unit sees:
    receptive field: The part of the image that can affect one unit.
  The structure of a classifier:
    convolutional network (CNN): A network made mostly of convolutional layers, whose maps become smaller and more numerous from stage to stage.
  Feeding, training and testing:
    DataLoader:
  Where it fails:
    invariance: The property that an answer stays the same when the input is changed in some way, such as shifted or turned.

resnets:
  Learning the difference:
    residual block: A few layers whose output is added to their input, so that they need learn only the difference.
    shortcut: The path that carries a residual block's input around its layers.
    degradation: The rise in training error when a deep network without shortcuts is made deeper.
  ResNet-18:
    ResNet: A convolutional network built from stages of residual blocks.
    global average pooling: Averaging each channel over all its positions, which gives a vector of one length for an image of any size.
  Borrowed weights:
    ImageNet:
    published weights:
  Transfer learning:
    transfer learning: Reusing the body of a trained network for a new task, under a new last layer.
    linear probe: A linear classifier that is trained on the features of a frozen network.
    fine-tuning: Training some or all of an already trained network further, on new data.
  Saliency:
    saliency: How sensitive a class's logit is to each pixel, measured by the gradient with respect to the image.
  Grad-CAM:
    Grad-CAM: A coarse map of where a network found a class. It adds up a late layer's channels, each weighted by the mean gradient of the logit.
    forward hook:
  Fooling the network:
    adversarial example: An image with a change too small to notice, chosen so that a network classifies it wrongly.

transformers:
  An image as a set of tokens:
    token: One of the vectors on which a transformer works. In an image, each square patch gives one.
    patch:
  Attention:
    attention: A weighted average of values, whose weights are the softmax of how well a query matches each value's key.
    self-attention: Attention whose queries, keys and values all come from the same tokens.
    query, key and value:
  Layer normalisation:
    layer normalisation: Z-scoring each token over its own features, followed by a learned gain and offset.
  Many heads:
    multi-head attention: Several attentions side by side, each on its own group of features, whose results are joined and mixed.
  The block:
    transformer: A network whose blocks each let the tokens attend to one another, and then pass every token through a small dense network.
    GELU:
    LayerScale:
  The vision transformer:
    vision transformer (ViT): A transformer whose tokens are the patches of an image.
    class token: An extra, learned token that belongs to no patch, and gathers a description of the whole image.
    position embedding: A learned vector that is added to each token to tell it where it is.
  Learning without labels:
    contrastive loss: A loss that pulls the embeddings of two views of one image together, and pushes those of other images apart.
    temperature: A number by which scores are divided before a softmax. The lower it is, the sharper the result.
    SimCLR:
  Published weights in your own model:
    DINOv2:

filtering:
  Correlation:
    linear filter: An operation that replaces each pixel by a weighted sum of those around it, with the same weights everywhere.
    correlation: In filtering, sliding a kernel over an image and taking its dot product with each window.
    kernel:
    padding:
  Convolution:
    convolution: Correlation with the kernel reversed. A network's convolutional layers leave out the reversal, and keep the name.
  The Gaussian:
    Gaussian blur: A filter whose weights fall off as a Gaussian of the distance from its centre.
    separable: Said of a kernel that is an outer product, and so can be applied as one filter down the columns and another along the rows.
  Gradients:
    image gradient: The slopes of the brightness along $x$ and along $y$. It points across an edge, towards the brighter side.
    Sobel's filter: A 3 × 3 filter that takes a central difference in one direction, and smooths in the other.
    central difference:
  Between the pixels:
    bilinear interpolation: Reading an image between its pixels, as a weighted mean of the four nearest.
  Canny's edge detector:
    edge: A place where the brightness changes quickly.
    Canny's edge detector: A blur, a gradient, thinning to the crests of its magnitude, and hysteresis, which together give edges one pixel wide.
  Thinning:
    non-maximum suppression (NMS): For edges and corners, keeping a response only if none of its neighbours is larger.
  Hysteresis:
    hysteresis: Using two thresholds, and keeping a weak edge only if it is connected to a strong one.
  Aliasing:
    aliasing: Fine detail that appears as false coarse detail when it is sampled too sparsely.
    Nyquist limit: The highest frequency that samples can represent, which is one cycle in two pixels.
    Gaussian pyramid: An image at a series of sizes, each made by blurring and halving the one before.
  Bands of detail:
    Laplacian pyramid: The detail that is lost at each step of a Gaussian pyramid, followed by its smallest level. The image can be rebuilt from it exactly.
  Blending:
    blending:
  Any size at all:
    resizing:

corners:
  How much does a window change?:
    corner: A place where shifting a small window in any direction changes its contents a lot.
    keypoint: A point that can be located precisely and found again in another picture. Also called a feature.
  The structure tensor:
    structure tensor: The 2 × 2 matrix of products of the image gradients, averaged over a window. Its eigenvalues tell flat places, edges and corners apart.
  The Harris response:
    Harris response: A score for corners, which is the structure tensor's determinant less a multiple of its squared trace.
    Shi–Tomasi response: A score for corners, which is the structure tensor's smaller eigenvalue.
  From a response to points:
    non-maximum suppression (NMS):
  Finer than a pixel:
    sub-pixel refinement: Locating a peak between the samples, by fitting a parabola through the best one and its neighbours.
  Spreading the points out:
    adaptive non-maximum suppression: Keeping the points that are farthest from any stronger one, which spreads them over the image.
  Describing a corner:
    descriptor: A vector that summarises the surroundings of a keypoint, so that it can be recognised elsewhere.
    normalised cross-correlation (NCC): The correlation between the pixels of two patches. It ignores changes of brightness and contrast.
  Matching:
    mutual nearest neighbours:
  What survives a change of view?:
    repeatability: The share of keypoints that a detector finds again in another view.
    invariance:

sift:
  The size of a blob:
    blob: A spot that is darker or brighter than its surroundings. Unlike a corner, it has a size.
    scale space: An image under every amount of Gaussian blur.
    Laplacian: The sum of an image's second derivatives along $x$ and $y$. Multiplied by $\sigma^2$, it peaks at the blur that suits a blob's size.
  Octaves and differences of Gaussians:
    difference of Gaussians: The difference between two nearby blurs of an image, which approximates the normalised Laplacian.
    octave: One doubling of the blur in a scale space.
  Between the samples:
    Hessian: The matrix of a function's second derivatives.
    sub-pixel refinement:
  Faint blobs and edges:
    principal curvatures:
  Orientation:
    orientation of a keypoint:
  The descriptor:
    SIFT: The scale-invariant feature transform. It gives each blob a size and a direction, and describes the gradients in that frame by 128 numbers.
    trilinear interpolation:
    descriptor:
  Matching:
    ratio test: Accepting a match only if the nearest descriptor is clearly nearer than the second nearest.

panorama:
  Transforms of the plane:
    homogeneous coordinates: A point written with one more coordinate, so that all non-zero multiples name the same point. Shifts and perspective then become matrix products.
    affine transform: A linear map followed by a shift. It keeps parallel lines parallel.
    homography: A map of the plane by any invertible 3 × 3 matrix, in homogeneous coordinates. It relates two views from one place, or two views of a plane.
  The direct linear transform:
    direct linear transform (DLT): Fitting a homography by writing each match as linear equations in its entries, and taking the last right singular vector.
    singular value decomposition (SVD):
  RANSAC:
    RANSAC: Random sample consensus. It fits a model to many minimal random samples, and keeps the one with which most of the data agrees.
    inlier: A point that agrees with a model to within a threshold.
    outlier: A point that does not belong to the model, such as a false match.
  Warping:
    inverse warping: Transforming an image by asking where each output pixel came from, and interpolating there.
  Blending:
    feathering: Blending overlapping views with weights that fade to zero at each view's border.
    blending:
  Where it fails:
    parallax: The shift of near things against far ones when the camera moves.

boxes:
  Localisation is regression:
    localisation: Giving one box for an image that is taken to have one main object.
    detection: Giving a box, a label and a score for every object in an image. Also one such box.
  Intersection over union:
    intersection over union (IoU): The area that two boxes or masks share, divided by the area that they cover together.
  One box for each object:
    non-maximum suppression (NMS): For detections, keeping the box of highest score, dropping those that overlap it too much, and repeating with the rest.
  Which detections are right?:
    hit: A detection that overlaps a true box well enough, and is the first to claim it. Also called a true positive.
    false alarm: A detection that is not a hit. Also called a false positive.
    miss: A true object that no detection claims.
  Precision and recall:
    precision-recall curve: Precision against recall, as detections are accepted one by one in order of score.
    precision:
    recall:
  Average precision:
    average precision (AP): The area under the precision-recall curve, after each precision has been raised to the best at that recall or beyond.
    PASCAL VOC:
  Many images, many classes:
    mean average precision (mAP): The mean of the classes' average precisions. COCO's version also averages over ten IoU thresholds.
  COCO's measure:
    COCO:

hog:
  The descriptor:
    histogram of oriented gradients (HOG): A description of an image by the directions of the gradients in each small cell, normalised in overlapping blocks of cells.
  Blocks forget the contrast:
    L2-Hys:
  A sliding window:
    sliding window: Detection by running a classifier at every position, and at a series of scales.
    template: A linear classifier's weights, arranged in the shape of its window.
  Objects of other sizes:
    feature pyramid:
  Hard negatives:
    hard negative: A piece of background that a detector scores highly. Mining collects these, so that it can be trained on them.
  Deformable parts:
    deformable part model (DPM): A detector with a coarse template for the whole object and finer ones for its parts, which may move at a cost.
    distance transform: For every place, the best score that can be reached from it, less the cost of moving there.
    anchor: In a deformable part model, the resting place of a part.
  Learning parts that nobody labelled:
    latent SVM: An SVM whose samples have hidden values, such as the places of parts. Training alternates between choosing those and fitting the weights.

viola_jones:
  The integral image:
    integral image: A table of the sum of all the pixels above and to the left of each place. Any rectangle's sum then takes four look-ups.
  Haar features:
    Haar feature: A weighted sum of the pixels in two to four adjacent rectangles, whose weights sum to zero.
  Stumps:
    decision stump: A classifier that compares one feature with a threshold.
  AdaBoost:
    AdaBoost: Building a weighted vote of weak classifiers one at a time, each trained with more weight on the samples that the others get wrong.
    boosting:
    exponential loss:
  The cascade:
    cascade: A sequence of classifiers, cheapest first, any of which can reject a window at once.
    Viola-Jones detector: A face detector that slides a cascade of boosted Haar features over the image.
  Training on hard negatives:
    hard negative:

rcnn:
  From sliding windows to proposals:
    region proposal: A box that may hold some object, offered to a classifier in place of every possible window.
  Selective Search:
    Selective Search: A source of proposals that merges similar neighbouring regions until one is left, and offers the box of every region on the way.
    oversegmentation: A division of an image into regions so small that few straddle two objects.
    histogram intersection:
  R-CNN:
    R-CNN: A detector that warps each proposal to a fixed size and runs a convolutional network on it.
  Correcting a box:
    box offsets: Four numbers that correct a reference box. Two move its centre, in units of its size, and two are the logarithms of its changes of size.
    ridge regression: Linear least squares with an L2 penalty on the weights.
  Training, in three stages:
    backbone: The convolutional layers that turn an image into a feature map for the rest of a model.
    head: The last layers of a model, which turn features into its answers.
  Fast R-CNN:
    Fast R-CNN: A detector that runs the backbone once, and cuts each proposal out of the feature map.
    region of interest (RoI):
  RoI pooling:
    RoI pooling: Reducing a box on a feature map to a fixed grid, by rounding it to whole cells and keeping the maximum of each bin.
  RoIAlign:
    RoIAlign: Reducing a box on a feature map to a fixed grid by bilinear interpolation, with no rounding.
  One loss for both tasks:
    smooth L1 loss: A loss that is quadratic for small errors and linear for large ones.
  Faster R-CNN:
    Faster R-CNN: Fast R-CNN with a region proposal network, which shares its backbone.
  Anchors:
    anchor: In a detection network, one of the fixed reference boxes at each cell of a feature map. SSD calls them default boxes.
  The region proposal network:
    region proposal network (RPN): A small convolutional head that scores and corrects every anchor, to make proposals.
    objectness: The probability that a box holds an object of any class.

single_shot:
  "YOLO: each cell answers for itself":
    single-shot detector: One network that turns an image straight into boxes with class scores, with no stage of proposals.
    YOLO: A single-shot detector that gives each object to the one grid cell that holds its centre. The name stands for "you only look once".
  "SSD: default boxes at several scales":
    SSD: The Single Shot MultiBox Detector, which classifies and corrects default boxes on several feature maps.
    default box:
  Hard negatives:
    hard negative:
  The focal loss:
    focal loss: A cross-entropy that turns down the examples which a model already gets right with confidence.
  A loss on the overlap itself:
    generalised IoU (GIoU): The IoU, less the share of the smallest enclosing box that neither box covers. It has a gradient even when the boxes are apart.
  Predicting a set:
    set prediction: Training a detector with exactly one output assigned to each object, so that it learns to make no duplicates.
    assignment problem: Giving each row of a table of costs a column of its own, at the least total cost.
  The Hungarian algorithm:
    Hungarian algorithm: An exact method for the assignment problem, which adds one row at a time while it adjusts a price for each column.

segmentation:
  Scoring a mask:
    semantic segmentation: Giving every pixel a class.
    mean IoU: The intersection over union of the true and the predicted pixels of each class, averaged over the classes.
  From a classifier to a fully convolutional network:
    fully convolutional network: A network with no dense layer. It takes an image of any size, and gives a map of answers.
  "Growing a map: transposed convolution":
    transposed convolution: A layer that enlarges a map, by adding a copy of the kernel, scaled by each input, at strided positions. It is the transpose of a convolution, and not its inverse.
  The U-Net:
    U-Net: A network whose encoder halves the resolution level by level, and whose decoder doubles it again with the help of skip connections.
    skip connection: In a U-Net, the path that hands an encoder's map to the decoder at the same resolution.
    encoder and decoder:
  A loss for overlap:
    Dice coefficient: Twice the size of two sets' intersection, divided by the sum of their sizes. The Dice loss is 1 less a version of it that uses probabilities.
  From a mask to objects:
    instance segmentation: Giving every pixel the object to which it belongs.
    connected component: A largest group of a mask's pixels that are joined by steps between neighbours.
  Scoring objects:
    panoptic quality: A score for instance segmentation, which multiplies the mean IoU of the matched objects by a measure of how many were matched.

cameras:
  The pinhole:
    pinhole camera: The model in which every ray passes through one centre, so that a point's image is found by dividing by its depth.
    focal length: The distance from a camera's centre to its image plane, usually measured in pixels.
    optical axis: The line along which a camera looks, which is the $z$ axis of its frame.
    depth: A point's coordinate along the optical axis, which is not its distance from the camera.
    vanishing point: The place where the images of parallel lines meet.
  Homogeneous coordinates:
    homogeneous coordinates:
    point at infinity:
  Rotations:
    rotation matrix:
  From the world to the camera:
    pose: The rotation and translation that take the world's coordinates to a camera's. Also called its extrinsic parameters.
    extrinsic parameters:
  From the camera to pixels:
    intrinsic matrix: The matrix $K$ that takes normalised coordinates to pixels. It holds the focal lengths, the principal point and the skew.
    principal point: The pixel at which the optical axis meets the image.
    normalised coordinates: A point's $X/Z$ and $Y/Z$ in the camera's frame, which is what a pinhole of focal length 1 would see.
    projection matrix: The 3 × 4 matrix that takes a point of the world to its pixel, in homogeneous coordinates.
    frustum:
  Lenses bend lines:
    radial distortion: A lens's change of magnification with distance from the optical axis, which bends straight lines.
  Undoing the distortion:
    fixed-point iteration:
  Calibration:
    calibration: Measuring a camera's intrinsics and distortion from pictures of known points, such as the corners of a chessboard.
  The poses:
    reprojection error: The distance between a measured pixel and the place where the model projects its point.
  Three numbers for a rotation:
    rotation vector: A rotation written as a vector along its axis, whose length is its angle. Rodrigues' formula turns it into a matrix.
    Rodrigues' formula:
  Refinement:
    Jacobian: The matrix of the derivatives of each output of a function with respect to each input.
    Levenberg–Marquardt method: Minimising a sum of squares by solving its linear approximation again and again, with a damping that shortens the steps that fail.
    Gauss–Newton method:

stereo:
  Depth from disparity:
    baseline: The line between the centres of two cameras, or its length.
    disparity: How many columns a point shifts between the two images of a rectified pair. It falls as the depth grows.
  Block matching:
    block matching: Finding a pixel's disparity by comparing the window around it with the windows along the same row of the other image.
    cost volume: The cost of every candidate disparity at every pixel.
    SSD: In stereo, the sum of squared differences between two windows.
    winner takes all:
  When the cameras disagree about brightness:
    normalised cross-correlation (NCC):
  Between the pixels:
    sub-pixel refinement:
  Pixels that have no match:
    occlusion: The hiding of a point in one view, which leaves it with no match.
    left-right check: Keeping a disparity only if the pixel that it points to in the other image points back.
  Semi-global matching:
    semi-global matching (SGM): Stereo matching that charges for changes of disparity, solves that exactly along lines in several directions, and adds up their costs.
    dynamic programming:

epipolar:
  The epipolar constraint:
    epipolar line: The image in one camera of a ray of the other. A pixel's match must lie on it.
    epipole: The place where one camera sees the other's centre. All the epipolar lines pass through it.
    essential matrix: The matrix $E = [\mathbf{t}]_\times R$, which holds the relative pose of two cameras and ties their matching rays together.
    fundamental matrix: The 3 × 3 matrix $F$ that takes a pixel to its epipolar line. It is the essential matrix with the intrinsics folded in.
  The eight-point algorithm:
    eight-point algorithm: Fitting a fundamental matrix to eight or more matches by linear least squares, and then making it singular.
  How wrong is a match?:
    Sampson distance: A first-order estimate of how far, in pixels, a match must move to satisfy the epipolar constraint.
    RANSAC:
  Triangulation:
    triangulation: Finding a point in space from its pixels in two cameras whose projection matrices are known.
  In front of both cameras:
    cheirality: The requirement that a point lie in front of both cameras. It picks the true pose out of four candidates.
  A cloud of points:
    structure from motion: Recovering both the poses of the cameras and the points of the scene from matches between pictures.
  Rectification:
    rectification: Warping two images as if their cameras were parallel and square to the baseline, so that matches share a row.

flow:
  Brightness constancy:
    optical flow: The displacement of every pixel from one frame to the next.
    brightness constancy: The assumption that a point keeps its brightness as it moves.
    end-point error: The mean distance between the estimated and the true flow vectors.
    inverse warping:
  One equation for two unknowns:
    flow constraint: Brightness constancy to first order, $I_x u + I_y v + I_t = 0$. It is one equation for the two components of the flow.
  The aperture problem:
    aperture problem: Motion along an edge changes nothing, so a small window can measure only the motion across it.
    normal flow: The part of the flow that lies along the image gradient.
  "Horn and Schunck: smooth everywhere":
    Horn–Schunck method: Dense optical flow that balances the flow constraint against a charge for differences between neighbours.
  "Lucas and Kanade: constant in a window":
    Lucas–Kanade method: Optical flow that gives each window one motion, fitted to its pixels' flow constraints by least squares.
    structure tensor:
  Coarse to fine:
    coarse to fine: Solving on the smallest level of a pyramid first, and starting each larger level from that answer.
    Gaussian pyramid:
  Where it fails:
    occlusion:
  Sparse flow:
    Kanade–Lucas–Tomasi (KLT) tracker: The Lucas–Kanade method applied only at corners, where its equations are well determined.
  What moves, and what only seems to:
    iteratively reweighted least squares: A robust fit, which lowers the weights of the points that fit badly and fits again.
    motion segmentation: Marking the pixels that do not follow the dominant motion.
  Stabilisation:
    stabilisation: Steadying a video, by moving each frame from the measured path onto a smoothed one.

estimation:
  The Bayes filter:
    Bayes filter: Keeping a belief up to date by two steps in turn. Predict applies the motion model, and update applies Bayes' rule to a measurement.
    state: All that a filter needs to know about a system to predict its future, such as a position and a velocity.
    belief: The probability of each state, given all the measurements so far.
    likelihood: The probability of a measurement, as a function of the state.
  The Kalman filter:
    Kalman filter: The Bayes filter for linear motion and measurement with Gaussian noise. Its belief is a mean and a covariance.
    process noise: The part of the motion that the model cannot predict.
    measurement noise:
  A model of motion:
    constant-velocity model: A motion model whose state is a position and a velocity, disturbed by random accelerations.
  Update:
    innovation: A measurement less its prediction.
    Kalman gain: The matrix that turns an innovation into a correction of the state.
    Joseph's form:
  Measurements that are missing or wrong:
    Mahalanobis distance: The length of a deviation after whitening by its covariance.
    gate: A limit on the Mahalanobis distance, beyond which a measurement is rejected.
  The particle filter:
    particle filter: A Bayes filter whose belief is a set of weighted guesses at the state, called particles.
  How many particles still count?:
    effective sample size: How many equally weighted particles a weighted set is worth, which is 1 over the sum of its squared weights.
  Resample:
    resampling: Drawing new particles from the old in proportion to their weights. Systematic resampling uses one random number for all the draws.
    degeneracy: The gathering of nearly all the weight on a few particles.
  Where only particles can:
    extended Kalman filter: A Kalman filter for non-linear models, which replaces each by its tangent at the current estimate.

tracking:
  Detect:
    tracking by detection: Detecting objects in each frame, and linking the detections into tracks.
  A model of the background:
    median absolute deviation: The median distance of some values from their median. It measures spread, and ignores outliers.
  The foreground:
    background subtraction: Detecting objects before a still camera, as the pixels that differ from a model of the empty scene.
  Cleaning the mask:
    morphology: Reshaping a mask with a small window. An erosion takes the window's minimum, and a dilation its maximum.
    opening: An erosion followed by a dilation, which removes specks.
    closing: A dilation followed by an erosion, which fills gaps.
    erosion:
    dilation:
  From pixels to boxes:
    connected component:
  Associate:
    association: Deciding which detection belongs to which track.
    Hungarian algorithm:
  Filter:
    track: One object's identity and estimated state over time. A track that gets no detection coasts on its prediction.
    Kalman filter:
  "MOTA: frame by frame":
    MOTA: Multiple object tracking accuracy. It is 1 less the number of misses, false positives and identity switches for each true box.
    identity switch: The pairing of an object with another track than the one that it last had.
  "IDF1: once for the whole video":
    IDF1: The F1 score of a tracker's boxes, when each object may have only one track for the whole video.

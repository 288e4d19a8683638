"""Shortcuts for predictions and maps. None of them changes an answer.

The algorithms themselves are one folder up, or in scikit-learn. A shortcut that works with rounded
numbers bounds what the rounding can have done, and leaves any case in doubt to the plain algorithm.

kNN's neighbour search, entered from `KNNClassifier.nearest`:
    candidate_search  measures only the samples that can be near; start here
    kd_tree           proposes them where few features matter
    all_pairs         proposes them where many do, by a matrix product or a scan
    euclidean_filter  spares that scan most pairs, for p from 2 to 8
    rounded_order     measures only near ties, where the votes need only the order
    threads           shares a large search out among the cores
    rounded_search    the scaling and the allowance for rounding that those share

kNN's map, entered from `KNNClassifier.predict_grid`:
    tiles             cuts the picture up until each part's vote is certain; start here
    tile_lists        each tile's list of candidates
    tile_bounds       the least and the greatest distance from a sample to a tile, by `axis_terms`
    tile_votes        who wins a tile, given only those bounds
    pixel_votes       who wins a pixel, given rounded distances
    relative_bounds   shorter lists where the samples are far away or tied
    tied_pixels       who wins a pixel where distances are tied

Both:
    duplicates        finds identical samples, of which only the first k can vote
    floats            powers and gaps

Other models:
    estimator_maps    chooses among tree_maps, gaussian_maps and svm_maps
    svm_rows          an SVM's predictions for many rows
    net_maps          a neural network's map
"""

"""Shortcuts for k-nearest neighbours. None of them changes an answer.

The algorithm itself is one folder up, in `knn`, `distance`, `ranking` and `voting`. Each shortcut
works with rounded numbers, bounds what the rounding can have done, and hands any case that is still
in doubt to that plain definition.

The neighbour search, entered from `models.neighbors`:
    screens      shortlists the samples near a query, by a k-d tree, a matrix product or a scan
    selection    picks the few smallest numbers out of long rows

The map, entered from `models.decision_map`:
    plane        the grid of pixels in feature space
    tiles        cuts the picture up until each part's vote is certain; start here
    shortlists   the samples that each tile still has to consider
    axis         one axis's part of a distance
    tile_bounds  the least and the greatest distance from a sample to a tile
    crowds       a tighter bound on the k-th distance, where samples are many
    tile_votes   who wins a tile, given only those bounds
    ballots      adds up a tile's votes by class
    thinning     shortens a tile's list where the samples are far away or tied
    pixels       paints the smallest tiles, pixel by pixel
    pixel_votes  who wins a pixel, given rounded distances
    tied_votes   who the neighbours are at a pixel where distances are tied

Both:
    copies       finds identical samples, of which only the first k can vote
"""

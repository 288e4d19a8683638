"""What a scene's data settings stand for. Each module here builds on those listed before it.

samples  the samples, and the features that are in use
split    the training rows and the test rows
query    the point being asked about
plane    where a row lies on the plot
view     the range that the plot shows
checks   whether the settings fit the samples
"""

from mlcore.scene.sources.checks import checked
from mlcore.scene.sources.plane import (
    axes_of,
    from_plane,
    is_linear,
    on_plane,
    query_point,
    sample_points,
)
from mlcore.scene.sources.query import query_of, row_values
from mlcore.scene.sources.samples import (
    BLANK,
    EXAMPLE,
    FRESH_POINTS,
    features_of,
    flipped,
    fresh_samples,
    is_table,
    level_groups,
    line_of,
    named_features,
    pattern_of,
    samples_of,
    stretch_of,
    width_of,
)
from mlcore.scene.sources.split import (
    dropped_mask,
    filled,
    held_mask,
    held_rows,
    in_training_order,
    split_key,
    training_classes,
    training_count,
    training_rows,
)
from mlcore.scene.sources.view import (
    PLANE_VIEW,
    pinned_view,
    rounded_product,
    stretched_view,
    view_of,
    view_of_all,
)

__all__ = [
    "BLANK",
    "EXAMPLE",
    "FRESH_POINTS",
    "PLANE_VIEW",
    "axes_of",
    "checked",
    "dropped_mask",
    "features_of",
    "filled",
    "flipped",
    "fresh_samples",
    "from_plane",
    "held_mask",
    "held_rows",
    "in_training_order",
    "is_linear",
    "is_table",
    "level_groups",
    "line_of",
    "named_features",
    "on_plane",
    "pattern_of",
    "pinned_view",
    "query_of",
    "query_point",
    "rounded_product",
    "row_values",
    "sample_points",
    "samples_of",
    "split_key",
    "stretch_of",
    "stretched_view",
    "training_classes",
    "training_count",
    "training_rows",
    "view_of",
    "view_of_all",
    "width_of",
]

"""What a scene's data settings stand for: its samples, test rows, query and view."""

from collections.abc import Sequence

import numpy as np

from mlcore.arrays import Indices, Mask, Matrix, Vector
from mlcore.data import bundled
from mlcore.data.encoding import medians
from mlcore.data.generators import GENERATORS, Line
from mlcore.data.pattern import Pattern
from mlcore.data.samples import Samples
from mlcore.data.seeds import Use, stream
from mlcore.data.splits import held_samples, in_proportion, shuffled
from mlcore.errors import InputError, quoted
from mlcore.scene.pin import unpack
from mlcore.scene.plot_axes import Axis, axis_of
from mlcore.scene.scene import COMPLICATIONS, MAX_COORDINATE, TABLES, Scene, View

# The example in the README of php-ml.
EXAMPLE = Samples(
    np.array([[1, 3], [1, 4], [2, 4], [3, 1], [4, 1], [4, 2]]), np.repeat([0, 1], 3), ("a", "b")
)
BLANK = Samples(np.empty((0, 2)), np.empty(0, dtype=np.intp), ("a", "b"))
FRESH_POINTS = 10_000
JITTER = 0.3  # of the step between two whole numbers, either way
PLANE_VIEW = (-3.6, 3.6, -3.6, 3.6)


def is_table(scene: Scene) -> bool:
    """Do the features have units of their own, unlike points in a plane?"""
    return scene.data in TABLES


def samples_of(scene: Scene) -> Samples:
    """The scene's own samples if it has any, and otherwise those that its settings name."""
    if scene.samples is not None:
        return scene.samples
    if pattern := pattern_of(scene):
        return pattern.samples(scene.n)
    if scene.data in bundled.BUNDLED:
        return bundled.load(scene.data)
    return EXAMPLE if scene.data == "example" else BLANK


def pattern_of(scene: Scene) -> Pattern | None:
    """The process that made the scene's points, though the user may have edited them since."""
    if scene.data not in GENERATORS:
        return None
    complications = {name: getattr(scene, name) for name in COMPLICATIONS}
    return Pattern(scene.data, scene.noise, scene.seed, scene.classes, **complications)


def stretch_of(scene: Scene) -> float:
    """What x has been multiplied by. Only a pattern is stretched."""
    return scene.stretch if scene.data in GENERATORS else 1.0


def fresh_samples(scene: Scene) -> Samples | None:
    """New points of the scene's pattern, if it has one."""
    pattern = pattern_of(scene)
    return pattern.fresh(FRESH_POINTS) if pattern else None


def features_of(scene: Scene) -> list[int]:
    """The columns that the user lets the model see."""
    return list(scene.features or range(len(samples_of(scene).columns)))


def named_features(scene: Scene) -> dict[str, list[int]]:
    """Those columns by the user's name for each. A category saved in format 1 has several."""
    columns, named = samples_of(scene).columns, dict[str, list[int]]()
    for place in features_of(scene):
        named.setdefault(columns[place].source, []).append(place)
    return named


def held_mask(scene: Scene) -> Mask:
    """Which samples are held out. Editing pins them in `held`, so that none changes sides."""
    samples = samples_of(scene)
    if scene.held is None and scene.test:
        split = scene.test, scene.split
        return samples.memo("split", split, lambda: held_samples(samples, *split)).copy()
    mask, held = np.zeros(len(samples), dtype=bool), scene.held or ()
    mask[samples.memo("held", held, lambda: np.array(held, dtype=np.intp))] = True
    return mask


def dropped_mask(scene: Scene) -> Mask:
    """Which samples are left out, at the user's wish, for a gap in a feature."""
    samples = samples_of(scene)
    if scene.gaps == "fill":
        return np.zeros(len(samples), dtype=bool)
    return np.asarray(samples.gaps[:, features_of(scene)].any(axis=1))


def training_rows(scene: Scene) -> Indices:
    """Those of a user's table are shuffled."""
    return _in_use(scene, ~held_mask(scene))


def in_training_order(scene: Scene, rows: Indices) -> Indices:
    """These training rows, as a model is given them."""
    return in_proportion(samples_of(scene), rows, features_of(scene))


def held_rows(scene: Scene) -> Indices:
    """The test rows."""
    return _in_use(scene, held_mask(scene))


def _in_use(scene: Scene, these: Mask) -> Indices:
    rows = shuffled(samples_of(scene), scene.split)
    return rows[(these & ~dropped_mask(scene))[rows]]


def split_key(scene: Scene) -> tuple[object, ...]:
    """Scenes of the same samples with the same key have the same training and test rows."""
    return scene.test, scene.split, scene.held, scene.gaps, scene.features


def filled(scene: Scene, X: Matrix, only: Sequence[int] | None = None) -> Matrix:
    """Rows, or `only` some of their columns, with each gap at the median of the training rows."""
    samples = samples_of(scene)
    wanted = slice(None) if only is None else list(only)
    X = X[:, wanted]
    if samples.table is None or not (gaps := np.isnan(X)).any():
        return X
    columns = range(len(samples.columns))
    fills = samples.memo(
        "medians", split_key(scene), lambda: medians(samples.X, training_rows(scene), columns)
    )
    return np.where(gaps, fills[wanted], X)


def width_of(scene: Scene) -> int:
    """How many inputs the features give a model, at most."""
    columns = samples_of(scene).columns
    return sum(columns[at].width for at in features_of(scene))


def training_count(scene: Scene) -> int:
    return len(training_rows(scene))


def training_classes(scene: Scene) -> int:
    """How many classes have a training row."""
    return len(np.unique(samples_of(scene).y[training_rows(scene)]))


def line_of(scene: Scene) -> Line | None:
    """The line that labelled the points, if one did."""
    pattern = pattern_of(scene)
    return pattern.line if pattern else None


def flipped(scene: Scene) -> Mask:
    """Which samples have the label of the other side of the true line."""
    samples, line = samples_of(scene), line_of(scene)
    if line is None:
        return np.zeros(len(samples), dtype=bool)
    with np.errstate(all="ignore"):
        side = line[0] * samples.X[:, 0] + line[1] * samples.X[:, 1] + line[2] > 0
    wrong: Mask = (samples.y < 2) & (side != (samples.y == 1))
    return wrong


def row_values(scene: Scene, row: int) -> Vector:
    """A sample as a query."""
    return np.asarray(
        filled(scene, samples_of(scene).X[[row]])[0].clip(-MAX_COORDINATE, MAX_COORDINATE)
    )


def query_of(scene: Scene) -> Vector:
    """The point being asked about. In a table it starts at each column's middle value.

    A pattern's useless features are 0, their mean, unless the scene's query gives them too.
    """
    samples = samples_of(scene)
    if not is_table(scene):
        usual = (3.0, 2.0) if scene.data == "example" else (0.5 * stretch_of(scene), 0.5)
        given = scene.query or usual
        return np.array([*given, *[0.0] * (len(samples.columns) - len(given))])
    if scene.query is not None:
        return np.array(scene.query)
    return samples.memo("middle", (), lambda: _middle(samples)).copy()


def _middle(samples: Samples) -> Vector:
    """Each number's median, and each category's most common level."""
    X = samples.X[shuffled(samples, 0)[:: 1 + len(samples) // 2000]]
    query = np.zeros(len(samples.columns))
    for place, column in enumerate(samples.columns):
        if len(values := X[~np.isnan(X[:, place]), place]):
            if column.levels:
                query[place] = np.bincount(values.astype(np.intp)).argmax()
            else:
                query[place] = np.quantile(values, 0.5, method="lower")
    for group in level_groups(samples).values():
        query[group] = np.arange(len(group)) == X[:, group].sum(axis=0).argmax()
    return query.clip(-MAX_COORDINATE, MAX_COORDINATE)


def level_groups(samples: Samples) -> dict[str, list[int]]:
    """The 0/1 columns that stand for each category, in a table saved in format 1."""
    groups: dict[str, list[int]] = {}
    for index, column in enumerate(samples.columns):
        if column.level is not None:
            groups.setdefault(column.source, []).append(index)
    return groups


def axes_of(scene: Scene) -> tuple[Axis, Axis]:
    """How the two plotted columns lie on the plot."""
    if not is_table(scene):
        return Axis(), Axis()
    samples = samples_of(scene)
    across, up = (axis_of(samples, at, at in scene.log, scene.jitter) for at in scene.axes)
    return across, Axis(piled=True, jittered=scene.jitter) if scene.axes[0] == scene.axes[1] else up


def is_linear(scene: Scene) -> bool:
    """Is a place on the plot simply the values of the two plotted columns?"""
    return all(axis.is_linear for axis in axes_of(scene))


def on_plane(scene: Scene, X: Matrix) -> Matrix:
    """Where rows fall on the plot. A table with a single column lies along y = 0."""
    (x, y), (x_axis, y_axis) = filled(scene, X, scene.axes).T, axes_of(scene)
    y = y_axis.places(y) if scene.axes[0] != scene.axes[1] else np.zeros(len(X))
    return np.column_stack([x_axis.places(x), y])


def from_plane(scene: Scene, points: Matrix) -> Matrix:
    """The rows at these places on the plot: the features not plotted take the query's values."""
    X, (x_axis, y_axis) = np.tile(query_of(scene), (len(points), 1)), axes_of(scene)
    X[:, scene.axes[1]] = y_axis.values(points[:, 1])
    X[:, scene.axes[0]] = x_axis.values(points[:, 0])
    return X


def sample_points(scene: Scene, rows: Indices | slice = slice(None)) -> Matrix:
    """Where these samples are drawn, with any jitter."""
    samples = samples_of(scene)
    points = on_plane(scene, samples.X[rows])
    if not scene.jitter:
        return points
    # By row number, so that erasing a row of a table leaves the others where they are.
    shifts = stream(0, Use.JITTER).uniform(-JITTER, JITTER, (4096, 2)).round(3)
    shifts = shifts[samples.row_numbers[rows] % len(shifts)]
    return np.asarray(points + shifts * [axis.jittered for axis in axes_of(scene)])


def query_point(scene: Scene) -> Vector:
    """Where the query is drawn: on its sample, for as long as it has that one's plotted values."""
    point: Vector = on_plane(scene, query_of(scene)[None])[0]
    if scene.row is not None:
        row = np.array([scene.row])
        if (on_plane(scene, samples_of(scene).X[row])[0] == point).all():
            point = sample_points(scene, row)[0]
    return point


def view_of(scene: Scene) -> View:
    """The visible range. The plot is square, so equal spans mean equal scales."""
    if scene.view is not None:
        return scene.view
    if is_table(scene):
        return view_of_all(scene)
    if scene.data == "example":
        return 0.0, 5.0, 0.0, 5.0
    return stretched_view(scene, PLANE_VIEW, stretch_of(scene))


def stretched_view(scene: Scene, view: View, factor: float) -> View:
    """The view that shows the same points, once x is multiplied by `factor`."""
    x0, x1, y0, y1 = view
    if scene.axes[0] == 0:
        return times(x0, factor), times(x1, factor), y0, y1
    return x0, x1, times(y0, factor), times(y1, factor)


def times(coordinate: float, factor: float) -> float:
    """Their product, without the last digits' rounding error, so that it reads well in a link."""
    return max(-MAX_COORDINATE, min(float(f"{coordinate * factor:.14g}"), MAX_COORDINATE))


def pinned_view(scene: Scene) -> View | None:
    """A table's usual view follows its samples and query, so it is fixed before they change."""
    return view_of(scene) if is_table(scene) else scene.view


def view_of_all(scene: Scene) -> View:
    """A range that holds every sample and the query, with a margin."""
    points = np.vstack([on_plane(scene, X) for X in (samples_of(scene).X, query_of(scene)[None])])
    points = points.clip(-MAX_COORDINATE / 4, MAX_COORDINATE / 4)
    low, high = points.min(axis=0), points.max(axis=0)
    centre, reach = (low + high) / 2, (high - low) * 0.58
    reach = np.where(reach > 0, reach, np.maximum(1.0, np.abs(centre) / 10))
    reach = np.maximum(reach, np.abs(centre) * 1e-10 + 1e-304)
    if not is_table(scene):
        units = np.array([stretch_of(scene), 1.0])[list(scene.axes)]
        reach = np.minimum(units * (reach / units).max(), MAX_COORDINATE / 2)
    for side, axis in enumerate(axes_of(scene)):
        if axis.levels:
            centre[side], reach[side] = (len(axis.levels) - 1) / 2, len(axis.levels) / 2
        elif axis.jittered:
            reach[side] = max(reach[side], (high - low)[side] / 2 + 0.5)
    (x0, y0), (x1, y1) = (centre - reach).tolist(), (centre + reach).tolist()
    return (*_tidy(x0, x1), *_tidy(y0, y1))


def _tidy(low: float, high: float) -> tuple[float, float]:
    """Round a range to a thousandth of its length, so that it reads well in a link."""
    decimals = 3 - int(np.floor(np.log10(high - low)))
    return round(low, decimals), round(high, decimals)


def checked(scene: Scene) -> Scene:
    """The scene, if its settings fit its samples."""
    samples = samples_of(scene)
    width = len(samples.columns)
    expected = 2 + scene.useless if scene.data in GENERATORS else 2
    if not is_table(scene) and width != expected:
        raise InputError(
            f"data is {scene.data}, which has {expected} features, but the samples have {width}."
        )
    if scene.data == "upload" and scene.samples is None:
        raise InputError("data is upload, but no table came with it.")
    for name, columns in (
        ("features", scene.features or ()),
        ("axes", scene.axes),
        ("log", scene.log),
    ):
        if max(columns, default=0) >= width:
            raise InputError(
                f"{name} names column {max(columns)}, but the columns run from 0 to {width - 1}."
            )
    if scene.axes[0] == scene.axes[1] and width > 1:
        raise InputError(f"axes names column {scene.axes[0]} twice. Choose two different columns.")
    if not is_table(scene) and max(scene.axes) > 1:
        raise InputError("axes names a useless feature, but a pattern's plot shows x and y.")
    lengths = (width,) if is_table(scene) else (2, width)
    if scene.query is not None and len(scene.query) not in lengths:
        raise InputError(f"query needs {width} numbers, one a feature, but has {len(scene.query)}.")
    for column, value in zip(samples.columns, scene.query or (), strict=False):
        if column.levels and value not in range(len(column.levels)):
            raise InputError(
                f"query has {value:g} for {quoted(column.name)}, whose levels are numbered from 0 "
                f"to {len(column.levels) - 1}."
            )
    if scene.pin:
        unpack(scene.pin)
    if scene.row is not None and scene.row >= len(samples):
        raise InputError(f"row is {scene.row}, but there are {len(samples)} samples.")
    if scene.held and scene.held[-1] >= len(samples):
        raise InputError(f"held names row {scene.held[-1]}, but there are {len(samples)} samples.")
    return scene

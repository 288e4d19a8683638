"""Maps as palette PNGs, which reach the screen several times sooner than a heatmap."""

import base64
import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from mlcore.arrays import Matrix
from mlcore.figures.style import FITTED_LINE, colour
from mlcore.scene.scene import View

MAP_OPACITY = 0.24


def class_image(indices: NDArray[Any], slots: Sequence[int], view: View) -> dict[str, Any]:
    """A layout image of `decision_map`'s result, whose values index `slots`."""
    return _images(indices[None], [(colour(slot), MAP_OPACITY) for slot in slots], view)[0]


def boundary_image(indices: NDArray[Any], view: View) -> dict[str, Any]:
    """A clear image, but for the pixels of a map that touch one of another class."""
    edge = np.zeros(indices.shape, dtype=bool)
    for pixels, marks in ((indices, edge), (indices.T, edge.T)):
        differs = pixels[1:] != pixels[:-1]
        marks[1:] |= differs
        marks[:-1] |= differs
    (image,) = _images(edge[None], [(FITTED_LINE, 0), (FITTED_LINE, 0.85)], view)
    return image | {"y": view[2], "yanchor": "bottom"}  # Of images placed alike, plotly draws one.


def shaded_images(
    likeliest: NDArray[Any],
    lead: Matrix,
    slots: Sequence[int],
    view: View,
    opacity: float = 1.25 * MAP_OPACITY,
) -> list[dict[str, Any]]:
    """Each [map, y, x] in its most likely class's colour, as strong as its lead (0 to 1)."""
    levels = min(24, 256 // len(slots))
    strengths = np.linspace(0, opacity, levels).tolist()
    palette = [(colour(slot), strength) for slot in slots for strength in strengths]
    return _images(likeliest * levels + np.rint(lead * (levels - 1)), palette, view)


def _images(
    maps: NDArray[Any], palette: list[tuple[str, float]], view: View
) -> list[dict[str, Any]]:
    x0, x1, y0, y1 = view
    place = {"xref": "x", "yref": "y", "x": x0, "y": y1, "sizex": x1 - x0, "sizey": y1 - y0}
    sources = png_sources(maps[:, ::-1], palette)
    return [{"source": each, **place, "sizing": "stretch", "layer": "below"} for each in sources]


def png_sources(pictures: NDArray[Any], palette: Sequence[tuple[str, float]]) -> list[str]:
    """A data address for each [picture, row, column] of places in the (colour, opacity) list."""
    colours = bytes.fromhex("".join(code[1:] for code, _ in palette))
    alphas = bytes(round(255 * opacity) for _, opacity in palette)
    sources = []
    for pixels in pictures.astype(np.uint8):
        picture, file = Image.fromarray(pixels), io.BytesIO()
        picture.putpalette(colours)
        picture.save(file, "PNG", compress_level=1, transparency=alphas)
        sources.append("data:image/png;base64," + base64.b64encode(file.getvalue()).decode())
    return sources

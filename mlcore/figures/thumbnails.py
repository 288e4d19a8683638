"""Small pictures of a scene, for pages that should not wait for plotly.js."""

import base64
from functools import cache

import numpy as np

from mlcore.figures import style
from mlcore.figures.playground import still_figure
from mlcore.scene import sources
from mlcore.scene.fitted import fit
from mlcore.scene.scene import Scene

SIZE = 400


@cache  # There is one for each family.
def thumbnail(scene: Scene) -> str:
    """The scene's map and samples, as the data address of an SVG."""
    fitted, (x0, x1, y0, y1) = fit(scene), sources.view_of(scene)
    (image,) = still_figure(scene, fitted)["layout"]["images"]
    places = (sources.on_plane(scene, fitted.samples.X) - (x0, y1)) / (x1 - x0, y0 - y1) * SIZE
    marks = "".join(
        f'<text x="{x}" y="{y + 4}" fill="{style.colour(slot)}">{style.glyph(slot)}</text>'
        for (x, y), slot in zip(np.rint(places).tolist(), fitted.samples.y.tolist(), strict=True)
    )
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIZE} {SIZE}" font-size="11" '
        f'text-anchor="middle"><image href="{image["source"]}" width="{SIZE}" height="{SIZE}"/>'
        f"{marks}</svg>"
    )
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()

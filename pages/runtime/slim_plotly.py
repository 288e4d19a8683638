"""The plotly package's own plotly.js, set to start quickly.

As shipped it spends half a second starting fifty kinds of trace, and we draw only scatter traces,
which are part of its core. A later version that these patterns miss is served as it is.
"""

import re
from importlib.metadata import distribution
from pathlib import Path

# The list of every other kind. plotly's own partial bundles differ from the whole in this list.
_EXTRAS = re.compile(rb"\.register\(\[(?:[\w$]+\(\),){30,}[\w$]+\(\)\]\)")
# Browsers compile a function in brackets while it downloads, and any other when it is first called.
_FACTORY = re.compile(rb"(?s)\A(.{,1000}? : this, )\(\) => (\{.*\})(\)\);\s*)\Z")


def script() -> bytes:
    file = distribution("plotly").locate_file("plotly/package_data/plotly.min.js")
    whole = Path(str(file)).read_bytes()
    return _FACTORY.sub(rb"\1(function () \2)\3", _EXTRAS.sub(b".register([])", whole))

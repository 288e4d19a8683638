"""The app: one module a page."""

import os

# Visitors already run side by side. With threads of their own, small matrix products spend far
# longer waiting for each other than working. This must be set before numpy loads.
for _library in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ.setdefault(_library, "1")

# Arrow's own allocator holds on to what a table's reading frees, where numpy cannot reuse it.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")

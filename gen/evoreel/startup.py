"""Settings for a process that is ours: a command, or a site's build."""

import atexit
import gc
import os


def quicken() -> None:
    """Call it before NumPy is imported."""
    # Our arrays are small, and starting BLAS's threads takes longer than they ever save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    spare_collector()


def spare_collector(objects: int = 100_000) -> None:
    # Most objects belong to modules, and hunting for garbage only walks over them.
    gc.set_threshold(objects)
    atexit.register(gc.freeze)

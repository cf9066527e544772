"""The encoders at their limits, fed with pixels."""

import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from PIL import Image, ImageSequence

from evoreel.render.films import filming
from evoreel.render.gif_palette import Palette

FULL_DISK = """
import resource, sys
from pathlib import Path
import numpy as np
from evoreel.render.films import filming
from evoreel.render.gif_palette import Palette

path, noise = Path(sys.argv[1]), np.random.default_rng(0)
frames = noise.integers(0, 256, (40, 120, 160, 4), np.uint8) | np.uint8([0, 0, 0, 255])
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]), resource.RLIM_INFINITY))
try:
    with filming({path.suffix[1:]: path}, (160, 120), 25, lambda: Palette([(0, 0, 0)])) as add:
        for pixels in frames:
            add(pixels)
except OSError as error:
    print(error.strerror)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on a file's size")
@pytest.mark.parametrize("room", [0, 100_000])
@pytest.mark.parametrize("name", ["film.mp4", "film.gif"])
def test_a_full_disk_is_an_error_and_no_crash(name, room, tmp_path):
    command = [sys.executable, "-c", FULL_DISK, tmp_path / name, str(room)]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True)
    assert ended.stdout == "File too large\n"


def delays(greys, fps, path):
    with filming({"gif": path}, (2, 2), fps, partial(Palette, [(0, 0, 0)])) as add:
        for grey in greys:
            add(np.full((2, 2, 4), [grey, grey, grey, 255], np.uint8))
    with Image.open(path) as gif:
        return [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]


def test_a_pause_too_long_for_a_gif_is_cut_short(tmp_path):
    assert delays([0] * 700, 1, tmp_path / "a.gif") == [655_350]


def test_a_fast_gif_keeps_its_beat_through_a_change_that_is_undone(tmp_path):
    assert delays([0, 200, 0, 200, 200, 200, 200], 100, tmp_path / "a.gif") == [40, 30]

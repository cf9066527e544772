"""Putting words where they collide with nothing."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from evoreel.scene.box import Box
from evoreel.scene.direction import reads_leftward
from evoreel.scene.marks import Text
from evoreel.scene.typeface import LEADING, SMALL, text_width, wrap

_DIAGONAL = 0.5**0.5
_AROUND = np.array(
    [
        *((x * _DIAGONAL, y * _DIAGONAL) for y in (-1, 1) for x in (1, -1)),
        *((1, 0), (-1, 0), (0, -1), (0, 1)),
    ]
    * 4
)
_FURTHER = np.repeat([0, 9, 20, 34], 8)[:, None]


def paragraph(
    text: str,
    box: Box,
    colour: str = "ink",
    size: float = SMALL,
    bold: bool = False,
    most: int = 99,
) -> list[Text]:
    """Text wrapped to a box's width, from its top down. Lines begin at one edge, left or right."""
    lines = wrap(text, box.width, size, bold, most)
    first = Text("", box.x, box.y, colour, size, bold=bold)
    if reads_leftward(text):
        widest = max(text_width(line, size, bold) for line in lines)
        first = first._replace(x=box.x + widest, align="right")
    return [
        first._replace(text=line, y=box.y + (row + 0.5) * size * LEADING)
        for row, line in enumerate(lines)
    ]


def place(
    labels: Iterable[Text],
    within: Box,
    avoid: Sequence[Box] = (),
    points: ArrayLike = (),
    gap: float = 8,
    discs: ArrayLike = (),
) -> list[Text]:
    """Move each label from the point that it names to the best free spot beside it.

    Labels stay inside `within`, off each other and off the `avoid` boxes; one with nowhere to go is
    left out, so list the important ones first. They cover as few of `points` [n, 2] as they can.
    They keep off `discs` [n, (x, y, radius)] wherever there is room, and well away if they can, so
    as not to seem to name one.
    """
    taken = [(box.x, box.y, box.right, box.bottom) for box in avoid]
    xs, ys = np.reshape(points, (-1, 2)).T
    discs = np.reshape(discs, (-1, 3))
    placed = []
    for label in labels:
        half = np.array([text_width(label.text, label.size, label.bold), label.size]) / 2
        centres = (label.x, label.y) + _AROUND * (gap + _FURTHER) + np.sign(_AROUND) * half
        if len(discs):  # dots leave little room, so a label past an edge slides in, and is not lost
            centres[:, 0] = centres[:, 0].clip(within.x + half[0] + 2, within.right - half[0] - 2)
        low, high = centres - half, centres + half
        apart = np.linalg.norm((abs(centres - (label.x, label.y)) - half).clip(0), axis=1)
        free = within.holds(low) & within.holds(high) & (apart >= gap - 4)
        if taken:
            edges = np.array(taken)[:, None]
            free &= ~((low - 2 < edges[..., 2:]) & (high + 2 > edges[..., :2])).all(-1).any(0)
        if not free.any():
            continue
        covered = (abs(xs - centres[:, :1]) < half[0] + 4) & (
            abs(ys - centres[:, 1:]) < half[1] + 4
        )
        crowding = _crowding(centres, half, discs) if len(discs) else 0
        best = np.where(free, covered.sum(1) + crowding + _FURTHER[:, 0] / 6, np.inf).argmin()
        taken.append((*low[best], *high[best]))
        x, y = centres[best].tolist()
        placed.append(label._replace(x=x, y=y, align="centre"))
    return placed


def _crowding(centres: np.ndarray, half: np.ndarray, discs: np.ndarray) -> np.ndarray:
    """How much a label of this half-size would trouble the discs, at each of the centres."""
    outside = (abs(discs[:, :2] - centres[:, None]) - half).clip(0)
    clear = np.linalg.norm(outside, axis=-1) - discs[:, 2]
    rivals = (clear < 14).any(1)  # spots so near another dot that the label could be its
    return 100 * (clear < 1).sum(1) + 7 * rivals + 4 * (1 - clear / 20).clip(0, 1).sum(1)


def unstack(heights: Sequence[float], within: Box, gap: float = SMALL + 2) -> list[float]:
    """Push apart the heights of labels in one column, such as those at the ends of curves."""
    order = np.argsort(heights, kind="stable")
    offsets = gap * np.arange(len(order))
    packed = np.asarray(heights, float)[order] - offsets
    # Halfway between pushing all down and pushing all up keeps a cluster centred where it was.
    packed = (np.maximum.accumulate(packed) + np.minimum.accumulate(packed[::-1])[::-1]) / 2
    packed = packed.clip(within.y, within.bottom - gap * (len(order) - 1))
    return list((packed + offsets)[np.argsort(order)])

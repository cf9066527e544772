"""Sparse regression as a set function: the R² of a least-squares fit on the chosen columns."""

import math
from collections.abc import Sequence
from copy import copy
from functools import cache, cached_property

import numpy as np
from numpy.typing import ArrayLike

from evoreel.errors import BadInput
from evoreel.learning.bits import to_rows
from evoreel.learning.subsets.functions import SetFunction, finite

RIDGE = 1e-11  # keeps collinear columns solvable
FAINT = 1e-5  # a column with less of its variance to itself is lost in the correlations
DECIMALS = 8  # coarser than the ridge and than BLAS's rounding, so that neither decides a tie
WIDEST_GRAM = 3000  # columns; past this the full table of correlations would take over 70 MB
MAX_CLASSES = 100
CELLS = 2**20  # in one batch


class Regression(SetFunction):
    """R² with an intercept, for X [rows, n] and y [rows]. For y [rows, targets], the mean R².

    A constant column, or one that the other chosen columns already span, adds nothing.
    """

    batched = True

    def __init__(self, X: ArrayLike, y: ArrayLike) -> None:
        features, targets = finite(X, "X"), finite(y, "y")
        if targets.ndim == 1:
            targets = targets[:, None]
        if features.ndim != 2 or targets.ndim != 2 or not len(features) == len(targets) > 1:
            raise BadInput(
                f"X has the shape {features.shape} and y {np.shape(y)}. Give X as rows by "
                "features and y with as many rows, two at least."
            )
        if not (targets != targets[0]).any():
            raise BadInput("The target never varies, so there is nothing to predict.", "y")
        super().__init__(features.shape[1])
        # After the features come a column of zeros, which pads short subsets, and the targets.
        columns, offsets = standardise(np.vstack([features.T, np.zeros(len(targets)), targets.T]))
        single = np.asarray(X).dtype == np.float32
        self._load(columns, offsets * np.finfo(np.float32 if single else float).eps)

    def _load(self, columns: np.ndarray, rounding: np.ndarray) -> None:
        self.columns, self.rounding = columns, rounding
        self.gram = columns @ columns.T if self.n <= WIDEST_GRAM else None
        self.__dict__.pop("_rotated", None)

    @cached_property
    def _rotated(self) -> np.ndarray:
        """The columns, with the same lengths and angles in as few rows as will hold them."""
        count, rows = self.columns.shape
        return np.transpose(np.linalg.qr(self.columns.T, "r")) if rows > count else self.columns

    def among(self, items: Sequence[int]) -> "Regression":
        part = copy(self)
        part.n = len(items)
        kept = [*items, *range(self.n, len(self.columns))]
        part._load(self.columns[kept], self.rounding[kept])
        return part

    def values(self, subsets: Sequence[int]) -> list[float]:
        n, total = self.n, len(self.columns)
        sizes = list(map(int.bit_count, subsets))
        width, targets = max(sizes), total - n - 1
        side = width + targets
        cells = n + side * (side if self.gram is not None else self.columns.shape[1])
        if len(subsets) > 1 and len(subsets) * cells > CELLS:
            half = len(subsets) // 2
            return self.values(subsets[:half]) + self.values(subsets[half:])
        table = np.empty((len(subsets), side), np.intp)
        table[:] = [n] * width + list(range(n + 1, total))
        table[np.arange(side) < np.array(sizes)[:, None]] = to_rows(subsets, n).nonzero()[1]
        if self.gram is not None:
            blocks = self.gram.take((table * total)[:, :, None] + table[:, None, :])
        else:
            chosen = self.columns[table]
            blocks = chosen @ chosen.mT
        fits = explained(blocks, targets)
        for i in np.flatnonzero(np.isnan(fits)):
            fits[i] = projected(self._rotated[table[i]], self.rounding[table[i]], targets)
        return fits.tolist()


def explained(blocks: np.ndarray, targets: int) -> np.ndarray:
    """R² [...] from correlations [..., side, side] whose last rows are the targets'. Edits them.

    In the Cholesky factor, a target's row holds its share along each orthogonalised column.
    Correlations square away a small difference between columns, such as that between two
    timestamps. Where there is one the answer is NaN: ask `projected`.
    """
    side = blocks.shape[-1]
    blocks.reshape(-1, side * side)[:, :: side + 1] = _diagonal(side, targets)
    factor = np.linalg.cholesky(blocks)
    shares = factor[..., -targets:, :-targets]
    clear = factor.diagonal(0, -2, -1).min(axis=-1) > FAINT**0.5
    return np.where(clear, _rounded(np.einsum("...ij,...ij->...", shares, shares), targets), np.nan)


def explained_one(block: np.ndarray, targets: int) -> float:
    """`explained` for a single block, on which NumPy's calls would cost more than their work."""
    side = len(block)
    block.reshape(-1)[:: side + 1] = _diagonal(side, targets)
    factor = np.linalg.cholesky(block)
    if min(factor.diagonal().tolist()) <= FAINT**0.5:
        return math.nan
    shares = factor[-targets:, :-targets].ravel()
    return round(float(shares.dot(shares)) * (10**DECIMALS / targets)) / 10**DECIMALS


@cache
def _diagonal(side: int, targets: int) -> np.ndarray:
    return np.array([1 + RIDGE] * (side - targets) + [2.0] * targets)  # 2 survives a perfect fit


def projected(columns: np.ndarray, rounding: np.ndarray, targets: int) -> float:
    """R² from standardised columns [side, rows], the last being the targets. Slow, but sure.

    A direction counts if it stands clear of the `rounding` [side] of the columns that make it.
    """
    mixtures, lengths, directions = np.linalg.svd(columns[:-targets], full_matrices=False)
    real = lengths > 1e-13 + 4 * rounding[:-targets] @ abs(mixtures)
    return float(_rounded(np.square(directions[real] @ columns[-targets:].T).sum(), targets))


def _rounded(total: np.ndarray, targets: int) -> np.ndarray:
    return np.rint(total * (10**DECIMALS / targets)) / 10**DECIMALS


def standardise(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Columns [n, rows] with mean 0 and length 1; a constant one becomes zeros.

    Also how many times longer each was with its mean, which magnifies its rounding as much.
    """
    largest = np.abs(columns).max(axis=-1, keepdims=True)
    scaled = np.ldexp(columns, -np.frexp(largest)[1])  # exact, and no square can overflow
    before = np.linalg.norm(scaled, axis=-1)
    scaled -= scaled[..., :1].copy()
    scaled -= scaled.mean(axis=-1, keepdims=True)
    length = np.sqrt(np.square(scaled).sum(axis=-1, keepdims=True))
    length[length == 0] = 1
    return scaled / length, before / length[:, 0]


def indicators(labels: ArrayLike) -> np.ndarray:
    """Class labels [rows] as targets [rows, classes] of 0 and 1."""
    classes, codes = np.unique(labels, return_inverse=True)
    if len(classes) > MAX_CLASSES:
        raise BadInput(
            f"It has {len(classes):,} different labels, past the limit of {MAX_CLASSES} classes. "
            "If these are quantities, give them as numbers.",
            "y",
        )
    return np.eye(len(classes))[codes]

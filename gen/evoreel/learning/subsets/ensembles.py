"""Small seeded ensembles of trees to prune."""

from typing import Any, NamedTuple

import numpy as np

from evoreel.draws import Draws

LENGTH, WIDTH = 0.74, 0.42  # of the island


class Ensemble(NamedTuple):
    """Trees fitted on a third of the rows. The other thirds are for pruning and for testing."""

    trees: list[Any]
    columns: list[np.ndarray]  # the features that each tree may use
    validation: np.ndarray  # row numbers
    test: np.ndarray

    def predictions(self, X: np.ndarray) -> np.ndarray:
        """[trees, rows]."""
        X = X.astype(np.float32)
        pairs = zip(self.trees, self.columns, strict=True)
        return np.array([tree.predict(X[:, own], check_input=False) for tree, own in pairs])


def bagged_trees(X: np.ndarray, y: np.ndarray, count: int, depth: int, seed: int) -> Ensemble:
    """Each tree sees three random features of a resample of the training rows."""
    from sklearn import config_context
    from sklearn.tree import DecisionTreeClassifier

    draws, X = Draws(seed, 1), X.astype(np.float32)
    train, validation, test = np.array_split(draws.permutation(len(y)), 3)
    trees, columns, gaps = [], [], not np.isfinite(X).all()
    with config_context(skip_parameter_validation=True):  # checks cost more than a small tree
        for _ in range(count):
            rows = train[draws.below(len(train), len(train))]
            columns.append(own := draws.permutation(X.shape[1])[:3])
            tree = DecisionTreeClassifier(max_depth=depth, random_state=0)
            trees.append(tree.fit(X[rows[:, None], own], y[rows], check_input=gaps))
    return Ensemble(trees, columns, validation, test)


def island(rows: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Points [rows, 2] in the unit square, of class 1 inside a tilted, blurred ellipse."""
    draws = Draws(seed)
    X = draws.uniform((rows, 2), 0.02, 0.98)
    x, y = (X - 0.5 + draws.uniform((rows, 2), -0.03, 0.03)).T
    return X, (np.square((x + y) / LENGTH) + np.square((x - y) / WIDTH) < 1).astype(int)


def coast() -> np.ndarray:
    """The island's true edge [points, 2]."""
    angles = np.linspace(0, 2 * np.pi, 80)
    along, across = LENGTH * np.cos(angles), WIDTH * np.sin(angles)
    return 0.5 + np.column_stack([along + across, along - across]) / 2

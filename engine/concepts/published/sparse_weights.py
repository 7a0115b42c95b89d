"""Linear classifiers with an L1 penalty (van der Wal 2022, equations A.9 and D.1, with a mean loss).

Few columns get a weight, so each is solved on a working set that grows until no other column would enter.
That is exact, much quicker than solving on all of them, and gives Cancel a turn between rounds.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import scipy

from ...core.errors import DataError
from ...runtime.progress import Progress

_ENTERING = 30
_TOLERANCE = 1e-3
_FREE_INTERCEPT = 10  # liblinear penalises the intercept too, by the inverse of this.


_Solution = tuple[np.ndarray, float, np.ndarray]
"""The weights, the intercept, and each row's residual, whose product with a column is its gradient."""


class SparseWeights(NamedTuple):
    """A fitted linear classifier, most of whose weights are zero."""

    weights: np.ndarray
    intercept: float
    critical_penalty: float
    """About the penalty above which every weight is zero."""


def sparse_weights(
    table: np.ndarray,
    positive: np.ndarray,
    costs: np.ndarray,
    penalty: float,
    solver: str,
    progress: Progress,
) -> SparseWeights:
    """Minimise ``costs @ loss + penalty * |weights|`` over a (rows, columns) table. The costs sum to 1."""
    solve = (
        _HingeSolver(positive, costs, penalty)
        if solver == "lp"
        else partial(_solve_logistic, positive, costs, penalty)
    )
    share = float(costs @ positive)
    residuals = costs * (positive - share) / (max(share, 1 - share) if solver == "lp" else 1)
    gains = np.abs(residuals.astype(table.dtype) @ table)
    critical_penalty = float(gains.max())
    working = np.zeros(0, np.intp)
    entering = np.argsort(-gains, kind="stable")[:_ENTERING]
    while True:
        progress.check()
        working = np.concatenate([working, entering])
        found, intercept, residuals = solve(table[:, working].astype(float))
        gains = np.abs(residuals.astype(table.dtype) @ table)
        gains[working] = 0
        entering = np.argsort(-gains, kind="stable")[:_ENTERING]
        entering = entering[gains[entering] > penalty * (1 + _TOLERANCE)]
        if not len(entering):
            weights = np.zeros(table.shape[1])
            weights[working] = np.where(np.abs(found) > 1e-8, found, 0)
            return SparseWeights(weights, intercept, critical_penalty)


class _HingeSolver:
    """The 1-norm SVM, through its dual: a variable for each row, and a pair of limits on each column's sum.

    SciPy's `linprog` would start afresh for every round, and takes three times as long.
    """

    def __init__(self, positive: np.ndarray, costs: np.ndarray, penalty: float) -> None:
        rows = len(positive)
        self._signs = np.where(positive, 1.0, -1.0)
        self._limit = penalty * rows
        self._columns = 0
        import highspy  # Not at the top, since every command and worker loads the catalogue.

        self._highs: Any = highspy.Highs()
        self._solved = highspy.HighsModelStatus.kOptimal
        for option, value in (("output_flag", False), ("presolve", "off"), ("simplex_scale_strategy", 0)):
            self._highs.setOptionValue(option, value)
        self._highs.addVars(rows, np.zeros(rows), costs * rows)
        self._highs.changeColsCost(rows, np.arange(rows, dtype=np.int32), -np.ones(rows))
        self._add_limits(np.ones((1, rows)), 0)

    def __call__(self, table: np.ndarray) -> _Solution:
        """Solve again, on a ``table`` that has the columns of the last call and then some more."""
        self._add_limits(table[:, self._columns :].T, self._limit)
        self._columns = table.shape[1]
        self._highs.run()
        if (status := self._highs.getModelStatus()) != self._solved:
            raise DataError(f"the linear programme failed ({status.name}); set solver to logistic")
        solution = self._highs.getSolution()
        intercept, *weights = -np.array(solution.row_dual)
        return np.array(weights), float(intercept), self._signs * solution.col_value / len(table)

    def _add_limits(self, columns: np.ndarray, limit: float) -> None:
        count, rows = columns.shape
        starts = np.arange(count, dtype=np.int32) * rows
        places = np.tile(np.arange(rows, dtype=np.int32), count)
        limits = np.full(count, float(limit))
        values = (columns * self._signs).ravel()
        self._highs.addRows(count, -limits, limits, len(values), starts, places, values)


def _solve_logistic(positive: np.ndarray, costs: np.ndarray, penalty: float, table: np.ndarray) -> _Solution:
    from sklearn.linear_model import LogisticRegression

    mean = costs @ table
    rows = len(table)
    fitted: Any = LogisticRegression(
        C=1 / (penalty * rows),
        l1_ratio=1,
        solver="liblinear",
        intercept_scaling=_FREE_INTERCEPT,
        max_iter=1000,
        random_state=0,
    ).fit(table - mean, positive, costs * rows)
    weights = fitted.coef_[0]
    intercept = float(fitted.intercept_[0] - mean @ weights)
    return weights, intercept, costs * (positive - scipy.special.expit(table @ weights + intercept))

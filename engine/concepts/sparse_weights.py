"""Linear classifiers with an L1 penalty (van der Wal 2022, equations A.9 and D.1, with a mean loss).

Few columns get a weight, so each is solved on a working set that grows until no other column would enter.
That is exact, much quicker than solving on all of them, and gives Cancel a turn between rounds.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import linprog
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from ..core.errors import DataError
from ..core.progress import Progress

_ENTERING = 60
_TOLERANCE = 1e-3
_FREE_INTERCEPT = 10  # liblinear penalises the intercept too, by the inverse of this.


class Weights(NamedTuple):
    weights: np.ndarray
    intercept: float
    cliff: float
    """About the penalty above which every weight is zero."""


def sparse_weights(
    table: np.ndarray,
    positive: np.ndarray,
    costs: np.ndarray,
    penalty: float,
    solver: str,
    progress: Progress,
) -> Weights:
    """Minimise ``costs @ loss + penalty * |weights|`` over a (rows, columns) table. The costs sum to 1."""
    solve = _hinge if solver == "lp" else _logistic
    share = float(costs @ positive)
    pull = costs * (positive - share) / (max(share, 1 - share) if solver == "lp" else 1)
    gains = np.abs(pull.astype(table.dtype) @ table)
    cliff, working = float(gains.max()), np.zeros(0, np.intp)
    entering = np.argsort(-gains, kind="stable")[:_ENTERING]
    while True:
        progress.check()
        working = np.concatenate([working, entering])
        found, intercept, pull = solve(table[:, working].astype(float), positive, costs, penalty)
        gains = np.abs(pull.astype(table.dtype) @ table)
        gains[working] = 0
        entering = np.argsort(-gains, kind="stable")[:_ENTERING]
        if not len(entering := entering[gains[entering] > penalty * (1 + _TOLERANCE)]):
            weights = np.zeros(table.shape[1])
            weights[working] = np.where(np.abs(found) > 1e-8, found, 0)
            return Weights(weights, intercept, cliff)


def _hinge(
    table: np.ndarray, positive: np.ndarray, costs: np.ndarray, penalty: float
) -> tuple[np.ndarray, float, np.ndarray]:
    """The 1-norm SVM as a linear programme. Also returns how hard each row pulls on the weights."""
    signs, (rows, columns) = np.where(positive, 1.0, -1.0), table.shape
    # The dual has a variable for each row. Each column's sum is one more, which the penalty bounds.
    sums = np.block([[table.T * signs, -np.eye(columns)], [signs, np.zeros(columns)]])
    limits = np.append(costs, np.full(columns, penalty)) * rows
    result: Any = linprog(
        np.append(-np.ones(rows), np.zeros(columns)),
        A_eq=sums,
        b_eq=np.zeros(columns + 1),
        bounds=np.column_stack([np.append(np.zeros(rows), -limits[rows:]), limits]),
        options={"presolve": False},
    )
    if not result.success:
        raise DataError(f"the linear programme failed ({result.message}); set solver to logistic")
    return -result.eqlin.marginals[:-1], float(-result.eqlin.marginals[-1]), signs * result.x[:rows] / rows


def _logistic(
    table: np.ndarray, positive: np.ndarray, costs: np.ndarray, penalty: float
) -> tuple[np.ndarray, float, np.ndarray]:
    mean, rows = costs @ table, len(table)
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
    return weights, intercept, costs * (positive - expit(table @ weights + intercept))

"""Logistic regression for many weightings of the same trials at once, by projected Newton steps.

Slopes are kept at or above zero: a higher score may never count against the first proposition,
and a system that adds nothing to a fusion cannot be fitted to noise with a negative sign.
"""

import numpy as np

RIDGE = 1e-6  # Only so that identical or constant systems leave the Hessian invertible.
MAX_STEPS = 100
MAX_HALVINGS = 30
TOLERANCE_NATS = 1e-14


def fit_logistic(
    design: np.ndarray, targets: np.ndarray, weights: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """Coefficients (fits, k) in nats.

    `design` (n, k) ends in a column of ones. `targets` (fits, n) lie in (0, 1), and each row of
    `weights` (fits, n) sums to 1. The loss is convex, so `start` (k,) changes only the time taken.
    """
    width = design.shape[1]
    is_slope = np.arange(width) < width - 1
    floor = np.where(is_slope, 0.0, -np.inf)
    products = (design[:, :, None] * design[:, None, :]).reshape(len(design), -1)
    pull = (weights * targets) @ design

    def evaluate(beta: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        logit = beta @ design.T
        tail = np.exp(-np.abs(logit))
        softplus = np.maximum(logit, 0) + np.log1p(tail)
        loss = np.einsum("fn,fn->f", weights[rows], softplus) - (pull[rows] * beta).sum(1)
        return loss + RIDGE / 2 * beta**2 @ is_slope, np.where(logit > 0, 1, tail) / (1 + tail)

    fitted = np.tile(start, (len(weights), 1))
    rows = np.arange(len(weights))
    loss, probability = evaluate(fitted, rows)
    for _ in range(MAX_STEPS):
        beta, mass = fitted[rows], weights[rows] * probability
        gradient = mass @ design - pull[rows] + RIDGE * beta * is_slope
        hessian = ((mass * (1 - probability)) @ products).reshape(-1, width, width)
        step = _newton_step(hessian, gradient, at_floor=is_slope & (beta <= 0))
        moving = (gradient * step).sum(1) > TOLERANCE_NATS
        rows, beta, step, before = rows[moving], beta[moving], step[moving], loss[moving]
        if not len(rows):
            break
        fitted[rows] = np.maximum(beta - step, floor)
        loss, probability = evaluate(fitted[rows], rows)
        for _ in range(MAX_HALVINGS):
            worse = loss > before + TOLERANCE_NATS
            if not worse.any():
                break
            step[worse] /= 2
            fitted[rows[worse]] = np.maximum(beta[worse] - step[worse], floor)
            loss[worse], probability[worse] = evaluate(fitted[rows[worse]], rows[worse])
    return fitted


def _newton_step(hessian: np.ndarray, gradient: np.ndarray, at_floor: np.ndarray) -> np.ndarray:
    """The step to subtract, holding still every slope that it would take below zero."""
    identity = np.eye(gradient.shape[1])
    held = at_floor & (gradient > 0)
    while True:
        free = ~held
        reduced = np.where(
            free[:, :, None] & free[:, None, :], hessian + RIDGE * identity, identity
        )
        step = np.linalg.solve(reduced, (gradient * free)[..., None])[..., 0]
        blocked = at_floor & free & (step > 0)
        if not blocked.any():
            return step
        held |= blocked

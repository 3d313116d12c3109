"""Softmax regression on unit-length representations, which is how the node task judges them."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from negbench.data.dataset import Array

STRENGTHS = (0.25, 1.0, 4.0, 16.0, 64.0, 256.0)  # C: the weight of the data against the penalty


def fit(inputs: Array, labels: Array, strength: float, start: Array) -> Array:
    """Minimises C * cross-entropy + |W|^2 / 2. The last row of the result is the free bias."""
    rows = np.arange(len(labels))

    def objective(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(start.shape)
        log_p = log_softmax(inputs @ weights[:-1] + weights[-1], axis=1)
        errors = np.exp(log_p)
        errors[rows, labels] -= 1
        gradient = np.vstack([inputs.T @ errors + weights[:-1] / strength, errors.sum(0)])
        loss = np.square(weights[:-1]).sum() / (2 * strength) - log_p[rows, labels].sum()
        return loss / len(rows), gradient.ravel() / len(rows)

    found = minimize(objective, start.ravel(), jac=True, method="L-BFGS-B", options={"gtol": 1e-4})
    return np.reshape(found.x, start.shape)


def predictions(inputs: Array, labels: Array, train: Array, valid: Array) -> Array:
    """Every node's class, by the fit to the `train` nodes that is best on the `valid` ones."""
    classes, targets = np.unique(labels[train], return_inverse=True)
    weights, known = np.zeros((inputs.shape[1] + 1, len(classes))), inputs[train].astype(float)
    fits = [weights := fit(known, targets, strength, weights) for strength in STRENGTHS]

    def predicted(weights: Array, rows: Array) -> Array:
        found: Array = classes[(rows @ weights[:-1] + weights[-1]).argmax(1)]
        return found

    best = max(fits, key=lambda weights: (predicted(weights, inputs[valid]) == labels[valid]).sum())
    return predicted(best, inputs)

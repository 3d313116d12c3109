"""The ways of assigning pairs to train (0), valid (1) and test (2)."""

from collections.abc import Callable

import numpy as np

from negbench.data.dataset import Array, Dataset
from negbench.errors import InputError

TRAIN, VALID, TEST = range(3)
Ratios = tuple[float, float, float]


def published(dataset: Dataset, ratios: Ratios, random: np.random.Generator) -> Array:
    if dataset.parts is None:
        raise InputError("This data has no published split. Choose another with --split.")
    parts = dataset.parts.copy()
    if not (parts == VALID).any():
        # Cut from train alone, so that the test pairs have no say in what validation chooses.
        train = np.flatnonzero(parts == TRAIN)
        parts[random.permutation(train)[: _share(len(train), ratios[VALID])]] = VALID
    return parts


def leave_one_out(dataset: Dataset, ratios: Ratios, random: np.random.Generator) -> Array:
    """Each user's last pair is tested and the one before validates; under three, all train."""
    users = dataset.pairs[:, 0]
    order = np.lexsort([*_time_keys(dataset, random), users])
    counts = np.bincount(users)
    later = np.empty(len(users), np.int64)
    later[order] = counts.cumsum()[users[order]] - 1 - np.arange(len(users))
    return np.where(counts[users] >= 3, np.maximum(TEST - later, TRAIN), TRAIN)


def at_random(dataset: Dataset, ratios: Ratios, random: np.random.Generator) -> Array:
    return cut(random.permutation(len(dataset.pairs)), ratios)


def temporal(dataset: Dataset, ratios: Ratios, random: np.random.Generator) -> Array:
    if dataset.times is None or not dataset.shared_clock:
        raise InputError(
            "A temporal split needs timestamps, and this data has none. In your own file, "
            "name them with --columns user=NAME,item=NAME,time=NAME."
        )
    return cut(np.lexsort(_time_keys(dataset, random)), ratios)


def _time_keys(dataset: Dataset, random: np.random.Generator) -> list[Array]:
    """For `lexsort`: by time, with ties drawn at random, since ids may follow popularity."""
    ties = random.permutation(len(dataset.pairs))
    return [ties] if dataset.times is None else [ties, dataset.times]


def cut(order: Array, ratios: Ratios) -> Array:
    n_valid, n_test = (_share(len(order), ratio) for ratio in ratios[VALID:])
    parts = np.empty(len(order), np.int64)
    parts[order] = np.repeat([TRAIN, VALID, TEST], [len(order) - n_valid - n_test, n_valid, n_test])
    return parts


def _share(count: int, ratio: float) -> int:
    """Rounded down, but not by the float error that makes 100 * 0.29 less than 29."""
    return int(round(count * ratio, 6))


SPLITTERS: dict[str, Callable[[Dataset, Ratios, np.random.Generator], Array]] = {
    "published": published,
    "leave-one-out": leave_one_out,
    "random": at_random,
    "temporal": temporal,
}

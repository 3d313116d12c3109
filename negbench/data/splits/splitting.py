"""The ways of assigning pairs to train (0), valid (1) and test (2)."""

from collections.abc import Callable, Sequence

import numpy as np

from negbench.data.dataset import PARTS, Array, Dataset
from negbench.data.splits.moments import in_seconds, moment, spelt
from negbench.errors import InputError

TRAIN, VALID, TEST = range(3)
_PARTS = np.array([TRAIN, VALID, TEST], np.int8)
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
    return _each_users_latest(dataset, (1, 0, 0), random)


def per_user(dataset: Dataset, ratios: Ratios, random: np.random.Generator) -> Array:
    """As `leave_one_out`, but with the latest `ratios` of each user's pairs if those are more."""
    times_of(dataset)
    return _each_users_latest(dataset, ratios, random)


def _each_users_latest(dataset: Dataset, ratios: Ratios, random: np.random.Generator) -> Array:
    users, ties = dataset.pairs[:, 0], random.permutation(len(dataset.pairs))
    order = np.lexsort([ties, *([] if dataset.times is None else [dataset.times]), users])
    del ties
    counts = np.bincount(users)
    n_valid, n_test = (
        np.maximum(np.round(counts * ratio, 6).astype(np.int64), 1) * (counts >= 3)
        for ratio in ratios[VALID:]
    )
    sizes = np.column_stack([counts - n_valid - n_test, n_valid, n_test])
    # With extreme ratios, a user of three pairs must still train on one.
    short = (sizes[:, TRAIN] < 1) & (counts >= 3)
    sizes[short, sizes[short].argmax(1)] -= 1 - sizes[short, TRAIN]
    sizes[short, TRAIN] = 1
    parts = np.empty(len(users), np.int8)
    parts[order] = np.repeat(np.tile(_PARTS, len(counts)), sizes.ravel())
    return parts


def at_random(dataset: Dataset, ratios: Ratios, random: np.random.Generator) -> Array:
    return cut(random.permutation(len(dataset.pairs)), ratios)


def temporal(dataset: Dataset, ratios: Ratios, random: np.random.Generator) -> Array:
    """Ties are drawn at random, since ids may follow popularity."""
    times, ties = shared_times(dataset), random.permutation(len(dataset.pairs))
    n_valid, n_test = (_share(len(times), ratio) for ratio in ratios[VALID:])
    parts = np.zeros(len(times), np.int8)
    for part, count in ((VALID, n_valid + n_test), (TEST, n_test)):
        if count:
            first = np.partition(times, -count)[-count]
            later, tied = times > first, np.flatnonzero(times == first)
            parts[later] = part
            parts[tied[np.argsort(ties[tied])][later.sum() - count :]] = part
    return parts


def at_dates(dataset: Dataset, dates: Sequence[str], ratios: Ratios) -> Array:
    """Test from the last date; validation from the first, or the latest share before the test."""
    times = shared_times(dataset)
    *firsts, last = (moment(date, times) for date in dates)
    before = times[times < last]
    if not 0 < len(before) < len(times) or not all(before.min() < f < last for f in firsts):
        raise InputError(
            f"--cut {','.join(dates)} must be in rising order, and within the data's times: "
            f"{spelt(times.min())} to {spelt(times.max())}."
        )
    count = max(_share(len(before), ratios[VALID]), 1)
    first = firsts[0] if firsts else np.partition(before, -count)[-count]
    parts: Array = (times >= first).astype(np.int8) + (times >= last)
    return parts


def times_of(dataset: Dataset) -> Array:
    if dataset.times is None:
        raise InputError(
            "This needs timestamps, and the data has none. In your own file, name "
            "them with --columns time=NAME, or take the rows' order with --columns time=row."
        )
    return dataset.times


def times_of_parts(times: Array, parts: Array) -> dict[str, Array]:
    """Of those that may be trained on, as a split stores them."""
    return {f"{PARTS[part]}_times": in_seconds(times[parts == part]) for part in (TRAIN, VALID)}


def shared_times(dataset: Dataset) -> Array:
    if not dataset.shared_clock:
        raise InputError("This data has no timestamps, only each user's order: --split per-user.")
    return times_of(dataset)


def cut(order: Array, ratios: Ratios) -> Array:
    n_valid, n_test = (_share(len(order), ratio) for ratio in ratios[VALID:])
    parts, sizes = np.empty(len(order), np.int8), [len(order) - n_valid - n_test, n_valid, n_test]
    parts[order] = np.repeat(_PARTS, sizes)
    return parts


def _share(count: int, ratio: float) -> int:
    """Rounded down, but not by the float error that makes 100 * 0.29 less than 29."""
    return int(round(count * ratio, 6))


SPLITTERS: dict[str, Callable[[Dataset, Ratios, np.random.Generator], Array]] = {
    "published": published,
    "leave-one-out": leave_one_out,
    "per-user": per_user,
    "random": at_random,
    "temporal": temporal,
}

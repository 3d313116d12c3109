"""The split of the next-item task: each part lists its events by user, and then in time order."""

import numpy as np

from negbench.data.dataset import PARTS, Array, Dataset
from negbench.data.request import HistorySettings
from negbench.data.splits.split import Split
from negbench.data.splits.splitting import TRAIN, VALID, times_of_parts
from negbench.errors import InputError


def history_split(
    dataset: Dataset,
    assigned: Array,
    settings: HistorySettings,
    random: np.random.Generator,
    remarks: list[str],
) -> Split:
    assert dataset.times is not None
    # Ties are drawn at random: or a file sorted by item would have an order to learn.
    ties = random.permutation(len(assigned))
    order = np.lexsort([ties, dataset.times, assigned, dataset.pairs[:, 0]])
    dataset.parts = assigned
    dataset.keep(order)
    alone = np.bincount(dataset.pairs[:, 0])[dataset.pairs[:, 0]] == 1
    dataset.drop("held out, of a user with no other event", alone & (dataset.parts != TRAIN))

    pairs, parts, times = dataset.pairs, dataset.parts, dataset.times
    follows = pairs[1:, 0] == pairs[:-1, 0]
    _check_order(dataset, follows & (times[1:] < times[:-1]))
    for part in (TRAIN, VALID):
        if part in parts and part not in parts[1:][follows]:
            raise InputError(
                f"No {PARTS[part]} event follows another of the same user, so there is no next "
                "item to predict. The histories are too short for this split."
            )
    if tied := int((follows & (times[1:] == times[:-1])).sum()):
        remarks.append(f"{tied:,} events at the time of the one before are in random order")

    trained = pairs[parts == TRAIN]
    repeats = len(trained) - len(np.unique(trained[:, 0] * len(dataset.ids) + trained[:, 1]))
    filter_seen = not repeats if settings.filter_seen is None else settings.filter_seen
    remarks += [f"{repeats:,} training events are repeats"] * bool(repeats)
    remarks.append(f"seen items are {'filtered' if filter_seen else 'ranked too'}")

    if not dataset.shared_clock:
        times = np.arange(len(pairs)) - np.searchsorted(pairs[:, 0], pairs[:, 0])
    arrays = {name: pairs[parts == index] for index, name in enumerate(PARTS)}
    arrays |= times_of_parts(times, parts)
    options = settings.model_dump(include=set(HistorySettings.model_fields))
    options["filter_seen"] = filter_seen
    return Split("next-item", dataset.ids, dataset.n_users, arrays | dataset.carried(), options)


def _check_order(dataset: Dataset, backwards: Array) -> None:
    if backwards.any():
        user = dataset.ids[dataset.pairs[backwards.argmax(), 0]]
        raise InputError(
            f"User {user} has a held-out event before one of an earlier part, so the model would "
            "be given its future. Split by time: --split leave-one-out, or --cut DATE."
        )


def given_parts(dataset: Dataset, random: np.random.Generator) -> Array:
    """The data's own. If it has no validation part, each user's last training event is that."""
    assert dataset.parts is not None and dataset.times is not None
    parts = dataset.parts.copy()
    if VALID not in parts:
        train = random.permutation(np.flatnonzero(parts == TRAIN))
        train = train[np.lexsort([dataset.times[train], dataset.pairs[train, 0]])]
        counts = np.bincount(dataset.pairs[train, 0])
        parts[train[counts.cumsum()[counts > 1] - 1]] = VALID
    return parts

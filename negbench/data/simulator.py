"""`simulated`: users with latent tastes meet items through popularity-skewed exposure.

A user likes an item when `vectors[user] . vectors[item]` is above a threshold, and sees it with
probability `1 - exp(-exposure[user] * exposure[item])`. An interaction is both. The vectors and
exposures stay with the split, so the true preferences and propensities are known for every pair.

For the next-item task, the items also lie on a ring. Each user starts somewhere and goes round it
once, so the next item is one that they like a little further on.
"""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt, model_validator

from negbench.core.settings import Settings
from negbench.data.dataset import Array, Dataset
from negbench.data.request import HistorySettings

_PAIRS_AT_ONCE = 500_000
_START, _YEAR = 1_577_836_800, 366 * 86_400  # of 2020
_APPEAL = 0.3  # spread of how much an item is liked by everyone, against 1 for personal taste


class Simulation(Settings):
    users: Annotated[int, Field(ge=2, le=10**7)] = 3000
    items: Annotated[int, Field(ge=2, le=10**7)] = 2000
    interactions: Annotated[int, Field(ge=10, le=10**8)] = 100_000  # expected, not exact
    tastes: Annotated[int, Field(ge=1, le=256)] = 12  # latent dimensions
    liked: Annotated[float, Field(ge=0.001, lt=1)] = 0.08  # share of all pairs
    skew: Annotated[NonNegativeFloat, Field(le=3)] = 0.9  # exposure falls as rank ** -skew
    seed: NonNegativeInt = 0
    test: Literal["observed", "exposure-free"] = "observed"
    shown: PositiveInt = 100  # random items per user in the exposure-free test

    @model_validator(mode="after")
    def _leave_likes_unseen(self) -> Self:
        most = int(0.8 * self.liked * self.users * self.items)
        if self.interactions > most:
            raise ValueError(
                f"{self.users} users and {self.items} items allow at most {most} interactions; "
                "lower data.interactions or raise data.liked"
            )
        return self


class SimulatedHistories(Simulation, HistorySettings):
    test: Literal["observed"] = "observed"
    disorder: NonNegativeFloat = (
        0.02  # how far an event strays from its place, in turns of the ring
    )


def simulate(settings: Simulation) -> Dataset:
    random = np.random.default_rng([settings.seed, 0])
    arrays = _preferences(settings, random) | {"exposure": _exposure(settings, random)}
    activity, visibility = np.split(arrays["exposure"].astype(np.float64), [settings.users])

    # Poisson impressions make each pair's exposure independent, at a cost that follows the
    # number of impressions and not users x items.
    impressions = random.poisson(activity * visibility.sum())
    pairs = []
    for users in _repeated(impressions):
        items = random.choice(settings.items, len(users), p=visibility / visibility.sum())
        pairs.append(_liked_among(arrays, users, settings.users + items))
    ids = [f"u{user}" for user in range(settings.users)] + [f"i{i}" for i in range(settings.items)]
    dataset = Dataset(np.concatenate(pairs), ids, settings.users, arrays=arrays)
    if isinstance(settings, SimulatedHistories):
        dataset.times = _times(settings, dataset.pairs)
    return dataset


def _times(settings: SimulatedHistories, pairs: Array) -> Array:
    """Whole seconds. Users arrive during 2020, and take as long again to go round."""
    random, (users, items) = np.random.default_rng([settings.seed, 2]), pairs.T
    place, arrival = random.random(settings.users + settings.items), random.random(settings.users)
    strays = settings.disorder * random.uniform(-1, 1, len(pairs))
    years = arrival[users] + (place[items] - place[users] + strays) % 1
    times: Array = _START + (years * _YEAR).astype(np.int64)
    return times


def exposure_free_pairs(settings: Simulation, arrays: Mapping[str, Array]) -> Array:
    """What each user likes among items shown uniformly at random."""
    random = np.random.default_rng([settings.seed, 1])
    return np.concatenate(
        [
            _liked_among(
                arrays, users, settings.users + random.integers(settings.items, size=len(users))
            )
            for users in _repeated(np.full(settings.users, settings.shown))
        ]
    )


def likes(arrays: Mapping[str, Array], users: Array, items: Array) -> Array:
    """The true preference for each pair of node numbers."""
    vectors = arrays["preference_vectors"]
    liked: Array = (
        np.einsum("nd,nd->n", vectors[users], vectors[items]) > arrays["preference_threshold"]
    )
    return liked


def _preferences(settings: Simulation, random: np.random.Generator) -> dict[str, Array]:
    vectors = random.normal(size=(settings.users + settings.items, settings.tastes))
    vectors *= settings.tastes**0.25 / np.linalg.norm(vectors, axis=1, keepdims=True)
    appeal = np.concatenate([np.ones(settings.users), random.normal(0, _APPEAL, settings.items)])
    # On this grid every dot product is exact, so the data is the same on every processor.
    vectors = (np.column_stack([vectors, appeal]) * 256).round().astype(np.float32) / 256
    users, items = _random_pairs(settings, random)
    affinities = np.einsum("nd,nd->n", vectors[users], vectors[items])
    threshold = np.quantile(affinities, [1 - settings.liked], method="lower")
    return {"preference_vectors": vectors, "preference_threshold": threshold}


def _exposure(settings: Simulation, random: np.random.Generator) -> Array:
    activity = random.lognormal(0, 0.6, settings.users)
    # The offset flattens the very top, as real catalogues do.
    visibility = (random.permutation(settings.items) + settings.items / 100) ** -settings.skew
    exposure = np.concatenate([activity, visibility / visibility.sum()])

    users, items = _random_pairs(settings, random)
    rates = exposure[users] * exposure[items]
    wanted = settings.interactions / (settings.liked * settings.users * settings.items)
    low, high = 1e-6, 20.0 * settings.items
    for _ in range(40):
        scale = np.sqrt(low * high)
        low, high = (scale, high) if -np.expm1(-scale * rates).mean() < wanted else (low, scale)
    exposure[: settings.users] *= scale
    return exposure.astype(np.float32)


def _random_pairs(settings: Simulation, random: np.random.Generator) -> tuple[Array, Array]:
    users = random.integers(settings.users, size=200_000)
    return users, settings.users + random.integers(settings.items, size=len(users))


def _repeated(counts: Array) -> Iterator[Array]:
    """Each user's number `counts[user]` times, in pieces that keep a user's entries together."""
    pieces = np.flatnonzero(np.diff(counts.cumsum() // _PAIRS_AT_ONCE)) + 1
    for users in np.split(np.arange(len(counts)), pieces):
        yield np.repeat(users, counts[users])


def _liked_among(arrays: Mapping[str, Array], users: Array, items: Array) -> Array:
    n_nodes = len(arrays["exposure"])
    keys = np.unique((users * n_nodes + items)[likes(arrays, users, items)])
    return np.column_stack(np.divmod(keys, n_nodes))

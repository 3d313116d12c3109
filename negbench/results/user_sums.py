"""A run's test scores summed in fixed groups of users: enough for a paired interval."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from pydantic import BaseModel

GROUPS = 256


class UserSums(BaseModel, frozen=True):
    users: int
    sums: dict[str, list[float]]  # by metric, one for each group

    @classmethod
    def of(cls, per_user: Mapping[str, Any]) -> Self | None:
        if not per_user:
            return None
        users = len(next(iter(per_user.values())))
        # Shuffled, since users may come sorted. NumPy never changes RandomState's stream.
        groups = np.random.RandomState(0).permutation(users) % GROUPS
        sums = {name: np.bincount(groups, v).round(4).tolist() for name, v in per_user.items()}
        return cls(users=users, sums=sums)

    @property
    def sizes(self) -> "np.ndarray":
        return np.bincount(np.arange(self.users) % GROUPS)

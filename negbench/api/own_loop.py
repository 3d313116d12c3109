"""Samplers for a training loop of your own."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from negbench.core.component import Capability
from negbench.core.overrides import normalised
from negbench.core.registry import LOSSES, SAMPLERS
from negbench.errors import InputError
from negbench.kernels.graph import Graph
from negbench.samplers.base import Sampler
from negbench.studies.parts import Parts
from negbench.training.assembly import build_sampler

# What the caller's model offers is not known here, and is taken on trust.
_NOT_OFFERED = {Capability.PROPENSITIES, Capability.LOG_PROBABILITIES}


def make_sampler(
    name: str,
    pairs: Tensor,
    n_nodes: int,
    *,
    dim: int,
    n_users: int | None = None,
    features: Tensor | None = None,
    loss: str | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
) -> Sampler:
    """A sampler with its loss, for your own training loop, on the device of `pairs`.

    `pairs` (n, 2) are the training edges, in either direction or both. With users and items, the
    users are nodes 0 to `n_users - 1` and the items follow. `dim` is your embeddings' width.
    """
    _check_pairs(pairs, n_nodes, n_users)
    graph = Graph(pairs.long(), n_nodes, n_users or 0, features).with_edges()
    task, overrides = "recommend" if n_users else "link", normalised(settings or {})
    parts = Parts.named(task, None, SAMPLERS.canonical(name), loss and LOSSES.canonical(loss))
    assert parts.sampler
    roles = tuple(f"{part.role}." for part in parts)
    if stray := [key for key in overrides if not key.startswith(roles)]:
        raise InputError(f"Write {stray[0]!r} as {' or '.join(f'{role}KEY' for role in roles)}.")
    if unread := [key for key in overrides if not parts.addressed({key: None})]:
        raise InputError(f"{name} has no setting {unread[0]}.")

    merged = parts.merged(parts.defaults(), [overrides])
    offered = (
        set(Capability) - _NOT_OFFERED - ({Capability.FEATURES} if features is None else set())
    )
    if obstacle := parts.conflict or next(parts.unmet_needs(merged, offered, "this call"), None):
        raise InputError(f"{obstacle}.")
    generator = torch.Generator(pairs.device).manual_seed(seed)
    criterion = parts.loss.choice(merged) if parts.loss else None
    return build_sampler(parts.sampler.choice(merged), criterion, graph, dim, generator)


def _check_pairs(pairs: Tensor, n_nodes: int, n_users: int | None) -> None:
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not len(pairs) or pairs.is_floating_point():
        raise InputError("pairs must be node numbers of shape (n, 2); transpose PyG's edge_index.")
    if pairs.min() < 0 or pairs.max() >= n_nodes:
        raise InputError(f"pairs must hold node numbers from 0 to {n_nodes - 1}.")
    if n_users and ((pairs < n_users).sum(1) != 1).any():
        raise InputError(
            "Each pair needs one user and one item. Add n_users to the items' numbers."
        )
    if n_users is None and not torch.isin(pairs.amin(1), pairs.amax(1)).any():
        raise InputError(
            "These pairs join two separate sets of nodes, as users and items do, and without "
            "n_users the users would be drawn as negatives too. Number the users first and pass "
            "n_users, or pass n_users=0 for a plain graph."
        )

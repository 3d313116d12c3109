"""iALS and GF-CF, against their formulas on a dense matrix."""

import numpy as np
import pytest
import torch

from negbench.kernels.graph import Graph
from negbench.models.recommend.gf_cf import GfCf
from negbench.models.recommend.ials import Ials

R = (np.random.default_rng(0).random((70, 25)) < 0.25).astype(float)
R[3], R[:, 7] = 0, 0  # a user and an item without a training pair
GRAPH = Graph(torch.from_numpy(np.argwhere(R) + np.array([0, len(R)])), sum(R.shape), len(R))


def scores(kind, **settings):
    blocks = kind(kind.Config(**settings), GRAPH).score_blocks(torch.arange(len(R)), 10)
    return torch.cat(list(blocks), 1).numpy()


def ials_rows(**settings):
    rows = Ials(Ials.Config(dim=4, **settings), GRAPH).view.embeddings.double()
    return rows[: len(R)], rows[len(R) :]


def ials_loss(users, items, unobserved=0.3, l2=0.01):
    liked, s = torch.from_numpy(R), users @ items.T
    weights = liked + unobserved
    penalty = weights.sum(1) @ users.square().sum(1) + weights.sum(0) @ items.square().sum(1)
    return (liked * (s - 1) ** 2).sum() + unobserved * s.square().sum() + l2 * penalty


def test_ials_at_its_defaults_does_not_shrink_to_zero_on_a_large_sparse_log():
    random, n, groups = np.random.default_rng(0), 20_000, 10
    users = np.repeat(np.arange(n), 5)
    items = groups * random.integers(n // groups, size=len(users)) + users % groups
    graph = Graph(torch.from_numpy(np.unique(np.c_[users, n + items], axis=0)), 2 * n, n)
    for unobserved, learns in ((None, True), (0.3, False)):
        model = Ials(Ials.Config(dim=16, unobserved=unobserved), graph)
        assert bool(model.view.embeddings.norm(dim=1).median() > 0.01) == learns


def test_ials_descends_to_a_point_where_its_loss_has_no_gradient():
    losses = [ials_loss(*ials_rows(sweeps=n)) for n in (1, 2, 3, 6, 12)]
    assert losses == sorted(losses, reverse=True)
    rows = [side.requires_grad_() for side in ials_rows(sweeps=300)]
    ials_loss(*rows).backward()
    assert max(side.grad.abs().max() for side in rows) < 1e-3 < rows[0].abs().mean()


def test_as_many_steps_as_dimensions_solve_a_side_exactly():
    users, items = (side.numpy() for side in ials_rows(sweeps=2, steps=4, scaling=0, l2=2))
    for item, liked in zip(items, R.T, strict=True):
        left = users.T @ ((liked[:, None] + 0.3) * users) + 2 * np.eye(4)
        assert item == pytest.approx(np.linalg.solve(left, liked @ users), abs=1e-4)


def filtered(rank):
    """P, r P, and GF-CF's scores."""
    down = [np.diag(np.maximum(R.sum(axis), 1) ** -0.5) for axis in (1, 0)]
    m = down[0] @ R @ down[1]
    v = np.linalg.svd(m)[2][:rank].T
    p = m.T @ m
    return p, R @ p, R @ p + 0.3 * R @ down[1] @ v @ v.T @ np.diag(R.sum(0) ** 0.5)


@pytest.mark.parametrize("rank", [5, 24, 256])
def test_gf_cf(rank):
    assert scores(GfCf, rank=rank) == pytest.approx(filtered(rank)[2], abs=1e-4)


def test_sharpening_is_one_step_of_its_solver():
    p, blurred, z = filtered(5)
    k1 = -z @ p
    k2 = -(z + 1.25 * k1) @ p
    k3 = -(z + 1.25 * k2) @ p
    k4 = -(z + 2.5 * k3) @ p
    stepped = z + 2.5 * (k1 + 2 * k2 + 2 * k3 + k4) / 6
    assert scores(GfCf, rank=5, sharpen=2.5) == pytest.approx(stepped, abs=1e-4)
    averaged = (blurred + z + 1.2 * k1) / 2
    assert scores(GfCf, rank=5, sharpen=1.2, solver="euler") == pytest.approx(averaged, abs=1e-4)

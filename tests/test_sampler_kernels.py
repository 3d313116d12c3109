"""The kernels that single methods lean on, against dense formulas in float64."""

import networkx
import numpy as np
import pytest
import torch
from scipy.stats import chisquare
from torch.testing import assert_close

from negbench.kernels.compiler.elementary import exp, log
from negbench.kernels.embedding.distances import distances, distances_plain
from negbench.kernels.embedding.dot_products import score_pairs
from negbench.kernels.graph import Graph
from negbench.kernels.hinge import mean_excess, mean_excess_plain
from negbench.kernels.list_mle import list_mle, list_mle_plain
from negbench.kernels.powers import log_sum_of_powers, log_sum_of_powers_plain
from negbench.kernels.sampling.distinct import distinct
from negbench.kernels.sampling.gumbel import with_gumbel_noise, with_gumbel_noise_plain
from negbench.kernels.sampling.search import count_up_to
from negbench.kernels.sparse.proximity import Proximity, TargetPagerank
from negbench.kernels.thin import thin_linear
from tests.test_kernels import assert_agree


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def test_exp_and_log():
    points = np.linspace(-80, 80, 999, dtype=np.float32)
    assert [exp(x) for x in points] == pytest.approx(np.exp(points), rel=1e-5)
    points = np.float32([*np.exp(points), *np.linspace(0.5, 2, 999), 1 - 2**-24])
    assert [log(x) for x in points] == pytest.approx(np.log(points), rel=5e-7)
    assert np.isnan(log(np.nan))


@pytest.mark.parametrize("shape", [(1, 1, 1), (131, 65, 32), (70, 32, 40), (6, 32, 131)])
def test_thin_linear(shape, device):
    rows, width, outputs = shape
    inputs = [torch.randn(rows, width), torch.randn(outputs, width), torch.randn(outputs)]
    assert_agree(thin_linear, lambda x, weight, bias: x @ weight.T + bias, inputs, device)


@pytest.mark.parametrize("op", [distances, distances_plain])
@pytest.mark.parametrize("dim", [5, 32, 70])
def test_distances(op, dim, device):
    anchors, targets = torch.randint(9, (40,)), torch.randint(9, (40, 5))
    assert_agree(
        lambda x: op(x, anchors.to(device), targets.to(device)),
        lambda x: ((x[:, None] - x).square().sum(2) + 1e-6).sqrt()[anchors[:, None], targets],
        [torch.randn(9, dim)],
        device,
    )


@pytest.mark.parametrize("op", [mean_excess, mean_excess_plain])
def test_mean_excess(op, device):
    valid = torch.rand(30, 70) < torch.linspace(0, 1, 30)[:, None]  # the first row has nothing
    shares = torch.nn.functional.normalize(valid.double(), p=1)
    assert_agree(
        lambda x, bars: op(x, valid.to(device), bars),
        lambda x, bars: ((x.T.maximum(bars) - bars).T * shares).sum(1),
        [torch.randn(30, 70), torch.randn(30)],
        device,
    )
    assert op(torch.tensor([[torch.nan]]), torch.tensor([[True]]), torch.zeros(1)).isnan()


@pytest.mark.parametrize("op", [list_mle, list_mle_plain])
def test_list_mle(op, device):
    order_by, counted = torch.randint(5, (150, 9)).float(), torch.rand(150, 9) < 0.8

    def one_pick_at_a_time(values):
        losses = []
        for row, keys, kept in zip(values, order_by.tolist(), counted, strict=True):
            left = sorted(kept.nonzero()[:, 0].tolist(), key=keys.__getitem__)
            losses.append(-sum(row[left[: n + 1]].log_softmax(0)[n] for n in range(len(left))))
        return torch.stack(losses)

    given = order_by.to(device), counted.to(device)
    assert_agree(lambda x: op(x, *given), one_pick_at_a_time, [torch.rand(150, 9)], device)


@pytest.mark.parametrize("op", [with_gumbel_noise, with_gumbel_noise_plain])
def test_the_highest_under_gumbel_noise_follows_the_softmax(op):
    logits = torch.tensor([-4.0, 0, 0.5, 1, 3])
    picks = op(logits.expand(200_000, -1), torch.Generator().manual_seed(0)).argmax(1)
    assert chisquare(picks.bincount(), 200_000 * logits.double().softmax(0)).pvalue > 1e-3


def test_distinct():
    nodes = torch.randint(50, (70,))
    assert_close(distinct(nodes), nodes.unique(return_inverse=True))
    assert_close(distinct(nodes, wanted=False), (nodes, torch.arange(70)))


def test_pairs_without_a_gradient_are_passed_over():
    anchors, targets = torch.randint(9, (40,)), torch.randint(9, (40, 30))
    used = torch.rand(40, 30) < 0.05
    assert_agree(
        lambda x: score_pairs(x, x, anchors, targets) * used,
        lambda x: (x @ x.T)[anchors[:, None], targets] * used,
        [torch.randn(9, 70)],
        torch.device("cpu"),
    )


@pytest.mark.parametrize("users", [0, 40])
def test_the_short_series_of_pagerank(users, device):
    random = networkx.bipartite.random_graph(40, 60, 0.06, seed=0)
    edges = random.edges if users else networkx.gnp_random_graph(100, 0.04, seed=0).edges
    graph = Graph(torch.tensor(list(edges), device=device), 100, users)
    sources = torch.arange(40, device=device)
    expected = Proximity(graph).pagerank(sources)[:, users:]
    assert_close(TargetPagerank(graph)(sources), expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("op", [log_sum_of_powers, log_sum_of_powers_plain])
def test_log_sum_of_powers(op, device):
    valid = torch.rand(30, 70) < torch.linspace(0, 1, 30)[:, None]
    assert_agree(
        lambda x: torch.nn.functional.softplus(op(x, valid.to(device), 9.0)),
        lambda x: ((1 + x).relu() ** 9 * valid).sum(1).log1p(),
        [torch.rand(30, 70) * 2.2 - 1.2],
        device,
    )


@pytest.mark.parametrize("n", [0, 1, 2, 37])
def test_count_up_to(n):
    ends, points = torch.randint(20, (n,)).sort().values, torch.randint(-1, 22, (50, 3))
    assert torch.equal(count_up_to(ends, points), (ends <= points[..., None]).sum(2))

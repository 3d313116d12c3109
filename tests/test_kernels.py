"""Each primitive against a dense formula, in value and in gradient."""

from dataclasses import replace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare
from sklearn.linear_model import Ridge
from torch.testing import assert_close

from negbench.errors import DivergedError
from negbench.kernels.dense import DotProducts, linear
from negbench.kernels.dropout import dropout, relu_dropout
from negbench.kernels.embedding.adam import Adam
from negbench.kernels.embedding.bpr import bpr_of_triples
from negbench.kernels.embedding.dot_products import score_pairs, score_pairs_plain
from negbench.kernels.embedding.gather import ends_of, gather
from negbench.kernels.embedding.hadamard import hadamard, hadamard_plain
from negbench.kernels.embedding.pair_mlp import pair_mlp, pair_mlp_plain
from negbench.kernels.embedding.penalty import squared_norm, squared_norm_plain
from negbench.kernels.embedding.topk import top_unseen, top_unseen_plain
from negbench.kernels.graph import Graph, PairSet
from negbench.kernels.logsumexp import masked_logsumexp, masked_logsumexp_plain
from negbench.kernels.sampling.best_of import best_of, best_of_plain, best_places
from negbench.kernels.sampling.masks import outside, outside_plain
from negbench.kernels.sampling.non_neighbours import NonNeighbours, random_fractions
from negbench.kernels.sampling.weighted_draws import columns_at_plain, draw_columns
from negbench.kernels.sparse.gram import weighted_partners
from negbench.kernels.sparse.mean_of_powers import MeanOfPowers
from negbench.kernels.sparse.propagate import normalised, propagate
from negbench.models.batch import Batch
from negbench.models.recommend.ease import Ease
from negbench.models.recommend.lightgcn import LightGcn

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def random_graph(seed, bipartite, density=0.3, device="cpu", n=12):
    """A graph and its dense adjacency matrix."""
    upper = (torch.rand(n, n, generator=torch.Generator().manual_seed(seed)) < density).triu(1)
    upper[0, n - 1] = True
    if bipartite:
        upper[5:], upper[:, :5] = False, False
    return Graph(upper.nonzero().to(device), n, 5 if bipartite else 0), upper | upper.T


def assert_agree(function, reference, tensors, device):
    """`function` in float32 on the device, against `reference` in float64 on the CPU."""
    ours = [t.clone().to(device).requires_grad_() for t in tensors]
    theirs = [t.double().requires_grad_() for t in tensors]
    value, expected = function(*ours), reference(*theirs)
    upstream = torch.randn(expected.shape)
    value.backward(upstream.to(device))
    expected.backward(upstream.double())
    pairs = [(value, expected), *((a.grad, b.grad) for a, b in zip(ours, theirs, strict=True))]
    for found, wanted in pairs:
        assert_close(found.cpu(), wanted.float(), rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("op", [score_pairs, score_pairs_plain])
@pytest.mark.parametrize("dim", [1, 7, 64, 130])
def test_score_pairs(op, dim, device):
    torch.manual_seed(dim)
    anchors, targets = torch.randint(9, (40,)), torch.randint(9, (40, 5))
    ids = anchors.to(device), targets.to(device)
    left, right = torch.randn(9, dim), torch.randn(11, dim)

    def dense(a, b):
        return (a @ b.T)[anchors[:, None], targets]

    assert_agree(lambda a, b: op(a, b, *ids), dense, [left, right], device)
    assert_agree(lambda a: op(a, a, *ids), lambda a: dense(a, a), [left], device)


@pytest.mark.parametrize(
    ("rows", "width", "outputs"),
    [((7,), 5, 3), ((2500,), 96, 80), ((2500,), 70, 100), ((700, 3), 128, 64)],
)
def test_linear(rows, width, outputs, device, either_library):
    torch.manual_seed(0)
    x, w, b = torch.randn(*rows, width) / 8, torch.randn(outputs, width), torch.randn(outputs)
    assert_agree(linear, lambda x, w, b: x @ w.T + b, [x, w, b], device)
    assert_agree(lambda x, w: linear(x, w.T), torch.matmul, [x, w.T.contiguous()], device)
    wider = [torch.cat([tensor, tensor], -1) for tensor in (x, w)]
    assert_agree(
        lambda x, w: linear(x[..., ::2], w[:, :width]),
        lambda x, w: x[..., ::2] @ w[:, :width].T,
        wider,
        device,
    )


def test_linear_takes_a_single_long_row(either_library):
    assert_close(linear(torch.ones(4096), torch.ones(4096, 4096)), torch.full((4096,), 4096.0))


@pytest.mark.parametrize("node", [-1, 4])
def test_a_node_out_of_range_is_an_error_not_a_wild_read(node):
    table = torch.randn(4, 8)
    with pytest.raises(IndexError):
        score_pairs(table, table, torch.tensor([0]), torch.tensor([[node]]))


@pytest.mark.parametrize("op", [pair_mlp, pair_mlp_plain])
@pytest.mark.parametrize("hidden", [3, 32])
def test_pair_mlp(op, hidden, device):
    torch.manual_seed(hidden)
    anchors, targets, x = torch.randint(9, (40,)), torch.randint(9, (40, 5)), torch.randn(40, 5)
    constants = [t.to(device) for t in (anchors, targets, x)]

    def dense(left, right, slope, output):
        one_hot = torch.eye(9).double()
        inputs = [one_hot[anchors][:, None].expand(-1, 5, -1), one_hot[targets], x[..., None]]
        return (torch.cat(inputs, -1) @ torch.cat([left, right, slope[None]])).relu() @ output

    weights = [*torch.randn(2, 9, hidden), *torch.randn(2, hidden)]
    assert_agree(lambda *w: op(*w, *constants), dense, weights, device)


@pytest.mark.parametrize("op", [masked_logsumexp, masked_logsumexp_plain])
@pytest.mark.parametrize(("rows", "k"), [(30, 21), (600, 8), (3, 1)])
def test_masked_logsumexp(op, rows, k, device):
    torch.manual_seed(0)
    valid = torch.rand(rows, k) < torch.linspace(0, 1, rows)[:, None]  # the first row has nothing
    assert op(torch.full((1, k), torch.nan, device=device), valid[-1:].to(device)).isnan().all()
    assert_agree(
        lambda x: torch.nn.functional.softplus(op(x, valid.to(device), 5.0)),
        lambda x: ((5 * x).exp() * valid).sum(1).log1p(),
        [10 * torch.randn(rows, k)],
        device,
    )


@pytest.mark.parametrize("width", [5, 64, 128])
@pytest.mark.parametrize("bipartite", [True, False])
def test_propagate(bipartite, width, device):
    graph, dense = random_graph(1, bipartite, 0.15, device)
    assert (dense.sum(1) == 0).any(), "the graph should have an isolated node"
    scale = torch.diag(dense.sum(1).clamp(min=1).double() ** -0.5)
    matrix = normalised(graph.adjacency)
    assert_agree(
        lambda x: propagate(matrix, x),
        lambda x: scale @ dense.double() @ scale @ x,
        [torch.randn(12, width)],
        device,
    )
    powers = sum(torch.matrix_power(scale @ dense.double() @ scale, n) for n in range(4))
    mean, table = MeanOfPowers(graph.adjacency, 3), [torch.randn(12, width)]
    assert_agree(mean, lambda x: powers / 4 @ x, table, device)
    busiest = int(graph.degrees.argmax())  # a gradient in one row takes the way that skips zeros
    assert_agree(lambda x: mean(x)[busiest], lambda x: (powers / 4 @ x)[busiest], table, device)


@seeded
@given(st.integers(0, 999), st.booleans(), st.floats(0, 1), st.booleans())
def test_even_fractions_give_each_non_neighbour_its_exact_share(seed, bipartite, density, weighted):
    graph, dense = random_graph(seed, bipartite, density)
    weights = (torch.arange(graph.n_targets) + seed) % 4 if weighted else None
    law = NonNeighbours(graph, weights)
    anchors = torch.arange(graph.n_anchors)
    fractions = ((torch.arange(6000, dtype=torch.float64) + 0.5) / 6000).repeat(len(anchors), 1)
    points = law.locate(anchors, fractions)
    assert torch.equal(points, law.locate_plain(anchors, fractions))

    allowed = ~(dense | torch.eye(12, dtype=torch.bool))[: graph.n_anchors, graph.first_target :]
    shares = allowed * (weights if weighted else 1.0)
    assert torch.equal(law.draw(anchors, 1, torch.Generator())[1][:, 0], shares.sum(1) > 0)
    for row, share in zip(torch.searchsorted(law.ends, points, right=True), shares, strict=True):
        if share.sum():
            counts = row.bincount(minlength=graph.n_targets)
            assert not counts[share == 0].any()
            assert_close(counts / 6000, share / share.sum(), atol=1 / 3000, rtol=0)


@pytest.mark.parametrize("weights", [None, torch.arange(1.0, 13)])
def test_draws_follow_the_stated_probability(weights, device):
    graph, dense = random_graph(3, False, device=device)
    law = NonNeighbours(graph, None if weights is None else weights.to(device))
    anchor = torch.tensor([2], device=device)
    targets, _ = law.draw(anchor, 20_000, torch.Generator(device).manual_seed(0))
    allowed = ~dense[2] & (torch.arange(12) != 2)
    shares = (allowed * (1.0 if weights is None else weights)).double()
    shares /= shares.sum()
    counts = targets[0].cpu().bincount(minlength=12)
    assert counts[allowed].sum() == 20_000
    assert chisquare(counts[allowed], 20_000 * shares[allowed]).pvalue > 0.001
    stated = law.log_probability(anchor, targets).exp().cpu()
    assert_close(stated, shares[targets.cpu()].float())


@pytest.mark.parametrize("op", [PairSet.contains, PairSet.contains_plain])
def test_contains(op, device):
    graph, dense = random_graph(1, False, 0.15, device)
    nodes = torch.arange(12, device=device)
    assert torch.equal(op(graph.adjacency, nodes[:, None], nodes).cpu(), dense)


@pytest.mark.parametrize("op", [outside, outside_plain])
def test_outside(op, device):
    graph, dense = random_graph(4, False, device=device)
    anchors, shared = torch.tensor([3, 0, 3, 11]), torch.tensor([3, 11, 11, 0, 7])
    expected = ~(dense | torch.eye(12, dtype=torch.bool))[anchors][:, shared]
    assert torch.equal(op(graph.forbidden, anchors.to(device), shared.to(device)).cpu(), expected)


@pytest.mark.parametrize("op", [top_unseen, top_unseen_plain])
@pytest.mark.parametrize("k", [1, 5, 30])
def test_top_unseen_ranks_ties_by_item_and_pads(op, k, device):
    torch.manual_seed(k)
    scores = torch.randint(-3, 4, (20, 30)).float()
    seen = torch.rand(20, 30) < torch.linspace(0, 1, 20)[:, None]
    users = torch.randperm(20)
    rows = PairSet.of(seen.nonzero().to(device), 20, 30)
    top = op(scores.clone().to(device).split(7, dim=1), rows, users.to(device), k)
    for found, row, user in zip(top.tolist(), scores.tolist(), users, strict=True):
        ranked = sorted((i for i in range(30) if not seen[user, i]), key=lambda i: -row[i])
        assert found == (ranked + [-1] * k)[:k]


@pytest.mark.parametrize("k", [1, 20, 1000, 6000])
@pytest.mark.parametrize("kind", ["normal", "ties", "zeros", "rising", "tiny"])
def test_top_unseen_of_a_long_row_is_a_stable_sort(kind, k):
    torch.manual_seed(k)
    normal, rising = torch.randn(6, 5000), torch.arange(-2500.0, 2500).repeat(6, 1)
    kinds = {"ties": normal.round(), "zeros": normal * 0, "rising": rising, "tiny": normal * 1e-41}
    scores, users = kinds.get(kind, normal), torch.arange(6)
    seen = PairSet.of((torch.rand(6, 5000) < torch.linspace(0, 1, 6)[:, None]).nonzero(), 6, 5000)
    top = top_unseen(scores.split(1111, dim=1), seen, users, k)
    assert torch.equal(top, top_unseen_plain([scores], seen, users, k))


@pytest.mark.parametrize("fused", [True, False])
@pytest.mark.parametrize(("n_users", "n_items", "k"), [(1, 1, 3), (70, 1001, 20), (128, 702, 300)])
def test_top_unseen_of_dot_products(n_users, n_items, k, fused, monkeypatch):
    if not fused:
        monkeypatch.setattr("negbench.kernels.embedding.topk._can_fuse", lambda *_: False)
    torch.manual_seed(0)
    rows, table = (torch.randint(-3, 4, (n, 5)).float() for n in (n_users, n_items))  # with ties
    marked = torch.rand(n_users, n_items) < torch.linspace(0, 1, n_users)[:, None]
    seen, users = PairSet.of(marked.nonzero(), n_users, n_items), torch.randperm(n_users)
    top = top_unseen(DotProducts(rows, table, 100), seen, users, k)
    assert torch.equal(top, top_unseen_plain([rows @ table.T], seen, users, k))
    table[-1, 0] = torch.nan
    with pytest.raises(DivergedError):
        top_unseen(DotProducts(rows, table, 100), seen, users, k)


@pytest.mark.parametrize("width", [64, 128])
def test_lightgcn_rounds_its_messages_only_in_training(width, monkeypatch):
    monkeypatch.setattr("negbench.kernels.sparse.mean_of_powers._ROUNDED_FROM", 0)
    torch.manual_seed(0)
    mean = MeanOfPowers(random_graph(0, False, n=200)[0].adjacency, 3)
    table, upstream = torch.randn(200, width, requires_grad=True), torch.zeros(200, width)
    upstream[:9] = 1e-20 * torch.randn(9, width)
    found = mean(table)
    for rounded, source in (
        (found, table),
        (*torch.autograd.grad(found, table, upstream), upstream),
    ):
        exact = mean.compute_plain(source.detach()).double()
        error = (rounded - exact) / exact.std()
        assert 1e-6 < error.std() < 2**-9 and (error * exact.sign()).mean().abs() < 2e-5
    with torch.no_grad():
        assert_close(mean(table), mean.compute_plain(table))


@pytest.mark.parametrize("width", [5, 64, 128])
def test_weighted_partners(width):
    torch.manual_seed(0)
    marked = torch.rand(9, 150) < torch.linspace(0, 1, 9)[:, None]
    rows, partners = torch.randn(9, width), torch.randn(150, width)
    found = weighted_partners(PairSet.of(marked.nonzero(), 9, 150), rows, partners, 0.5)
    assert_close(found, (marked * (rows @ partners.T - 0.5)) @ partners, atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize("place", [1, 65])
@pytest.mark.parametrize("bad", [torch.nan, torch.inf, -torch.inf])
def test_scores_that_are_not_finite_are_never_ranked(bad, place):
    seen = PairSet.of(torch.tensor([[0, 0]]), 1, 70)
    scores = torch.zeros(1, 70)
    scores[0, place] = bad
    with pytest.raises(DivergedError):
        top_unseen([scores], seen, torch.tensor([0]), 2)


def test_dropout_keeps_its_share_and_the_mean(device):
    torch.manual_seed(0)
    ones = torch.ones(301, 333, device=device, requires_grad=True)
    kept = dropout(ones, 0.3)
    kept.sum().backward()
    assert kept.unique().tolist() == pytest.approx([0, 1 / 0.7])
    assert kept.mean().item() == pytest.approx(1, abs=0.01)
    flat, again = kept.detach().flatten(), dropout(ones.detach(), 0.3).flatten()
    for other in (again, *(flat.roll(lag) for lag in (1, 2, 16, 256, 333, 4096))):
        assert abs(torch.corrcoef(torch.stack([flat, other]))[0, 1]) < 0.012
    assert torch.equal(ones.grad, kept)


def test_lightgcn_is_the_mean_of_the_dense_powers(device):
    graph, dense = random_graph(2, True, 0.5, device)
    scale = torch.diag(dense.sum(1).clamp(min=1) ** -0.5)
    for layers in (0, 3):
        model = LightGcn(LightGcn.Config(layers=layers), graph).to(device)
        powers = [torch.matrix_power(scale @ dense.float() @ scale, n) for n in range(layers + 1)]
        assert_close(model.encode().embeddings.cpu(), sum(powers) / len(powers) @ model.rows.cpu())


@pytest.mark.parametrize("bipartite", [True, False])
def test_lightgcn_without_a_batchs_edges_is_lightgcn_on_the_rest(bipartite, device):
    graph, _ = random_graph(2, bipartite, 0.5, device)
    model = LightGcn(LightGcn.Config(remove_targets=True), graph).to(device)
    rest = LightGcn(LightGcn.Config(), replace(graph, edges=graph.edges[4:])).to(device)
    rest.load_state_dict(model.state_dict())
    step = model.encode(Batch.of(graph.edges[:4])).embeddings
    assert_close(step, rest.encode().embeddings)
    assert not torch.allclose(step, model.encode().embeddings)


def test_ease_is_a_ridge_regression_of_each_item_on_the_others(device):
    graph, dense = random_graph(2, True, 0.5, device)
    history = dense[:5, 5:].float()
    scores = Ease(Ease.Config(l2=2), graph).score_blocks(torch.arange(5, device=device), 7)[0].cpu()
    for item in range(7):
        others = history[:, torch.arange(7) != item]
        ridge = Ridge(alpha=2, fit_intercept=False).fit(others, history[:, item])
        assert scores[:, item].tolist() == pytest.approx(ridge.predict(others), abs=1e-5)


def test_relu_dropout_is_the_one_after_the_other(device):
    values, upstream, results = *torch.randn(2, 90, 70, device=device), []
    for op in (relu_dropout, lambda x, rate: dropout(x.relu(), rate)):
        torch.manual_seed(0)
        leaf = values.clone().requires_grad_()
        (dropped := op(leaf, 0.4)).backward(upstream)
        results.append((dropped, leaf.grad))
    assert_close(*results)
    assert relu_dropout(torch.full((100,), torch.nan, device=device), 0.4).isnan().any()


def test_gather_hadamard_and_squared_norm(device):
    torch.manual_seed(0)
    anchors, targets, weights = torch.randint(9, (40,)), torch.randint(9, (40, 5)), torch.rand(5)
    a, t, w = (tensor.to(device) for tensor in (anchors, targets, weights))
    table = [torch.randn(11, 70)]
    assert_agree(lambda x: gather(x, t), lambda x: x[targets], table, device)
    for op in (hadamard, hadamard_plain):
        assert_agree(
            lambda x, op=op: op(x, a, t), lambda x: x[anchors, None] * x[targets], table, device
        )
    for op in (squared_norm, squared_norm_plain):
        assert_agree(
            lambda x, op=op: op(x, t, w) / 1000,
            lambda x: (x[targets].square() * weights[:, None]).sum() / 1000,
            table,
            device,
        )


@pytest.mark.parametrize("momentum", [0.9, 0.0])
@pytest.mark.parametrize("decay", [0, 0.1])
def test_adam_with_gradients_added_in_place_follows_pytorchs(decay, momentum, device):
    torch.manual_seed(0)
    start = torch.randn(30, 70), torch.randn(()), torch.randn(3)
    ours = [tensor.clone().to(device).requires_grad_() for tensor in start]
    theirs = [tensor.double().requires_grad_() for tensor in start]
    optimiser = Adam(ours, 0.05, decay, lent=ours[:1], momentum=momentum)
    reference = torch.optim.Adam(theirs, 0.05, (momentum, 0.999), weight_decay=decay)
    for step in range(30):
        anchors, targets = torch.randint(30, (4,)), torch.randint(30, (4, 2))
        losses = []
        for (table, bias, rare), score, rows in (
            (ours, score_pairs, gather),
            (theirs, score_pairs_plain, lambda table, nodes: table[nodes]),
        ):
            a, t = anchors.to(table.device), targets.to(table.device)
            loss = (score(table, table, a, t) / 9 + bias).sin().sum() + rows(table, a).cos().sum()
            losses.append(loss + table[0].sum() + (rare.square().sum() if step % 7 == 0 else 0))
        # As a sampler with an optimiser of its own may; it must not reach the model.
        assert torch.autograd.grad(losses[0], ours[0], retain_graph=True)[0].any()
        losses[0].backward(retain_graph=True)
        optimiser.descend(losses[:1], [torch.ones((), device=device)])
        losses[1].backward()
        reference.step()
        reference.zero_grad()
    for found, wanted in zip(ours, theirs, strict=True):
        assert_close(found.cpu(), wanted.float(), rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("degree", [0, 3, 150, 290, 299, 300])
def test_guesses_are_uniform_over_the_non_neighbours_at_any_density(degree):
    neighbours = 2 + torch.randperm(300, generator=torch.Generator().manual_seed(0))[:degree]
    edges = torch.tensor([[0, 2], *([1, target] for target in neighbours)])
    targets, valid = NonNeighbours(Graph(edges, 302, 2)).draw(
        torch.tensor([0, 1]).repeat(300), 100, torch.Generator().manual_seed(0)
    )
    assert valid[::2].all() and (valid[1::2] == (degree < 300)).all()
    counts = targets[1::2][valid[1::2]].bincount(minlength=302)
    allowed = ~torch.isin(torch.arange(302), neighbours) & (torch.arange(302) >= 2)
    assert not counts[~allowed].any()
    assert degree >= 299 or chisquare(counts[allowed]).pvalue > 0.001


def test_no_kernel_depends_on_the_number_of_threads():
    graph, _ = random_graph(0, False, n=300)
    results = []
    for threads in (1, 2):
        torch.set_num_threads(threads)
        torch.manual_seed(0)
        table = torch.randn(300, 8000).requires_grad_()
        optimiser = Adam([table], 0.1)
        dropped = dropout(MeanOfPowers(graph.adjacency, 2)(table), 0.5)
        optimiser.descend([dropped], [table.detach()])
        assert torch.get_num_threads() == threads
        anchors = torch.randint(300, (9001,))
        drawn, _ = NonNeighbours(graph).draw(anchors, 16, torch.Generator().manual_seed(0))
        narrow = table[:, :70]
        results.append((table, drawn, score_pairs(narrow, narrow, anchors, drawn)))
    assert all(map(torch.equal, *results))


@pytest.mark.parametrize("op", [best_of, best_of_plain])
def test_best_of_takes_the_first_of_equals(op, device):
    torch.manual_seed(0)
    candidates, merits = torch.randperm(120).view(10, 12), torch.randint(-3, 1, (10, 3, 4)).float()
    lists = zip(candidates.view(-1, 4).tolist(), merits.view(-1, 4).tolist(), strict=True)
    found = op(candidates.to(device), merits.to(device))
    assert found.shape == (10, 3)
    assert found.flatten().tolist() == [ids[own.index(max(own))] for ids, own in lists]


def test_best_of_orders_every_kind_of_float():
    values = torch.tensor([-torch.inf, -3e38, -1.5, -1e-40, -0.0, 0.0, 1e-40, 1.5, torch.inf])
    merits = torch.cartesian_prod(values, values, values)
    candidates = torch.arange(merits.numel()).view_as(merits)
    assert torch.equal(best_of(candidates, merits), best_of_plain(candidates, merits))


def test_ends_of_pairs():
    pairs, rows = torch.randperm(40).view(20, 2), torch.randint(20, (50,))
    assert torch.equal(ends_of(pairs, rows), pairs[rows].T)
    with pytest.raises(IndexError):
        ends_of(pairs, torch.tensor([20]))


@pytest.mark.parametrize("size", [0.1, 3])
def test_bpr_of_triples(size):
    torch.manual_seed(0)
    u, i, j = torch.randint(9, (3, 60))
    assert_agree(
        lambda x: bpr_of_triples(x, u, i, j[:, None]),
        lambda x: -torch.nn.functional.logsigmoid((x @ x.T)[u, i] - (x @ x.T)[u, j]),
        [size * torch.randn(9, 128)],
        "cpu",
    )
    assert bpr_of_triples(torch.full((9, 64), torch.nan), u, i, j[:, None]).isnan().all()
    with pytest.raises(IndexError):
        bpr_of_triples(torch.randn(8, 64), u, i, j[:, None])


def test_large_tables_give_the_same_gradient(monkeypatch):
    graph, table = random_graph(0, False)[0], torch.randn(12, 64, requires_grad=True)
    nodes, gradients = torch.arange(12), []
    for least in (2**23, 0):
        monkeypatch.setattr("negbench.kernels.memory._MAPPED_ANEW", least)
        mean = MeanOfPowers(graph.adjacency, 2)(table)
        gradients += torch.autograd.grad(gather(mean, nodes[:5]).square().sum(), table)
    assert torch.equal(*gradients)


@pytest.mark.parametrize("weights", [None, torch.arange(1.0, 9.0)])
def test_rows_that_are_stored_once_act_as_their_copies(weights):
    marked = torch.rand(3, 8, generator=torch.Generator().manual_seed(0)) < 0.5
    row_of, shift = torch.tensor([2, 0, 0, 1, 2]), torch.tensor([0, 5])
    copies, shared = (Graph(marked[row_of].nonzero() + shift, 13, 5) for _ in range(2))
    vars(shared)["forbidden"] = replace(PairSet.of(marked.nonzero() + shift, 3, 13), row_of=row_of)
    anchors, targets = torch.arange(5).flip(0), torch.arange(5, 13)

    def answers(graph):
        law, random = NonNeighbours(graph, weights), torch.Generator().manual_seed(0)
        return [
            law.draw(anchors, 50, random),
            law.locate_plain(anchors, torch.rand(5, 50, generator=random).double()),
            law.log_probability(anchors, targets),
            [op(graph.forbidden, anchors, targets) for op in (outside, outside_plain)],
            graph.forbidden.contains(anchors[:, None], targets),
            graph.forbidden.entries(anchors),
            graph.forbidden.lengths,
        ]

    assert_close(answers(shared), answers(copies))


@pytest.mark.parametrize(("n", "k"), [(1, 1), (9, 9), (72, 8), (200, 3)])
def test_best_places_is_a_stable_sort(n, k, device):
    merits = torch.randint(6, (300, n)).float().log()  # with many equals, and -inf
    expected = [sorted(range(n), key=lambda j, row=row: -row[j])[:k] for row in merits.tolist()]
    assert best_places(merits.to(device), k).tolist() == expected


def test_weighted_columns_are_those_of_the_plain_search():
    weights, rows = torch.rand(7, 50) * (torch.rand(7, 50) < 0.5), torch.randint(7, (400,))
    drawn = draw_columns(weights, rows, 3, torch.Generator().manual_seed(0))
    fractions = random_fractions(400, 3, torch.Generator().manual_seed(0))
    assert torch.equal(drawn, columns_at_plain(weights, rows, fractions))
    assert weights[rows[:, None], drawn].all()


@pytest.mark.parametrize("most_bits", [0, 2**28])
def test_a_set_of_pairs_is_the_same_searched_or_looked_up(most_bits, monkeypatch):
    monkeypatch.setattr("negbench.kernels.graph._MOST_BITS", most_bits)
    dense = torch.rand(20, 37) < 0.3
    pairs = PairSet.of(dense.nonzero(), 20, 37)
    assert torch.equal(pairs.contains(torch.arange(20)[:, None], torch.arange(37)), dense)
    assert not pairs.contains(torch.arange(20)[:, None], torch.tensor([-1, 37])).any()

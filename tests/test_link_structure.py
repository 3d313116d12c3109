"""Structure counts, overlaps and enclosing subgraphs, against networkx and dense formulas."""

import itertools

import networkx
import pytest
import torch
from torch.testing import assert_close

from negbench.errors import InputError
from negbench.kernels.graph import Graph
from negbench.kernels.structural.distance_counts import DistanceCounter
from negbench.kernels.structural.overlap import Neighbourhoods
from negbench.kernels.structural.subgraphs import Enclosing, double_radius

N = 24
NETWORK = networkx.gnm_random_graph(N - 2, 30, seed=1)
NETWORK.add_nodes_from(range(N))  # two have no edge
PAIRS = list(itertools.product(range(N), repeat=2))


def graph_of(network, device="cpu"):
    return Graph(torch.tensor(list(network.edges), device=device), len(network))


def ends(device="cpu"):
    return torch.tensor(PAIRS, device=device).T


def within(network, node, hops):
    return networkx.single_source_shortest_path_length(network, node, hops)


@pytest.mark.parametrize("hops", [1, 2, 3])
def test_counts_are_those_of_plain_sets(hops, device):
    def rings(node):
        balls = [set()] + [set(within(NETWORK, node, a)) for a in range(1, hops + 1)]
        return [set(NETWORK) - balls[-1]] + [b - a for a, b in itertools.pairwise(balls)]

    of = {node: rings(node) for node in NETWORK}
    expected = torch.tensor([[[len(a & b) for b in of[v]] for a in of[u]] for u, v in PAIRS])
    expected[:, 0, 0] = 0
    balls, (left, right) = DistanceCounter(graph_of(NETWORK, device), hops), ends(device)
    counts = balls.counts(left, right)
    assert counts.device.type == device.type and counts.tolist() == expected.tolist()
    assert balls.counts(right, left).equal(counts.mT)


def test_the_first_count_is_the_common_neighbours_and_two_more_for_an_edge():
    counts = DistanceCounter(graph_of(NETWORK), 2).counts(*ends())[:, 1, 1].tolist()
    for (u, v), count in zip(PAIRS, counts, strict=True):
        common = len(networkx.common_neighbors(NETWORK, u, v))
        assert u == v or count == common + 2 * NETWORK.has_edge(u, v)


@pytest.mark.parametrize("beta", [0, 0.1])
def test_overlaps_and_their_gradient_follow_the_dense_formula(beta, device):
    dense = torch.tensor(networkx.to_numpy_array(NETWORK, range(N)), device=device).float()
    dense, (left, right) = dense + beta * dense @ dense, ends(device)
    weights = torch.rand(N, device=device, requires_grad=True)
    ours = Neighbourhoods(graph_of(NETWORK, device), beta).overlap(weights, left, right)
    theirs = (dense[left] * dense[right]) @ weights
    upstream = torch.randn_like(theirs)
    assert_close(ours, theirs)
    assert_close(*(torch.autograd.grad(each, weights, upstream) for each in (ours, theirs)))


def test_an_overlap_can_be_common_neighbours_or_resource_allocation():
    graph, pairs = graph_of(NETWORK), [(u, v) for u, v in PAIRS if u != v]
    matrix, (left, right) = Neighbourhoods(graph, 0), torch.tensor(pairs).T
    common = [len(networkx.common_neighbors(NETWORK, *pair)) for pair in pairs]
    allocated = [score for *_, score in networkx.resource_allocation_index(NETWORK, pairs)]
    assert matrix.overlap(torch.ones(N), left, right).tolist() == common
    by_degree = 1 / graph.degrees.clamp(min=1)
    assert matrix.overlap(by_degree, left, right).tolist() == pytest.approx(allocated)


def test_the_labels_of_the_seal_paper():
    distances = [(1, 1), (1, 2), (1, 3), (2, 2), (1, 4), (2, 3), (0, -1), (2, -1)]
    assert [double_radius(x, y) for x, y in distances] == [2, 3, 4, 5, 6, 7, 1, 0]
    assert [double_radius(y, x) for x, y in distances] == [2, 3, 4, 5, 6, 7, 1, 0]


def extracted(graph, pairs, hops, per_hop=None):
    """Each pair's labels by node, and its edges, in the whole graph's numbers."""
    enclosing, pairs = Enclosing(graph, hops, per_hop), torch.tensor(pairs, device=graph.device)
    batch = enclosing.extract(pairs, enclosing.measure(pairs))
    assert batch.nodes[batch.ends].equal(pairs.T)
    owners, nodes = torch.repeat_interleave(batch.sizes).tolist(), batch.nodes.tolist()
    found = [({}, set()) for _ in pairs]
    for owner, node, label in zip(owners, nodes, batch.labels.tolist(), strict=True):
        found[owner][0][node] = label
    rows = torch.repeat_interleave(batch.adjacency.lengths)
    assert rows.equal(batch.adjacency.rows) and (batch.adjacency.keys.diff() > 0).all()
    for a, b in zip(rows.tolist(), batch.adjacency.columns.tolist(), strict=True):
        assert owners[a] == owners[b]
        found[owners[a]][1].add((nodes[a], nodes[b]))
    return found


def induced(nodes, u, v):
    subgraph = NETWORK.subgraph(nodes).copy()
    subgraph.remove_edges_from([(u, v)])
    from_u = within(subgraph.subgraph(set(nodes) - {v} | {u}), u, N)
    from_v = within(subgraph.subgraph(set(nodes) - {u} | {v}), v, N)
    labels = {w: double_radius(from_u.get(w, -1), from_v.get(w, -1)) for w in nodes}
    return labels, set(subgraph.to_directed().edges) | {(w, w) for w in nodes}


@pytest.mark.parametrize("hops", [1, 3])
def test_subgraphs_are_those_of_networkx(hops, device):
    for (u, v), ours in zip(PAIRS, extracted(graph_of(NETWORK, device), PAIRS, hops), strict=True):
        assert ours == induced(within(NETWORK, u, hops) | within(NETWORK, v, hops), u, v)


@pytest.mark.parametrize("per_hop", [None, 2])
def test_a_subgraph_is_the_same_with_or_without_its_own_edge(per_hop):
    edges = list(NETWORK.edges)
    for edge, ours in zip(edges, extracted(graph_of(NETWORK), edges, 2, per_hop), strict=True):
        without = networkx.restricted_view(NETWORK, [], [edge])
        assert [ours] == extracted(graph_of(without), [edge[::-1]], 2, per_hop)


def test_a_capped_hop_adds_only_so_many_nodes():
    for (u, v), ours in zip(PAIRS, extracted(graph_of(NETWORK), PAIRS, 2, 2), strict=True):
        nodes, pair = set(ours[0]), {u, v}
        first = (set(NETWORK[u]) | set(NETWORK[v])) - pair
        second = {w for node in nodes & first for w in NETWORK[node]} - first - pair
        assert len(nodes & first) == min(2, len(first))
        assert len(nodes & second) == min(2, len(second)) and nodes <= pair | first | second
        assert ours == induced(nodes, u, v)


@pytest.mark.parametrize("node", [-1, N])
def test_a_node_out_of_range_is_an_error(node):
    graph, pair = graph_of(NETWORK), torch.tensor([[0], [node]])
    for ask in (
        lambda: DistanceCounter(graph, 2).counts(*pair),
        lambda: Neighbourhoods(graph, 0).overlap(torch.ones(N), *pair),
        lambda: Enclosing(graph, 2).measure(pair.T),
    ):
        with pytest.raises(IndexError):
            ask()


def test_a_hub_whose_neighbours_all_meet_is_refused():
    star = graph_of(networkx.star_graph(25_000))
    with pytest.raises(InputError, match=r"model\.hops"):
        DistanceCounter(star, 2)
    with pytest.raises(InputError, match=r"model\.beta=0"):
        Neighbourhoods(star, 0.1)
    pair = torch.tensor([[1], [2]])
    assert DistanceCounter(star, 1).counts(*pair)[0, 1, 1] == 1
    assert Neighbourhoods(star, 0).overlap(torch.ones(star.n_nodes), *pair) == 1

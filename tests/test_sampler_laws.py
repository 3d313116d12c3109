"""Each sampler draws from the law that its source states."""

import numpy as np
import pytest
import torch
from pytest import approx
from scipy.stats import binom, chisquare
from torch.testing import assert_close

from negbench.api import Batch, Negatives, View, make_sampler
from negbench.errors import InputError
from negbench.kernels.graph import Graph
from negbench.kernels.sampling.similar_draws import draw_similar
from negbench.kernels.sampling.walks import depth_first_targets
from negbench.kernels.sparse.proximity import FeatureCosine
from negbench.samplers.negatives import SharedNegatives
from negbench.testing import Trial, small_split

# Users 0 to 3 and items 4 to 11. User 0 has items 4 and 5, so 6 to 11 are its negatives.
PAIRS = torch.tensor(
    [
        (0, 4),
        (0, 5),
        (1, 4),
        (1, 6),
        (1, 7),
        (1, 8),
        (2, 6),
        (2, 7),
        (2, 9),
        (3, 6),
        (3, 10),
        (3, 11),
    ]
)
SCORES = torch.tensor([1.0, 0.5, 2.0, -1.5, 0.8, -0.3, 0.1, 1.4])  # of the items, for every user
MODEL = View(torch.cat([torch.ones(4), SCORES])[:, None], 4)
DRAWS = 30_000


def sampler_of(name, loss=None, dim=1, **settings):
    settings = {f"sampler.{key}": value for key, value in settings.items()}
    torch.manual_seed(0)
    return make_sampler(name, PAIRS, 12, n_users=4, dim=dim, loss=loss, settings=settings)


def first_pair(times=DRAWS):
    return Batch.of(PAIRS, torch.zeros(times, dtype=torch.long))


def assert_law(targets, weights, first=6):
    weights = np.asarray(weights, float)
    counts = (targets.flatten() - first).bincount(minlength=len(weights)).numpy()
    assert not counts[weights == 0].any()
    assert (
        chisquare(counts[weights > 0], counts.sum() * weights[weights > 0] / weights.sum()).pvalue
        > 1e-3
    )


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("uniform", {}),
        ("popularity", {"exponent": 0}),
        ("dns", {"pool": 4, "top": 4}),
        ("ahns", {"pool": 1}),
        ("nmrn", {"pool": 1}),
        ("debiased", {}),
    ],
)
def test_settings_that_reduce_to_uniform(name, settings):
    assert_law(sampler_of(name, **settings).sample(first_pair(), MODEL).targets, [1] * 6)


def test_a_held_out_item_comes_up_as_often_as_any_other():
    sampler = make_sampler("uniform", torch.tensor([[0, 1]]), 6, n_users=1, dim=1)
    targets = sampler.draw(torch.zeros(4000, dtype=torch.long)).targets
    assert (targets == 2).sum() == approx(1000, abs=90)


def test_popularity():
    assert_law(
        sampler_of("popularity").sample(first_pair(), MODEL).targets,
        np.array([3, 2, 1, 1, 1, 1]) ** 0.75,
    )


@pytest.mark.parametrize(("top", "pool"), [(1, 4), (3, 8)])
def test_dns_follows_the_order_statistics(top, pool):
    below = [np.mean([binom.sf(m, pool, rank / 6) for m in range(top)]) for rank in range(7)]
    ranks = SCORES[2:].argsort(descending=True).argsort()
    assert_law(
        sampler_of("dns", top=top, pool=pool).sample(first_pair(), MODEL).targets,
        np.diff(below)[ranks],
    )


def test_ahns_aims_at_its_target_score():
    def pick(positive, **settings):
        model = View(MODEL.embeddings.index_fill(0, torch.tensor(4), positive), 4)
        return sampler_of("ahns", pool=200, **settings).sample(first_pair(1), model).targets.item()

    assert pick(0.4, alpha=0.1, beta=0.4) == 8  # 0.4 / 0.5 = 0.8
    assert pick(3.9, alpha=0.1, beta=0.4) == 10  # 0.4 / 4 = 0.1
    assert pick(1.0, p=-1, beta=2.1) == 6  # as dns
    assert pick(-5.0, p=-2.5) == 6  # past the formula's pole


def test_on_mf_mixgcf_is_dns_with_a_shrunken_gap(monkeypatch):
    batch, mixgcf = first_pair(50), sampler_of("mixgcf")
    monkeypatch.setattr(mixgcf, "random", lambda *shape: torch.full(shape, 0.3))
    mixed, hardest = mixgcf.sample(batch, MODEL), sampler_of("dns").sample(batch, MODEL)
    assert torch.equal(mixed.targets, hardest.targets)
    gap = SCORES[hardest.targets[:, 0] - 4] - SCORES[0]
    assert_close(mixgcf.loss(batch, mixed, MODEL), torch.nn.functional.softplus(0.7 * gap))


@pytest.mark.parametrize("share", [0.0, 0.4, 1.0])
def test_mixgcf_equals_mixing_every_candidate_first(share, monkeypatch):
    layers = torch.randn(3, 12, 5, requires_grad=True)
    model, batch = View(layers.mean(0), 4, list(layers)), Batch.of(PAIRS)
    sampler = sampler_of("mixgcf", pool=4)
    monkeypatch.setattr(sampler, "random", lambda *shape: torch.full(shape, share))
    ours = sampler.objective(batch, model)

    candidates = sampler_of("uniform", k=4).draw(batch.anchors).targets
    users = model.embeddings[batch.anchors]
    mixed = share * layers[:, batch.positives, None] + (1 - share) * layers[:, candidates]
    best = (mixed * users[:, None]).sum(-1).argmax(2)
    negative = mixed.take_along_dim(best[..., None, None], 2).mean(0)[:, 0]
    gap = (users * (negative - model.embeddings[batch.positives])).sum(1)
    theirs = torch.nn.functional.softplus(gap).mean()
    assert_close(ours, theirs)
    assert_close(*(torch.autograd.grad(loss, layers, retain_graph=True) for loss in (ours, theirs)))


@pytest.mark.parametrize("uniform", [0, 6])
def test_logq_states_the_law_of_in_batch_and_mixed_negatives(uniform):
    sampler = sampler_of("logq", k=3, uniform=uniform)
    drawn = [sampler.sample(next(sampler.batches(0, 6)), MODEL).targets for _ in range(1500)]
    q = (3 * np.array([2, 1, 3, 2, 1, 1, 1, 1]) / 12 + uniform / 8) / (3 + uniform)
    assert_law(torch.cat(drawn), q, first=4)
    assert sampler.log_q[4:].exp().tolist() == approx(q)


def full_softmax(embeddings, batch):
    logits = embeddings[batch.anchors] @ embeddings[4:].T
    known = torch.zeros(4, 8, dtype=torch.bool).index_put(
        (PAIRS[:, 0], PAIRS[:, 1] - 4), torch.tensor(True)
    )
    others = known[batch.anchors].scatter(1, batch.positives[:, None] - 4, False)
    return torch.nn.functional.cross_entropy(
        logits.masked_fill(others, -torch.inf), batch.positives - 4
    )


def test_full_is_the_softmax_over_all_non_neighbours():
    embeddings, batch = torch.randn(12, 3), Batch.of(PAIRS)
    assert_close(
        sampler_of("full").objective(batch, View(embeddings, 4)), full_softmax(embeddings, batch)
    )


@pytest.mark.parametrize("form", ["original", "corrected"])
def test_logq_recovers_the_full_softmax_from_a_sample_that_follows_q(form):
    sampler, batch = sampler_of("logq", form=form), Batch.of(PAIRS)
    embeddings = torch.randn(12, 3, requires_grad=True)
    shared = PAIRS[:, 1]  # each item exactly as often as q says
    valid = ~sampler.graph.forbidden.contains(batch.anchors[:, None], shared)
    negatives = SharedNegatives(shared, valid, sampler.law)
    ours = sampler.loss(batch, negatives, View(embeddings, 4)).mean()
    if form == "corrected":
        theirs = full_softmax(embeddings, batch)
    else:
        logits = embeddings[batch.anchors] @ embeddings[shared].T - sampler.log_q[shared]
        theirs = torch.nn.functional.cross_entropy(
            logits.where(valid | torch.eye(12, dtype=torch.bool), -torch.inf), batch.rows
        )
    assert_close(*(torch.autograd.grad(loss, embeddings) for loss in (ours, theirs)))


@pytest.mark.parametrize("alpha", [0, 0.75, 3])
def test_mcns_chains_reach_their_law_despite_a_lopsided_proposal(alpha):
    sampler = sampler_of("mcns", alpha=alpha, steps=150, nearby=2)
    assert_law(sampler.sample(first_pair(8000), MODEL).targets, SCORES[2:].sigmoid() ** alpha)


def test_mcns_carries_its_chains_from_call_to_call():
    sampler = sampler_of("mcns", alpha=100, steps=1)
    last = [sampler.sample(first_pair(1), MODEL).targets.item() for _ in range(200)][-20:]
    assert set(last) == {6}


def test_mcns_can_emit_a_proposal_in_place_of_its_state():
    sampler = sampler_of("mcns", alpha=100, steps=100, emit="proposal")
    emitted = sampler.sample(first_pair(500), MODEL).targets
    assert sampler.chains[0].item() == 6 and set(emitted.flatten().tolist()) == set(range(6, 12))


def test_a_depth_first_search_goes_deep_first():
    path = make_sampler("uniform", torch.tensor([(n, n + 1) for n in range(8)]), 10, dim=1).graph
    near = depth_first_targets(path, 5, torch.Generator()).tolist()
    assert near[0] == [1, 2, 3, 4, 5] and near[9] == [-1] * 5
    assert near[4] in ([5, 6, 7, 8, 3], [3, 2, 1, 0, 5])


def test_srns_without_variance_takes_the_memorys_best_and_when_cold_keeps_the_best():
    sampler = sampler_of("srns", alpha=0, memory=3, newcomers=300, temperature=1e-4)
    sampler.memory[0] = torch.tensor([7, 8, 9])
    assert sampler.sample(first_pair(1), MODEL).targets.item() == 8
    assert sampler.memory[0].tolist() == [6, 6, 6]


def test_srns_prefers_the_candidate_whose_score_wavered():
    sampler = sampler_of("srns", memory=2, warm_up=1)
    for epoch, score in enumerate([-3.0, 3.0, -3.0]):
        sampler.batches(epoch, 1)
        sampler.end_epoch(View(MODEL.embeddings.index_fill(0, torch.tensor(9), score), 4))
    sampler.batches(3, 1)
    sampler.memory[0] = torch.tensor([6, 9])
    assert sampler.sample(first_pair(1), MODEL).targets.item() == 9


def test_irgan_draws_from_its_generators_tempered_softmax():
    sampler = sampler_of("irgan")
    sampler.biases.data = SCORES / 5
    logits = sampler.logits(torch.tensor([0]))[0, 2:].detach()
    assert_law(sampler.draw(first_pair().anchors).targets, (logits / 0.2).exp())


def test_irgans_policy_gradient_is_that_of_the_expected_reward():
    sampler = sampler_of("irgan")
    sampler.biases.data = SCORES.flip(0).clone()
    anchors, logits = first_pair().anchors, sampler.logits(torch.tensor([0]))
    estimate = sampler.policy_gradient(anchors, sampler.logits(anchors), MODEL).sum(0, keepdim=True)
    exact = -(logits.softmax(1) * (2 * SCORES.sigmoid() - 1)).sum()
    assert_close(
        estimate,
        *torch.autograd.grad(exact, logits),
        atol=3e-3,
        rtol=0,
    )


@pytest.mark.parametrize("rows", [1, 50])
def test_nmrns_distances_are_the_same_for_a_small_batch(rows):
    sampler = sampler_of("nmrn")
    anchors, targets = torch.randint(4, (rows,)), 4 + torch.randperm(6)[:2].repeat(rows, 1)
    points = sampler.mlp(sampler.rows)
    dense = (points[anchors, None] - points[targets]).norm(dim=-1)
    found = [
        (each, torch.autograd.grad(each.sum(), sampler.rows))
        for each in (sampler.distances(anchors, targets), dense)
    ]
    assert_close(*found, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize(("name", "settings"), [("irgan", {"generator_lr": 0.02}), ("nmrn", {})])
def test_a_generator_learns_to_find_hard_negatives(name, settings):
    sampler = sampler_of(name, **settings)

    def hardness():
        draws = [
            sampler.sample(batch, MODEL).targets
            for _ in range(30)
            for batch in sampler.batches(0, 12)
        ]
        return SCORES[torch.cat(draws) - 4].mean()

    before, parameters = hardness(), sampler.co_trained_parameters()
    assert bool(parameters) == (name == "nmrn")
    for epoch in range(60):
        for batch in sampler.batches(epoch, 12) if parameters else []:
            sampler.zero_grad()
            sampler.objective(batch, MODEL).backward()
            torch.optim.SGD(parameters, 1.0).step()
        sampler.end_epoch(MODEL)
    assert hardness() > before + 0.5


def test_sensei_widens_the_positives_and_then_orders_them():
    sampler = sampler_of("sensei", nearest=2, first_phase=1)
    assert sampler.near[0].tolist() == [6, 7], (
        "user 1 shares item 4, and 6 has the most other paths"
    )
    assert_law(sampler.sample(first_pair(1000), MODEL).targets, [0, 0, 1, 1, 1, 1])
    (batch,) = sampler.batches(1, 100)
    own = batch.anchors == 0
    lower = dict(
        zip(
            batch.positives[own].tolist(),
            sampler.sample(batch, MODEL).targets[own, 0].tolist(),
            strict=True,
        )
    )
    assert set(lower) == {4, 5, 6} and lower[6] == 7 and set(lower.values()) <= {6, 7}


@pytest.mark.parametrize(("margin", "expected"), [(0.5, [0, 0.25]), (None, [-0.9, -0.25])])
def test_senseis_first_loss_saturates_unless_it_is_the_sources(margin, expected):
    scorer = View(torch.tensor([[1.0], [0.9], [0.0], [0.65]]))
    negatives = Negatives(torch.tensor([[2], [3]]), torch.ones(2, 1, dtype=torch.bool))
    batch = Batch.of(torch.tensor([[0, 1], [0, 1]]))
    rows = sampler_of("sensei", first_margin=margin).loss(batch, negatives, scorer)
    assert rows.tolist() == pytest.approx(expected)


def test_early_stopping_waits_for_senseis_first_phase(tmp_path):
    trial = Trial("sensei", {"first_phase": 6}, small_split(), torch.device("cpu"))
    trainer = trial.trainer(lr=1e-12, epochs=50, patience=2)
    trainer.fit(tmp_path / "checkpoint", lambda state: None)
    assert len(trainer.state.progress.history) == 8
    assert trainer.optimiser.param_groups[0]["lr"] == 1e-12 * 0.05


STAR = torch.tensor([(0, 1), (0, 2), (0, 3), (3, 4), (4, 5)])  # node 6 is isolated


def graph_sampler(name, features=None, **settings):
    settings = {f"sampler.{key}": value for key, value in settings.items()}
    return make_sampler(name, STAR, 7, dim=1, features=features, settings=settings)


def test_uniform_pairs_is_uniform_over_the_non_edges():
    drawn = graph_sampler("uniform-pairs").draw(torch.zeros(DRAWS, dtype=torch.long))
    allowed = 1 - torch.eye(7)
    allowed[STAR[:, 0], STAR[:, 1]] = allowed[STAR[:, 1], STAR[:, 0]] = 0
    assert_law(drawn.anchors * 7 + drawn.targets, allowed.flatten(), first=0)


@pytest.mark.parametrize(("few", "cells"), [(49, 7), (0, 2**14)])
def test_feature_similarity_follows_the_cosine_by_either_way(few, cells, monkeypatch):
    monkeypatch.setattr("negbench.kernels.sampling.weighted_draws._CELLS_AT_ONCE", cells)
    monkeypatch.setattr("negbench.kernels.sampling.similar_draws._FEW_PAIRS", few)
    monkeypatch.setattr("negbench.kernels.sampling.similar_draws._PAIRS_FOR_A_TRY", 0)
    features = torch.tensor([[1.0, 0], [1, 0], [3, 4], [8, 6], [-1, 0], [0, 1], [0, 0]])
    anchors = torch.tensor([6, 1]).repeat(DRAWS)
    targets = graph_sampler("feature-similarity", features).draw(anchors).targets
    assert_law(targets[1::2], [0, 0, 0.6, 0.8, 0, 0, 0], first=0)
    assert_law(targets[::2], [1] * 6, first=0)  # no feature in common with anyone


def test_draws_that_rejection_cannot_settle_compare_every_pair(device, monkeypatch):
    monkeypatch.setattr("negbench.kernels.sampling.similar_draws._FEW_PAIRS", 0)
    monkeypatch.setattr("negbench.kernels.sampling.similar_draws._PAIRS_FOR_A_TRY", 1 / DRAWS)
    features = torch.tensor(
        [[1.0, 0, 0], [1, 0, 0], [1, 9, 0], [2, 9, 0], [0, 0, 1]], device=device
    )
    graph = Graph(torch.tensor([[0, 1]], device=device), 5, features=features)
    anchors, generator = torch.tensor([0, 4], device=device), torch.Generator(device).manual_seed(0)
    targets, valid = draw_similar(graph, anchors, DRAWS, FeatureCosine(features), generator)
    assert valid.all()
    assert_law(targets[0].cpu(), [0, 0, 82**-0.5, 2 * 85**-0.5, 0], first=0)
    assert_law(targets[1].cpu(), [1] * 4, first=0)  # no cosine of its own is positive


def test_random_walks_count_visits_globally_or_from_the_anchor():
    adjacency = torch.zeros(7, 7).index_put(
        (STAR.flatten(), STAR.flip(1).flatten()), torch.tensor(1.0)
    )
    step = adjacency / adjacency.sum(1, keepdim=True).clamp(min=1)
    visits = sum(torch.matrix_power(step, length) for length in (1, 2, 3)).sum(0)
    anchors = torch.tensor([6, 1]).repeat(DRAWS)
    drawn = graph_sampler("random-walk", walks=100, length=3).draw(anchors).targets[::2, 0]
    assert_close(drawn.bincount(minlength=7) / DRAWS, visits / visits.sum(), atol=0.02, rtol=0)
    local = graph_sampler("random-walk", scope="local", walks=100, length=2).draw(anchors).targets
    assert set(local[1::2, 0].tolist()) == {2, 3}
    assert set(local[::2, 0].tolist()) == set(range(6))


@pytest.mark.parametrize(
    ("refresh", "changes"), [("never", []), (3, [3, 6]), (1, [1, 2, 3, 4, 5, 6])]
)
def test_a_pool_is_kept_until_it_is_refreshed(refresh, changes):
    sampler, epochs = graph_sampler("uniform", refresh=refresh, k=4), []
    for epoch in range(7):
        (batch,) = sampler.batches(epoch, 5)
        epochs.append(sampler.sample(batch, MODEL).targets[batch.rows.argsort()])
    assert [e for e in range(1, 7) if not torch.equal(epochs[e], epochs[e - 1])] == changes


class MadeUp(View):
    """Positives have probability 0.5, and the other pairs whatever `chances` gives their target."""

    def __init__(self, chances):
        self.logits = torch.tensor([0.5, *chances]).logit()

    def score(self, anchors, targets):
        return self.logits[(targets - 3).clamp(min=0)]


def rans_after_an_epoch(chances, loss, eta):
    """Targets 4 to 7 fill the pool, and 8 to 15 are the two rounds of fresh draws."""
    pairs = torch.tensor([(0, 2), (0, 3), (1, 2), (1, 3)])
    settings = {"sampler.eta": eta, "sampler.oversample": 2, "sampler.base": "uniform"}
    sampler = make_sampler("rans", pairs, 16, n_users=2, dim=1, loss=loss, settings=settings)
    rounds, model = iter([4, 8, 12]), MadeUp(chances)
    rows = map(torch.tensor, [[0, 1, 2, 3], [0, 2, 3], [0, 2, 3]])
    sampler.base.draw = lambda anchors: Negatives(
        next(rounds) + next(rows)[:, None], torch.ones(len(anchors), 1, dtype=torch.bool)
    )
    sampler.batches(0, 4)
    sampler.sample(Batch.of(pairs), model)
    sampler.end_epoch(model)
    sampler.batches(1, 4)
    kept = sampler.sample(Batch.of(pairs), model).pairs(Batch.of(pairs))
    return torch.cat(kept, 1).tolist(), sampler.diagnostics()


FRESH = [0.9, 0.99, 0.2, 0.3, 0.8, 0.99, 0.1, 0.7]


def test_rans_replaces_exactly_the_easy_negatives_with_the_hardest_draws():
    pool, counts = rans_after_an_epoch([0.049, 0.051, 0.01, 0.001, *FRESH], "bce", eta=0.7)
    assert pool[1] == [0, 5], "0.051 is not below 0.1 * 0.5"
    assert sorted(pool[:1] + pool[2:]) == [[0, 8], [0, 12], [1, 15]]
    assert counts == {"pool_replacements": 1, "negatives_replaced": 3}


def test_rans_waits_until_more_than_eta_is_easy():
    pool, counts = rans_after_an_epoch([0.049, 0.051, 0.01, 0.001, *FRESH], "bce", eta=0.75)
    assert pool == [[0, 4], [0, 5], [1, 6], [1, 7]]
    assert counts == {"pool_replacements": 0, "negatives_replaced": 0}


def test_with_a_ranking_loss_rans_keeps_each_anchor():
    pool, _ = rans_after_an_epoch([0.099, 0.101, 0.01, 0.001, *FRESH], "bpr", eta=0.7)
    assert pool == [[0, 8], [0, 5], [1, 10], [1, 15]]


def test_rans_keeps_the_anchors_of_a_plain_graph_too():
    settings = {"sampler.eta": 0, "sampler.delta": 1}
    sampler = make_sampler("rans", STAR, 7, dim=1, loss="bpr", settings=settings)
    for epoch in range(3):
        (batch,) = sampler.batches(epoch, 5)
        assert torch.equal(sampler.sample(batch, MODEL).pairs(batch)[0][:, 0], batch.anchors)
        sampler.end_epoch(MODEL)
    assert sampler.diagnostics()["pool_replacements"] == 3
    assert "static baseline" in sampler.remarks(best_epoch=1)[0] and not sampler.remarks(
        best_epoch=2
    )


@pytest.mark.parametrize("base", ["nmrn", "mixgcf", "in-batch", "debiased", "rans"])
def test_rans_refuses_a_base_that_its_pool_would_break(base):
    with pytest.raises(InputError, match="base"):
        sampler_of("rans", base=base).sample(Batch.of(PAIRS), MODEL)


@pytest.mark.parametrize("name", ["uniform", "uniform-pairs", "unbiased", "in-batch", "full"])
def test_l2_is_as_strong_for_every_number_and_shape_of_negatives(name):
    batch, model = Batch.of(PAIRS), View(torch.ones(12, 1), 4)
    rows_per_positive = 4 if name == "uniform-pairs" else 3
    assert (
        sampler_of(name).sample(batch, model).squared_norm(batch, model) == 12 * rows_per_positive
    )

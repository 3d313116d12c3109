"""`unbiased` and `debiased` against the paper's formulas."""

import itertools
import math

import pytest
import torch
from torch.testing import assert_close

from negbench.kernels.list_mle import list_mle
from negbench.losses.debiased import Lists, Prior, exact_weights, printed_weights
from negbench.models.batch import Batch
from negbench.testing import Trial, small_split


def step_of(sampler, **settings):
    """A sampler, and the arguments of its loss for one batch."""
    trainer = Trial(sampler, settings, small_split(), torch.device("cpu")).trainer(
        **{"model.init_std": 1.0}
    )
    batch, view = Batch.of(trainer.task.graph.edges, torch.arange(64)), trainer.model.encode()
    return trainer, (batch, trainer.sampler.sample(batch, view), view)


def gradient(loss, of):
    return torch.autograd.grad(loss.sum(), of, retain_graph=True)[0]


@pytest.mark.parametrize("tau", [8, 1])
def test_unbiased_has_the_gradient_of_proposition_4_1(tau):
    trainer, (batch, negatives, view) = step_of("unbiased", tau=tau)
    g_i, g_j = negatives.scores(batch, view)
    terms = torch.column_stack([g_i.exp(), tau / 8 * g_j.exp()]).detach()
    p = terms / terms.sum(1, keepdim=True)
    reweighted = -(1 - p[:, 0]) * g_i + (p[:, 1:] * g_j).sum(1)
    ours = trainer.sampler.loss(batch, negatives, view)
    assert_close(gradient(ours, trainer.model.rows), gradient(reweighted, trainer.model.rows))


@pytest.mark.parametrize("form", ["normalised", "exact"])
def test_with_nothing_unobserved_debiased_is_unbiased(form):
    plain, plain_step = step_of("unbiased")
    ours, step = step_of("debiased", form=form, prior_ratio=1, propensity="constant")
    assert_close(
        gradient(ours.sampler.loss(*step), ours.model.rows),
        gradient(plain.sampler.loss(*plain_step), plain.model.rows),
    )


@pytest.mark.parametrize("adaptive", [True, False])
@pytest.mark.parametrize("form", ["normalised", "printed", "exact"])
def test_each_form_matches_its_formula_written_with_scalars(form, adaptive):
    trainer, _ = step_of("debiased", form=form, k=2, tau=3, prior=0.4, adaptive=adaptive)
    pi, c = 0.4, trainer.task.graph.density / 0.4
    b1, b2 = pi * c * (1 - c) / (1 - pi), (1 - pi * c) * c / (1 - pi)
    g_i, *g_j = [0.7, -0.2, 1.1]
    phi_i, *phi_j = [0.3, 0.1, 0.6]

    def formula(negatives):
        tau = 1.5 * len(negatives)
        total = math.exp(g_i) + sum(1.5 * math.exp(g) for g, _ in negatives)
        p_i = math.exp(g_i) / total
        listed = [(g, 1.5 * math.exp(g) / total, phi) for g, phi in negatives]
        pull = c * (1 - p_i) / phi_i + tau * pi * c * (1 / phi_i - 1) * p_i / (1 - pi)
        return {
            "normalised": (c / phi_i)
            * math.log(1 + sum(1.5 * b2 / phi * math.exp(g - g_i) for g, _, phi in listed)),
            "printed": -(c / phi_i + tau * b1 * p_i / phi_i) * g_i
            + sum(b2 * p / phi * g for g, p, phi in listed),
            "exact": -pull * g_i + sum((1 - pi * c) * p / (1 - pi) * g for g, p, _ in listed),
        }[form]

    negatives = list(zip(g_j, phi_j, strict=True))
    alone = sum(formula([(g, phi)]) / phi for g, phi in negatives) / sum(1 / phi for phi in phi_j)
    lists = (Lists(torch.tensor([i]), torch.tensor([j])) for i, j in ((g_i, g_j), (phi_i, phi_j)))
    found = trainer.sampler.context.loss.risk(*lists, torch.ones(1, 2, dtype=torch.bool))
    assert found.item() == pytest.approx(formula(negatives) if adaptive else alone, rel=1e-5)


@pytest.mark.parametrize("varying", [False, True])
def test_eq_28_is_the_true_risk_and_eq_30_only_for_a_constant_propensity(varying):
    torch.manual_seed(0)
    g, p, noise = torch.rand(3, 50, dtype=torch.float64)
    liked = (torch.arange(50) < 15).double()
    phi = 0.1 + 0.8 * noise if varying else torch.full_like(g, 0.4)
    observed = liked * phi
    prior = Prior(pi=liked.mean().item(), c=(observed.sum() / liked.sum()).item())

    def expectation(values, weights):
        return (values @ weights / weights.sum()).item()

    def risk(weights, correction=0):
        # Each item stands once as the positive and once as the only negative, so tau is 1.
        positive, negative = weights(Lists(p, p[:, None]), Lists(phi, phi[:, None]), prior, 1)
        return expectation(-(positive + correction) * g, observed) + expectation(
            negative[:, 0] * g, 1 - observed
        )

    true_risk = expectation(-g, liked) + expectation(p * g, 1 - liked)  # Eq. 25
    assert risk(exact_weights, prior.c * p / phi) == pytest.approx(true_risk)  # without 1 - p_i
    assert (risk(printed_weights) == pytest.approx(true_risk, rel=0.01)) == (not varying)


def test_the_prior_stays_between_the_density_and_0_9():
    assert Prior.of(0.02, 0.08) == Prior(0.08, 0.25)
    assert Prior.of(0.02, 0.01) == Prior(0.02, 1.0)
    assert Prior.of(0.45, 1.8) == Prior(0.9, 0.5)


def test_the_propensity_starts_at_c_and_is_eq_9s_mlp():
    trainer, (batch, negatives, view) = step_of("debiased", prior_ratio=4)
    net, anchors, targets = trainer.sampler.context.loss.network, batch.anchors, negatives.targets
    g = view.score(anchors, targets)
    assert_close(net(view, anchors, targets, g), torch.full_like(g, 0.25))

    torch.nn.init.normal_(net.output)
    nodes = torch.cat([net.log_degrees, view.embeddings], 1)
    inputs = torch.cat([nodes[anchors][:, None].expand(-1, 8, -1), nodes[targets], g[..., None]], 2)
    first = torch.cat([net.of_anchor.weight, net.of_target.weight, net.of_score[:, None]], 1)
    logits = (inputs @ first.T + net.of_anchor.bias).relu() @ net.output + net.bias
    assert_close(net(view, anchors, targets, g), 0.01 + 0.99 * logits.sigmoid())


def test_list_mle_is_a_distribution_over_orders_that_favours_the_right_one():
    phi = torch.tensor([[0.9, 0.1, 0.5, 0.3]])
    orders = torch.tensor(list(itertools.permutations(range(4)))).float()
    chances = (-list_mle(phi.expand(24, -1), orders, orders >= 0)).exp()
    assert chances.sum().item() == pytest.approx(1)
    assert orders[chances.argmax()].tolist() == [3, 0, 2, 1]


@pytest.mark.parametrize(
    ("settings", "learns"),
    [
        ({"co_train": True}, True),  # ablation C
        ({"co_train": False}, False),
        ({"co_train": True, "form": "exact"}, False),
        ({"co_train": False, "order_weight": 1}, True),
    ],
)
def test_where_the_propensity_gets_its_gradient(settings, learns):
    trainer, step = step_of("debiased", **{"moment_weight": 0, "order_weight": 0} | settings)
    network = trainer.sampler.context.loss.network
    assert gradient(trainer.sampler.loss(*step), network.output).any() == learns


def test_without_regularisers_a_rising_propensity_does_not_shrink_the_positives_weights():
    trainer, (batch, negatives, view) = step_of("debiased", moment_weight=0, order_weight=0)
    loss = trainer.sampler.context.loss
    torch.nn.init.constant_(loss.network.bias, 30)  # so that every phi is 1
    g_i, g_j = negatives.scores(batch, view)
    unweighted = (loss.prior.beta2 * (g_j - g_i[:, None]).exp().sum(1)).log1p()
    assert_close(loss(batch, negatives, view), unweighted)


def test_the_regularisers_do_not_move_the_model():
    gradients = []
    for weight in (1, 5):
        trainer, step = step_of("debiased", moment_weight=weight, order_weight=weight)
        torch.nn.init.ones_(trainer.sampler.context.loss.network.output)
        gradients.append(gradient(trainer.sampler.loss(*step), trainer.model.rows))
    assert_close(*gradients)

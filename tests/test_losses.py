import math

import pytest
import torch
from torch.nn import functional
from torch.testing import assert_close

from negbench.core.registry import LOSSES
from negbench.models.view import View
from negbench.samplers.negatives import Batch, Negatives


def loss_of(name, **settings):
    kind = LOSSES.load(name)
    return kind(kind.Config(**settings))


@pytest.fixture
def scores():
    torch.manual_seed(0)
    return torch.randn(6), torch.randn(6, 4), torch.ones(6, 4, dtype=torch.bool)


def test_each_loss_agrees_with_pytorchs_own(scores):
    positive, negative, _ = scores
    beside, ones = positive[:, None].expand(-1, 4), torch.ones(6, 4)
    bce = functional.binary_cross_entropy_with_logits
    assert_close(loss_of("bpr")(*scores), -functional.logsigmoid(beside - negative).mean(1))
    assert_close(loss_of("bce")(*scores).mean(), bce(beside, ones) + bce(negative, 0 * ones))
    assert_close(
        loss_of("hinge", margin=0.3)(*scores).mean(),
        functional.margin_ranking_loss(beside, negative, ones, margin=0.3),
    )
    assert_close(
        loss_of("softmax", temperature=0.5)(*scores).mean(),
        functional.cross_entropy(torch.column_stack(scores[:2]) / 0.5, torch.zeros(6).long()),
    )


@pytest.mark.parametrize("name", LOSSES.entries)
def test_a_masked_negative_counts_for_nothing(name, scores):
    positive, negative, valid = scores
    valid[:, 3] = False
    negative.requires_grad_()
    loss = loss_of(name)(positive, negative, valid)
    assert_close(loss, loss_of(name)(positive, negative[:, :3], valid[:, :3]))
    loss.sum().backward()
    assert not negative.grad[:, 3].any()


def test_the_cosine_softmax_ignores_lengths():
    batch = Batch.of(torch.tensor([[0, 2], [1, 3]]), torch.arange(2))
    negatives = Negatives(torch.tensor([[3, 4], [2, 4]]), torch.ones(2, 2, dtype=torch.bool))
    loss = loss_of("softmax", cosine=True)

    def value(embeddings):
        return loss(*negatives.scores(batch, View(embeddings).by_cosine()), negatives.valid)

    embeddings = torch.randn(5, 3)
    assert_close(value(embeddings), value(embeddings * (torch.rand(5, 1) + 0.1)))
    assert_close(value(torch.ones(5, 3)), torch.full((2,), math.log(3)))

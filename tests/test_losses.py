import math

import pytest
import torch
from torch.nn import functional
from torch.testing import assert_close

from negbench.core.registry import LOSSES
from negbench.kernels.sampling.weighted_draws import allowed_targets
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.testing import Trial, small_split


class Given(View):
    """Scores that are looked up: row b's list is scores[b]."""

    def score(self, anchors, targets):
        return self.embeddings[anchors[:, None], targets]


def build(name, **settings):
    kind = LOSSES.load(name)
    return kind(kind.Config(**settings), None, 0)


def loss_of(name, **settings):
    def on_scores(positive, negative, valid):
        batch = Batch.of(torch.tensor([[row, 0] for row in range(len(valid))]))
        negatives = Negatives(torch.arange(1, valid.shape[1] + 1).expand_as(valid), valid)
        scorer = Given(torch.column_stack([positive, negative]))
        return build(name, **settings)(batch, negatives, scorer)

    return on_scores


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


@pytest.mark.parametrize("name", ["bpr", "bce", "hinge", "softmax"])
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
    loss = build("softmax", cosine=True)

    def value(embeddings):
        return loss(batch, negatives, View(embeddings).by_cosine())

    embeddings = torch.randn(5, 3)
    assert_close(value(embeddings), value(embeddings * (torch.rand(5, 1) + 0.1)))
    assert_close(value(torch.ones(5, 3)), torch.full((2,), math.log(3)))


def test_a_view_keeps_its_decoder_on_cosines():
    class Negated(View):
        def score(self, anchors, targets):
            return -super().score(anchors, targets)

    scorer = Negated(torch.tensor([[3.0, 4.0], [0.0, 2.0]])).by_cosine()
    assert scorer.score_each(torch.tensor([0]), torch.tensor([1])).item() == pytest.approx(-0.8)


@pytest.mark.parametrize("sampler", ["uniform", "popularity", "in-batch"])
def test_log_probabilities_turn_the_draws_into_the_full_sum(sampler):
    trial = Trial(sampler, {"k": 4096}, small_split(), torch.device("cpu"), "mf", "logq")
    settings = {"loss.form": "corrected", "loss.cosine": False, "model.init_std": 0.3}
    trainer = trial.trainer(**settings)
    graph, scorer = trainer.task.graph, trainer.model.encode()
    batch = Batch.of(graph.edges)
    negatives = trainer.sampler.sample(batch, scorer)
    _, log_q = negatives.log_probabilities(batch)
    ratios = (negatives.scores(batch, scorer)[1] - log_q).exp() * negatives.valid
    estimate = ratios.sum(1) / negatives.counts()
    reachable = allowed_targets(graph, batch.anchors) & (graph.degrees[graph.first_target :] > 0)
    exact = (scorer.score_all(batch.anchors).exp() * reachable).sum(1)
    assert (estimate / exact).mean().item() == pytest.approx(1, abs=0.03)


def test_any_sampler_trains_with_any_loss_or_is_skipped_for_what_it_lacks(train):
    records = train("--model mf --sampler popularity,dns --loss debiased,logq --json").lines
    assert [r["status"] for r in records] == ["done", "done", "done", "skipped"]
    assert "log-probabilities" in records[3]["reason"]
    assert records[0]["diagnostics"]["class_prior"] > 0


@pytest.mark.parametrize(("recipe", "loss"), [("debiased", "debiased"), ("unbiased", "softmax")])
def test_a_recipe_is_its_sampler_with_its_loss(recipe, loss, train):
    same = "--model mf --lr 0.01 --set l2=0.001 --json"
    named = train(f"{same} --sampler {recipe} --set sampler.tau=2").one
    parted = train(f"{same} --sampler uniform --loss {loss} --set sampler.k=8 --set loss.tau=2").one
    assert (named["sampler"], named["loss"]) == (recipe, loss)
    assert [e["loss"] for e in named["history"]] == [e["loss"] for e in parted["history"]]


def test_a_model_trained_on_cosines_is_ranked_by_them(train, cli):
    def recall(options):
        record = train(f"--model mf --sampler in-batch --lr 0.1 --json {options}").one
        assert cli("evaluate --json --device cpu", record["id"]).one["metrics"] == record["metrics"]
        best = record["history"][record["best_epoch"] - 1]["valid"]
        assert best.items() <= record["metrics"]["valid"].items()
        return record["metrics"]["test"]

    assert recall("") == recall("--set rank_by=cosine") != recall("--set rank_by=score")


def test_nmrn_trains_every_head_of_a_model():
    trial = Trial("nmrn", {}, small_split("link"), torch.device("cpu"), "neo-gnn")
    trainer = trial.trainer()
    batch, scorer = Batch.of(trainer.task.graph.edges[:32]), trainer.model.eval().encode()
    negatives, bce = trainer.sampler.sample(batch, scorer), build("bce")
    by_head = [bce(batch, negatives, head) for head in scorer.heads()]
    assert len(by_head) == 3
    assert_close(trainer.sampler.loss(batch, negatives, scorer), sum(by_head))

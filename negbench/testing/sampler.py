"""The contract of a sampler."""

from dataclasses import replace
from typing import ClassVar

import pytest
import torch
from torch import Tensor

from negbench.core.component import Capability
from negbench.core.registry import SAMPLERS
from negbench.errors import InputError
from negbench.studies.parts import Part
from negbench.testing.part import PartContract
from negbench.testing.trial import Trial, training_pairs, with_training_pairs


def _same(draws: list[tuple[Tensor, Tensor]], others: list[tuple[Tensor, Tensor]]) -> bool:
    return all(all(map(torch.equal, a, b)) for a, b in zip(draws, others, strict=True))


class SamplerContract(PartContract):
    role = "sampler"
    sampler: ClassVar[str]  # as for --sampler

    @pytest.fixture
    def drawing(self, trial: Trial) -> Trial:
        if Capability.NO_NEGATIVES in SAMPLERS.load(trial.sampler).offers:
            pytest.skip("it draws nothing")
        return trial

    def test_only_negatives_are_drawn(self, drawing: Trial) -> None:
        drawing.assert_only_negatives_are_drawn()

    def test_an_anchor_with_every_target_gets_no_negative(self, drawing: Trial) -> None:
        split = drawing.split
        everything = [(0, target) for target in range(split.n_users or 1, len(split.ids))]
        crowded = with_training_pairs(split, [*training_pairs(split), *everything])
        replace(drawing, split=crowded).assert_only_negatives_are_drawn()

    def test_nodes_without_a_training_pair_do_no_harm(self, drawing: Trial) -> None:
        kept = [(u, v) for u, v in training_pairs(drawing.split) if u % 3 and v % 3]
        sparse = with_training_pairs(drawing.split, kept)
        replace(drawing, split=sparse).assert_only_negatives_are_drawn()

    def test_a_complete_graph_ends_with_a_message(self, drawing: Trial) -> None:
        if drawing.split.task == "node":
            pytest.skip("there, neighbours are negatives too")
        first, n_nodes = drawing.split.n_users, len(drawing.split.ids)
        pairs = [(u, v) for u in range(first or n_nodes) for v in range(first or u + 1, n_nodes)]
        complete = replace(drawing, split=with_training_pairs(drawing.split, pairs))
        with pytest.raises(InputError, match="no negative"):
            complete.trainer(batch_size=4096).run_epoch()

    @torch.no_grad()
    def test_its_log_probabilities_are_those_of_its_draws(self, trial: Trial) -> None:
        trainer = trial.trainer()
        sampler, graph, scorer = trainer.sampler, trainer.task.graph, trainer.model.encode()
        offers = Part.named(SAMPLERS, trial.sampler).offers(sampler.config)
        if Capability.LOG_PROBABILITIES not in offers:
            pytest.skip("it offers none")
        targets = torch.arange(graph.first_target, graph.n_nodes, device=graph.device)
        drawn, expected = torch.zeros(2, len(targets), device=graph.device)
        for _ in range(60):
            for batch in sampler.batches(0, 256):
                negatives = sampler.sample(batch, scorer)
                assert negatives.law, "its negatives have no law"
                every = targets.repeat(len(batch), 1)
                allowed = ~graph.forbidden.contains(batch.anchors[:, None], every)
                chances = negatives.law(batch.anchors, every).exp().where(allowed, 0)
                expected += (negatives.counts()[:, None] * chances).sum(0)
                ends = negatives.pairs(batch)[1][negatives.valid]
                drawn += ends.bincount(minlength=graph.n_nodes)[graph.first_target :]
        assert (drawn - expected).abs().sum() < 0.15 * drawn.sum(), "its draws follow another law"

    def test_the_seed_decides_the_draws(self, drawing: Trial) -> None:
        draws = drawing.draws(seed=7)
        assert _same(draws, drawing.draws(seed=7))
        assert not _same(draws, drawing.draws(seed=8))

    def test_held_out_pairs_do_not_steer_the_draws(self, trial: Trial) -> None:
        arrays = trial.split.arrays
        fewer = arrays | {part: arrays[part][::2] for part in ("valid", "test")}
        assert _same(
            trial.draws(), replace(trial, split=replace(trial.split, arrays=fewer)).draws()
        )

"""The contract of a loss."""

from dataclasses import replace
from typing import ClassVar

import pytest
from torch.testing import assert_close

from negbench.models.batch import Batch
from negbench.testing.part import PartContract


class LossContract(PartContract):
    role = "loss"
    loss: ClassVar[str]  # as for --loss

    @pytest.mark.parametrize("sampler", ["uniform-pairs", "popularity", "in-batch", "mixgcf"])
    def test_it_takes_negatives_of_any_shape(self, sampler: str) -> None:
        replace(self.trial_on("recommend"), sampler=sampler).trainer().run_epoch()

    def test_a_masked_negative_counts_for_nothing(self) -> None:
        outcomes = []
        for placeholder in (-1, -2):
            trainer = self.trial_on("recommend").trainer()
            graph, sampler = trainer.task.graph, trainer.sampler
            batch = Batch.of(graph.edges[:64])
            drawn = sampler.uniform(batch.anchors, 4)
            valid = sampler.random(64, 4) < 0.5  # some rows are left with none
            targets = drawn.targets.where(valid, graph.n_nodes + placeholder)
            scorer = sampler.as_trained(trainer.model.encode(batch))
            rows = sampler.loss(batch, replace(drawn, targets=targets, valid=valid), scorer)
            assert rows.shape == (64,), "a loss gives one value for each row"
            (rows * valid.any(1)).sum().backward()
            gradients = [p.grad for p in trainer.state.modules.parameters() if p.grad is not None]
            outcomes.append([rows[valid.any(1)], *gradients])
            assert all(each.isfinite().all() for each in (rows, *gradients))
        assert_close(*outcomes)

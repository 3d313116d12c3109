"""The contract of a trained model."""

from typing import ClassVar

import torch
from torch.testing import assert_close

from negbench.core.component import Capability
from negbench.testing.part import PartContract
from negbench.testing.trial import Trial


class ModelContract(PartContract):
    role = "model"
    model: ClassVar[str]  # as for --model

    @torch.no_grad()
    def test_it_offers_what_it_says(self, trial: Trial) -> None:
        model = trial.trainer().model.eval()
        model.needed = offered = set(model.provisions(model.config))
        scorer, (anchors, targets) = model.encode(), model.graph.edges[:8].T.contiguous()
        scores = scorer.score(anchors, targets.repeat(8, 1))
        assert scores.shape == (8, 8)
        if Capability.EMBEDDINGS in offered:
            assert scorer.embeddings.shape == (model.graph.n_nodes, model.config.dim)
        if Capability.LAYERS in offered:
            assert_close(torch.stack(scorer.layers).mean(0), scorer.embeddings)
        if Capability.DOT_PRODUCTS in offered:
            assert_close(scorer.embeddings[anchors] @ scorer.embeddings[targets].T, scores)
        if model.graph.bipartite:  # recommendation ranks the catalogue by them
            catalogue = torch.cat(list(scorer.score_blocks(anchors, 32)), 1)
            assert_close(catalogue[:, targets - model.graph.first_target], scores)

    def test_its_stored_weights_give_its_scores(self, trial: Trial) -> None:
        trained, fresh = trial.trainer(seed=1), trial.trainer(seed=2)
        trained.run_epoch()
        fresh.model.load_state_dict(trained.model.state_dict())
        pairs = trained.task.graph.edges[:32].T.contiguous()
        with torch.no_grad():
            assert_close(*(t.model.eval().encode().score_each(*pairs) for t in (trained, fresh)))

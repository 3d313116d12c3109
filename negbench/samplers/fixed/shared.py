"""One set of targets for the whole batch, so that its scores are one matrix product."""

from typing import Annotated

import torch
from pydantic import Field
from torch import Tensor

from negbench.core.component import Capability
from negbench.core.settings import Count, Settings
from negbench.kernels.sampling.non_neighbours import NonNeighbours
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.samplers.base import Sampler
from negbench.samplers.negatives import SharedOutside


class Shared(Sampler):
    class Config(Settings):
        k: Count = 1024
        mask: bool = True  # false leaves known positives in, as the code of BSL and CCL does
        exponent: Annotated[float, Field(ge=0, le=4)] = 0.0  # chances follow degree ** exponent
        hardest: Count | None = None  # each row keeps only so many, the highest-scoring

    config: Config
    citation = "Lerer et al. 2019"
    needs = (Capability.DOT_PRODUCTS,)

    @classmethod
    def provisions(cls, config: Config) -> tuple[str, ...]:
        return () if config.hardest else (Capability.LOG_PROBABILITIES,)

    def setup(self) -> None:
        graph, exponent = self.graph, self.config.exponent
        weights = graph.degrees[graph.first_target :].double() ** exponent if exponent else None
        self.chances = NonNeighbours(graph, weights)

    @property
    def leaves_positives_in(self) -> bool:
        return not self.config.mask

    def sample(self, batch: Batch, scorer: View) -> Negatives:
        graph, ends, k = self.graph, self.chances.ends, self.config.k
        points = torch.randint(2**62, (k,), generator=self.generator, device=graph.device)
        targets = graph.first_target + torch.searchsorted(ends, points % ends[-1], right=True)
        forbidden = graph.forbidden if self.config.mask else None
        law = self.chances.log_probability if self.config.mask else self.unmasked_law
        pool = SharedOutside(forbidden, batch.anchors, targets, law)
        if not self.config.hardest:
            return pool
        with torch.no_grad():
            scores = scorer.score_shared(batch.anchors, targets).where(pool.valid, -torch.inf)
        places = scores.topk(min(self.config.hardest, k), sorted=False).indices
        return Negatives(targets[places], pool.valid.gather(1, places))

    def unmasked_law(self, anchors: Tensor, targets: Tensor) -> Tensor:
        chances = self.chances.lengths[targets - self.graph.first_target] / self.chances.ends[-1]
        return chances.log().expand(len(anchors), -1)

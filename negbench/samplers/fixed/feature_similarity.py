"""The RANS paper's PNS: non-neighbours in proportion to max(cosine of the features, 0)."""

from torch import Tensor

from negbench.core.component import Capability
from negbench.kernels.sampling.similar_draws import draw_similar
from negbench.kernels.sparse.proximity import FeatureCosine
from negbench.losses.negatives import Negatives
from negbench.samplers.fixed.base import FixedSampler, Refresh


class FeatureSimilarity(FixedSampler):
    class Config(FixedSampler.Config):
        refresh: Refresh = "never"  # as in the paper

    config: Config
    citation = "Risk Aware Negative Sampling in Link Prediction"
    search = {"refresh": ("never", 1, 5, 10)}
    needs = (Capability.FEATURES,)
    draws_whole_epochs = True

    def setup(self) -> None:
        super().setup()
        assert self.graph.features is not None
        self.cosine = FeatureCosine(self.graph.features, self.graph.first_target)

    def draw(self, anchors: Tensor) -> Negatives:
        k = self.config.k
        return Negatives(*draw_similar(self.graph, anchors, k, self.cosine, self.generator))

"""The softmax with its logits lowered by log q, the chance of drawing each negative.

`original` (Yi et al. 2019) corrects the positive's logit too. `corrected` (Khrylchenko et al. 2025)
leaves the positive out of the denominator, and weighs each row by its chance of being misranked.
"""

from typing import Literal

from torch import Tensor
from torch.nn.functional import softplus

from negbench.core.component import Capability, Range
from negbench.losses.negatives import Negatives
from negbench.losses.softmax import Softmax
from negbench.models.batch import Batch
from negbench.models.view import View


class LogQ(Softmax):
    class Config(Softmax.Config):
        form: Literal["original", "corrected"] = "original"

    config: Config
    citation = "Yi et al. 2019"
    search = {"form": ("original", "corrected"), "temperature": Range(0.05, 1.0, log=True)}
    needs = (Capability.LOG_PROBABILITIES,)

    def forward(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        positive, log_z = negatives.softmax_terms(
            batch, scorer, 1 / self.temperature, corrected=True
        )
        log_z = self.weighted(log_z, negatives)
        if self.config.form == "original":
            log_q = negatives.known_law(batch.anchors, batch.positives[:, None])[:, 0]
            return softplus(log_z - positive + log_q)

        log_mean = log_z - negatives.counts().clamp(min=1).log()
        return (log_mean - positive).detach().sigmoid() * (log_z - positive)

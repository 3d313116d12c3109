"""Ground-Up for biased observations (Theorem 5.1, Algorithm 1).

Only a share c of the true positives is observed, each with its own propensity phi. Names follow
the paper: g is a score, p the softmax over a list of one positive (i) and k uniform negatives (j),
and pi the class prior. docs/methods.md says why there are three forms of the loss.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

import torch
from pydantic import Field, NonNegativeFloat
from torch import Tensor

from negbench.models.view import View
from negbench.samplers.base import Count
from negbench.samplers.negatives import Batch, Negatives
from negbench.samplers.propensity import PropensityNetwork, list_mle
from negbench.samplers.unbiased import Unbiased

Share = Annotated[float, Field(gt=0, lt=1)]


@dataclass(frozen=True)
class Prior:
    pi: float  # P(y = 1)
    c: float  # P(s = 1 | y = 1)

    @classmethod
    def of(cls, density: float, wanted: float) -> "Prior":
        """There are no fewer true positives than observed ones, and some negatives must remain."""
        pi = min(max(wanted, density), 0.9)
        return cls(pi, min(density / pi, 1.0))

    @property
    def beta1(self) -> float:
        return self.pi * self.c * (1 - self.c) / (1 - self.pi)

    @property
    def beta2(self) -> float:
        return (1 - self.pi * self.c) * self.c / (1 - self.pi)


def printed_weights(p: Tensor, phi: Tensor, prior: Prior, tau: float) -> tuple[Tensor, Tensor]:
    """Eq. 30: the weights of -g_i and of each g_j. In `p` and `phi`, column 0 is the positive."""
    positive = (prior.c + tau * prior.beta1 * p[:, 0]) / phi[:, 0]
    return positive, prior.beta2 * p[:, 1:] / phi[:, 1:]


def exact_weights(p: Tensor, phi: Tensor, prior: Prior, tau: float) -> tuple[Tensor, Tensor]:
    """Eq. 28, with the factor 1 - p_i that the paper loses between Eq. 20 and Eq. 21."""
    pi, c, p_i, phi_i = prior.pi, prior.c, p[:, 0], phi[:, 0]
    positive = c * (1 - p_i) / phi_i + tau * pi * c * (1 / phi_i - 1) * p_i / (1 - pi)
    return positive, (1 - pi * c) * p[:, 1:] / (1 - pi)


class Debiased(Unbiased):
    class Config(Unbiased.Config):
        form: Literal["normalised", "printed", "exact"] = "normalised"
        prior_ratio: Annotated[float, Field(ge=1)] = 4.0  # pi over the observed density
        prior: Share | None = None  # pi itself; 0.5 is ablation D
        adaptive: bool = True  # false is ablation A
        propensity: Literal["learned", "constant", "oracle"] = "learned"  # constant is ablation B
        co_train: bool = True  # false: phi learns from its regularisers alone, as in `exact`
        moment_weight: NonNegativeFloat = 10.0  # both weights at 0 are ablation C
        order_weight: NonNegativeFloat = 0.1
        hidden: Count = 32
        floor: Share = 0.01  # of phi, which bounds the weights 1 / phi

    config: Config
    search = {
        "prior_ratio": (1.5, 3.0, 5.0, 10.0, 20.0),
        "moment_weight": (1.0, 10.0, 100.0),
        "order_weight": (0.1, 1.0),
        "co_train": (True, False),
    }
    mean_propensity: Tensor

    @classmethod
    def requirements(cls, config: Config) -> tuple[str, ...]:
        needs = {"learned": ("embeddings",), "oracle": ("known propensities",), "constant": ()}
        return needs[config.propensity]

    def setup(self) -> None:
        config, density = self.config, self.graph.density
        self.prior = Prior.of(density, config.prior or config.prior_ratio * density)
        self.floor = min(config.floor, self.prior.c / 2)
        if config.propensity == "learned":
            self.network = PropensityNetwork(
                self.graph, self.context.width, config.hidden, self.prior.c, self.floor
            )
        self.register_buffer("mean_propensity", torch.tensor(self.prior.c))

    def loss(self, batch: Batch, negatives: Negatives, model: View) -> Tensor:
        config = self.config
        listed = torch.cat([batch.positives[:, None], negatives.targets], dim=1)
        g = model.score(batch.anchors, listed)
        phi = self._propensities(batch.anchors, listed, g, model)
        self.mean_propensity.lerp_(phi.detach()[:, 0].mean(), 0.1)

        co_trained = config.co_train and config.form != "exact"
        loss = self.risk(g, phi if co_trained else phi.detach())
        if config.propensity == "learned":
            loss = loss + config.moment_weight * (phi[:, 0] - self.prior.c).square()
            loss = loss + config.order_weight * list_mle(phi, order_by=g)
        return loss

    def risk(self, g: Tensor, phi: Tensor) -> Tensor:
        """Each row's loss, from lists (batch, 1 + k) that start with the positive."""
        prior, g_i, g_j = self.prior, g[:, :1], g[:, 1:]
        if not self.config.adaptive:
            shares = 1 / phi[:, 1:]
            g_j = ((shares * g_j).sum(1, keepdim=True) / shares.sum(1, keepdim=True)).expand_as(g_j)

        if self.config.form == "normalised":
            reweighted = g_j + self.log_weight + (prior.beta2 / phi[:, 1:]).log()
            return prior.c / phi[:, 0] * (torch.cat([g_i, reweighted], 1).logsumexp(1) - g[:, 0])

        p = torch.cat([g_i, g_j + self.log_weight], 1).detach().softmax(1)
        weights = printed_weights if self.config.form == "printed" else exact_weights
        positive, negative = weights(p, phi, prior, self.tau)
        return (negative * g_j).sum(1) - positive * g[:, 0]

    def _propensities(self, anchors: Tensor, listed: Tensor, g: Tensor, model: View) -> Tensor:
        if self.config.propensity == "learned":
            phi: Tensor = self.network(model.embeddings, anchors, listed, g)
            return phi
        if self.config.propensity == "oracle":
            assert self.graph.propensity is not None
            return self.graph.propensity(anchors[:, None], listed).clamp(min=self.floor)
        return torch.full_like(g, self.prior.c)

    def diagnostics(self) -> dict[str, float]:
        return {
            "class_prior": self.prior.pi,
            "observation_rate": self.prior.c,
            "mean_propensity": self.mean_propensity.item(),
        }

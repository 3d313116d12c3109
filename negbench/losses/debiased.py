"""Ground-Up for biased observations (Theorem 5.1, Algorithm 1).

Only a share c of the true positives is observed, each with its own propensity phi. Names follow
the paper: g is a score, p the softmax over a list of one positive (i) and k negatives (j), and pi
the class prior. docs/samplers.md says why there are three forms of the loss.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

import torch
from pydantic import Field, NonNegativeFloat, PositiveFloat
from torch import Tensor
from torch.nn.functional import normalize, pad, softplus

from negbench.core.component import Capability, Range
from negbench.core.settings import Count, Settings
from negbench.kernels.list_mle import list_mle
from negbench.kernels.logsumexp import masked_logsumexp
from negbench.losses.base import Loss
from negbench.losses.negatives import Negatives, first_and_rest
from negbench.losses.propensity import PropensityNetwork
from negbench.models.batch import Batch
from negbench.models.view import View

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


class Lists(NamedTuple):
    """One value for each row's positive (batch,), and one for each of its negatives (batch, k)."""

    i: Tensor
    j: Tensor

    def one_by_one(self) -> "Lists":
        """A row for each negative, alone with its positive."""
        return Lists(self.i.repeat_interleave(self.j.shape[1]), self.j.reshape(-1, 1))


def printed_weights(p: Lists, phi: Lists, prior: Prior, tau: float) -> Lists:
    """Eq. 30: the weights of -g_i and of each g_j."""
    return Lists((prior.c + tau * prior.beta1 * p.i) / phi.i, prior.beta2 * p.j / phi.j)


def exact_weights(p: Lists, phi: Lists, prior: Prior, tau: float) -> Lists:
    """Eq. 28, with the factor 1 - p_i that the paper loses between Eq. 20 and Eq. 21."""
    pi, c = prior.pi, prior.c
    positive = c * (1 - p.i) / phi.i + tau * pi * c * (1 / phi.i - 1) * p.i / (1 - pi)
    return Lists(positive, (1 - pi * c) * p.j / (1 - pi))


class Debiased(Loss):
    class Config(Settings):
        tau: PositiveFloat | None = None  # the negatives' total weight in Eq. 5; None: k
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
    citation = "Negative Sampling from the Ground Up"
    search = {
        "prior_ratio": Range(1.5, 20.0, log=True),
        "moment_weight": Range(1.0, 100.0, log=True),
        "order_weight": Range(0.03, 1.0, log=True),
        "co_train": (True, False),
    }
    mean_propensity: Tensor

    @classmethod
    def requirements(cls, config: Config) -> tuple[str, ...]:
        needs = {"learned": (Capability.EMBEDDINGS,), "oracle": (Capability.PROPENSITIES,)}
        return needs.get(config.propensity, ())

    def setup(self) -> None:
        config, density = self.config, self.graph.density
        self.prior = Prior.of(density, config.prior or config.prior_ratio * density)
        self.floor = min(config.floor, self.prior.c / 2)
        if config.propensity == "learned":
            self.network = PropensityNetwork(
                self.graph, self.width, config.hidden, self.prior.c, self.floor
            )
        self.register_buffer("mean_propensity", torch.tensor(self.prior.c))

    def forward(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        config, valid = self.config, negatives.valid
        anchors, targets, all_g = negatives.listed_with_scores(batch, scorer)
        all_phi = self._propensities(anchors, targets, all_g.detach(), scorer)
        g, phi = (Lists(*first_and_rest(values)) for values in (all_g, all_phi))
        self.mean_propensity.lerp_(phi.i.detach().mean(), 0.1)

        co_trained = config.co_train and config.form != "exact"
        loss = self.risk(g, phi if co_trained else Lists(phi.i.detach(), phi.j.detach()), valid)
        if config.propensity != "learned":
            return loss
        if not config.moment_weight:
            # Nothing holds phi near c, and a smaller c / phi would only strengthen the L2.
            loss = loss / (self.prior.c / phi.i.detach()).mean()
        loss = loss.add((phi.i - self.prior.c).square(), alpha=config.moment_weight)
        disorder = list_mle(all_phi, all_g.detach(), pad(valid, (1, 0), value=True))
        return loss.add(disorder, alpha=config.order_weight)

    def risk(self, g: Lists, phi: Lists, valid: Tensor) -> Tensor:
        k = valid.shape[1]
        weight = (self.config.tau or k) / k  # of one negative
        if self.config.adaptive:
            return self._risk(g, phi, valid, weight)
        alone = self._risk(g.one_by_one(), phi.one_by_one(), valid.reshape(-1, 1), weight)
        return (normalize(valid / phi.j, p=1) * alone.view(-1, k)).sum(1)

    def _risk(self, g: Lists, phi: Lists, valid: Tensor, weight: float) -> Tensor:
        prior = self.prior
        if self.config.form == "normalised":
            # Columns that were split off have gaps in memory, across which log is slow.
            log_z = masked_logsumexp(g.j - phi.j.contiguous().log(), valid)
            return prior.c * softplus(log_z + math.log(weight * prior.beta2) - g.i) / phi.i

        logits = g.j + torch.where(valid, math.log(weight), -torch.inf)
        p = Lists(*first_and_rest(torch.column_stack([g.i, logits]).detach().softmax(1)))
        form = printed_weights if self.config.form == "printed" else exact_weights
        weights = form(p, phi, prior, weight * valid.shape[1])
        return (weights.j * g.j).sum(1) - weights.i * g.i

    def _propensities(self, anchors: Tensor, targets: Tensor, g: Tensor, scorer: View) -> Tensor:
        if self.config.propensity == "learned":
            phi: Tensor = self.network(scorer, anchors, targets, g)
            return phi
        if self.config.propensity == "oracle":
            assert self.graph.propensity is not None
            return self.graph.propensity(anchors, targets).clamp(min=self.floor)
        return torch.full_like(g, self.prior.c)

    def diagnostics(self) -> dict[str, float]:
        return {
            "class_prior": self.prior.pi,
            "observation_rate": self.prior.c,
            "mean_propensity": self.mean_propensity.item(),
        }

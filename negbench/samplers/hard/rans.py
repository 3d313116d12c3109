"""RANS, risk-aware negative sampling (Algorithm 1 of its paper).

Training uses one pool of negatives, as large as the training set. After an epoch, if more than a
share eta of the pool has become easy, the easy ones make way for the hardest of many fresh draws.

A ranking loss gives no probabilities. There, as negbench's extension, a negative is easy when
sigmoid(its score - its positive's) is below delta, and each positive picks among its own draws.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Self

import torch
from pydantic import Field, field_validator, model_validator
from torch import Tensor

from negbench.core.component import Capability, Range
from negbench.core.registry import SAMPLERS
from negbench.core.settings import Settings
from negbench.errors import InputError
from negbench.kernels.histories import Histories
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View
from negbench.samplers.base import Sampler
from negbench.samplers.fixed.base import FixedSampler, Pool
from negbench.samplers.fixed.uniform import Uniform
from negbench.samplers.fixed.uniform_pairs import UniformPairs
from negbench.samplers.negatives import MixedNegatives

Share = Annotated[float, Field(ge=0, le=1)]
_ROWS_AT_ONCE = 65_536


class Rans(Sampler):
    class Config(Settings):
        delta: Share = 0.1  # easy: below this times the positives' mean probability
        eta: Share = 0.95
        oversample: Annotated[int, Field(ge=1, le=100)] = 10  # the paper's k
        base: str | None = None  # None: uniform-pairs, or uniform with a ranking loss
        base_settings: dict[str, Any] = {}  # given as base.KEY

        @classmethod
        def parse(cls, owner: str, values: Mapping[str, Any]) -> Self:
            nested = {key[5:]: values[key] for key in values if key.startswith("base.")}
            own = {key: values[key] for key in values if not key.startswith("base.")}
            return super().parse(owner, {"base_settings": nested} | own)

        @field_validator("base")
        @classmethod
        def _known(cls, base: str | None) -> str | None:
            return base and SAMPLERS.canonical(base)

        @model_validator(mode="after")
        def _base_only_draws(self) -> Self:
            if self.base is None and self.base_settings:
                raise ValueError("name the base sampler as well as its settings")
            if not self.base:
                return self
            kind, is_recipe = SAMPLERS.load(self.base), SAMPLERS.ancestor(self.base).recipe
            if is_recipe or issubclass(kind, Rans) or kind.loss is not Sampler.loss:
                raise ValueError(f"{self.base} does more than draw, so it cannot be the base")
            if "refresh" in self.base_settings:
                raise ValueError("rans itself decides when its base draws, so it takes no refresh")
            if getattr(self.base_config(), "even_anchors", False):
                raise ValueError("rans keeps every training pair, so it takes no even_anchors")
            return self

        def base_config(self) -> Any:
            assert self.base
            return SAMPLERS.load(self.base).Config.parse(self.base, self.base_settings)

    config: Config
    citation = "Risk Aware Negative Sampling in Link Prediction"
    search = {
        "delta": Range(0.03, 0.5, log=True),
        "eta": Range(0.3, 0.95),
        "oversample": Range(1, 10, log=True),
    }
    counts: Tensor  # replacements of the pool, negatives replaced, and the first epoch to see any

    @classmethod
    def requirements(cls, config: Config) -> tuple[str, ...]:
        needs = SAMPLERS.load(config.base).requirements(config.base_config()) if config.base else ()
        # Between epochs the node task has no corruption, and all its positives score the same.
        return Capability.EDGES, *needs

    @classmethod
    def inner_samplers(cls, config: Config) -> list[str]:
        return [config.base] if config.base else []

    def setup(self) -> None:
        assert self.context.loss is not None
        config = self.config
        # A step reads only its own histories, so there a negative must stay with its anchor.
        self.pointwise = self.context.loss.pointwise and not isinstance(self.graph, Histories)
        usual = UniformPairs if self.pointwise else Uniform
        kind = SAMPLERS.load(config.base) if config.base else usual
        self.base: Sampler = kind(
            config.base_config() if config.base else kind.Config(), self.context
        )
        anchored = self.base.keeps_anchor and not self.pointwise
        self.pool = Pool(self.graph.edges, 1, free=not anchored)
        self.register_buffer("counts", torch.zeros(3, dtype=torch.long))

    def positives(self, epoch: int) -> Tensor:
        if epoch == 0:
            self.pool.positives.copy_(super().positives(0))
        return self.pool.positives

    def sample(self, batch: Batch, scorer: View) -> Negatives:
        if self.epoch == 0:  # filled as it is first used, since a base may need the scorer
            self.pool.put(batch, self._from_base(batch, scorer))
        return self.pool.take(batch)

    def end_epoch(self, scorer: View) -> None:
        self.base.end_epoch(scorer)
        pool, delta = self.pool, self.config.delta
        positive = scorer.score_each(*pool.positives.T)
        negative = scorer.score_each(pool.anchors, pool.targets)[:, 0]
        if self.pointwise:
            easy = negative.sigmoid() < delta * positive.sigmoid().mean()
        else:
            easy = (negative - positive).sigmoid() < delta
        rows = (easy & pool.valid[:, 0]).nonzero()[:, 0]
        if len(rows) > self.config.eta * pool.valid.sum():
            self._replace(rows, scorer)

    def _replace(self, rows: Tensor, scorer: View) -> None:
        rounds = [self._fresh(rows, scorer) for _ in range(self.config.oversample)]
        anchors, targets, scores = (torch.cat(parts, dim=1) for parts in zip(*rounds, strict=True))
        if self.pointwise:
            hardest = scores.flatten().topk(len(rows)).indices
        else:
            hardest = scores.argmax(1) + scores.shape[1] * torch.arange(
                len(rows), device=rows.device
            )
        self.pool.anchors[rows, 0] = anchors.take(hardest)
        self.pool.targets[rows, 0] = targets.take(hardest)
        self.pool.valid[rows, 0] = scores.take(hardest) > -torch.inf
        self.counts += self.counts.new_tensor(
            [1, len(rows), 0 if self.counts[0] else self.epoch + 2]
        )

    def _fresh(self, rows: Tensor, scorer: View) -> tuple[Tensor, ...]:
        """Both ends and the score (rows, 1) of one new draw for each row."""
        pieces = []
        for piece in rows.split(_ROWS_AT_ONCE):
            batch = Batch.of(self.pool.positives, piece)
            drawn = self._from_base(batch, scorer)
            ends = drawn.pairs(batch)
            pieces.append((*ends, scorer.score_each(*ends).where(drawn.valid, -torch.inf)))
        return tuple(map(torch.cat, zip(*pieces, strict=True)))

    @torch.no_grad()
    def _from_base(self, batch: Batch, scorer: View) -> Negatives:
        base = self.base
        drawn = (
            base.draw(batch.anchors)
            if isinstance(base, FixedSampler)
            else base.sample(batch, scorer)
        )
        if drawn.targets.shape != (len(batch), 1) or isinstance(drawn, MixedNegatives):
            raise InputError("rans needs a base that draws one real pair for each positive.")
        return drawn

    def diagnostics(self) -> dict[str, float]:
        replacements, replaced, _ = self.counts.tolist()
        return {"pool_replacements": replacements, "negatives_replaced": replaced}

    def remarks(self, best_epoch: int) -> list[str]:
        if not self.counts[0]:
            return ["rans never replaced its pool: this is the static baseline"]
        if best_epoch < self.counts[2]:
            return [
                "rans first replaced its pool after its best epoch: this is the static baseline"
            ]
        return []

"""GF-CF (Shen et al. 2021): a user's history r, filtered over the graph of items.

With M the interactions normalised by both degrees, P = M'M, and V the top right singular vectors of
M, the scores are z = r P + a r D^-1/2 V V' D^1/2. BSPM (Choi et al. 2023) then sharpens them, by
one solver step of dz/dt = -z P.
"""

from typing import Literal

import numpy as np
import torch
from pydantic import NonNegativeFloat
from scipy.sparse import csr_array
from scipy.sparse.linalg import svds
from torch import Tensor

from negbench.core.component import Range
from negbench.core.settings import Settings
from negbench.kernels.dense import linear
from negbench.kernels.graph import Graph, PairSet
from negbench.kernels.memory import check_fits
from negbench.kernels.sparse.propagate import SparseMatrix
from negbench.models.base import Reference, Width
from negbench.models.recommend.interactions import both_ways, histories

_USERS_AT_ONCE = 64  # whose scores stay in the cache from one sparse product to the next


class GfCf(Reference):
    class Config(Settings):
        rank: Width = 256  # of V
        low_pass: NonNegativeFloat = 0.3  # a
        sharpen: NonNegativeFloat = 0.0  # BSPM's T
        solver: Literal["rk4", "euler"] = "rk4"  # BSPM's for Gowalla, and for Yelp2018

    config: Config
    citation = "Shen et al. 2021"
    tasks = ("recommend",)
    search = {"rank": Range(16, 512, log=True), "low_pass": Range(0.05, 1.0, log=True)}

    @classmethod
    def seconds(cls, config: Config, users: int, items: int, pairs: int) -> float:
        ranking = users * (pairs * (5 if config.sharpen else 1) / 4e9 + items * config.rank / 6e9)
        return config.rank * (pairs / 2e8 + min(users, items) * config.rank / 2e8) + ranking

    def __init__(self, config: Config, graph: Graph) -> None:
        check_fits("gf-cf", 6 * graph.n_nodes * config.rank, graph.device, "Lower model.rank.")
        self.config, self.graph = config, graph
        by_user, by_item = both_ways(graph)
        self.m, self.m_transposed = _normalised(by_user, by_item), _normalised(by_item, by_user)
        vectors = _right_singular_vectors(self.m, config.rank)
        self.down = vectors * by_item.lengths.clamp(min=1).rsqrt()
        self.up = (config.low_pass * vectors * by_item.lengths.sqrt()).T.contiguous()

    def score_blocks(self, anchors: Tensor, width: int) -> list[Tensor]:
        step = _USERS_AT_ONCE if anchors.is_cpu else len(anchors)
        return [torch.cat([self._scores(users).T for users in anchors.split(step)])]

    def _scores(self, users: Tensor) -> Tensor:
        """With a column for each user."""
        r, time = histories(self.graph, users), self.config.sharpen
        blurred = self._times_p(r.T)
        z = blurred + linear(self.up, linear(r, self.down))
        if not time:
            return z
        if self.config.solver == "euler":
            return (blurred + z - time * self._times_p(z)) / 2
        term = z
        for order in range(1, 5):  # on a linear equation, the step is exp(-T P) to fourth order
            term = self._times_p(term).mul_(-time / order)
            z += term
        return z

    def _times_p(self, columns: Tensor) -> Tensor:
        return self.m_transposed.times(self.m.times(columns))


def _normalised(pairs: PairSet, transposed: PairSet) -> SparseMatrix:
    degrees = pairs.lengths[pairs.rows] * transposed.lengths[pairs.columns]
    return SparseMatrix(pairs, degrees.rsqrt())


def _right_singular_vectors(matrix: SparseMatrix, rank: int) -> Tensor:
    """The top ones (rank, columns), or all that there are."""
    pattern = matrix.pattern
    parts = (part.cpu().numpy() for part in (matrix.values, pattern.columns, pattern.starts))
    sparse = csr_array(tuple(parts), shape=(len(pattern.starts) - 1, pattern.width))
    if rank < (side := min(sparse.shape)):
        _, values, vectors = svds(sparse, rank, v0=np.random.default_rng(0).random(side))
    else:
        _, values, vectors = np.linalg.svd(sparse.toarray(), full_matrices=False)
    # The vector of a zero value is arbitrary.
    return torch.from_numpy(vectors[values > 1e-3].astype(np.float32)).to(matrix.values.device)

"""Bayesian personalised ranking (Rendle et al. 2009), averaged over the negatives."""

from torch import Tensor
from torch.nn.functional import softplus

from negbench.kernels.embedding.bpr import bpr_of_triples, has_kernel
from negbench.losses.base import Loss, mean_of_valid
from negbench.losses.negatives import Negatives
from negbench.models.batch import Batch
from negbench.models.view import View


class Bpr(Loss):
    citation = "Rendle et al. 2009"

    def forward(self, batch: Batch, negatives: Negatives, scorer: View) -> Tensor:
        one_each = type(negatives) is Negatives and negatives.targets.shape[1] == 1
        plain = type(scorer) is View and not scorer.anchor_dropout
        if one_each and plain and has_kernel(table := scorer.embeddings):
            return bpr_of_triples(table, batch.anchors, batch.positives, negatives.targets)
        positive, negative = negatives.scores(batch, scorer)
        return mean_of_valid(softplus(negative - positive[:, None]), negatives.valid)

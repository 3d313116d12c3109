"""A loss of your own: negbench train --model mf --loss examples/my_loss.py:Focal"""

from torch.nn.functional import softplus

from negbench.api import Loss, Range, Settings, mean_of_valid


class Focal(Loss):
    """BPR that spends less on the pairs that are already in order."""

    class Config(Settings):
        gamma: float = 1.0

    search = {"gamma": Range(0.5, 3.0)}

    def forward(self, batch, negatives, scorer):
        positive, negative = negatives.scores(batch, scorer)
        gaps = negative - positive[:, None]
        weights = (2 * gaps.detach().sigmoid()) ** self.config.gamma
        return mean_of_valid(weights * softplus(gaps), negatives.valid)

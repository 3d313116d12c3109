"""What the models share that score a pair from the graph around it, and not by a dot product."""

from abc import ABC, abstractmethod
from typing import Annotated

import torch
from pydantic import AfterValidator
from torch import Tensor

from negbench.models.view import View


def _never(unit_length: bool) -> bool:
    if unit_length:
        raise ValueError("this model does not score by a dot product, so it has no cosine")
    return unit_length


NoCosine = Annotated[bool, AfterValidator(_never)]


class PairwiseView(View, ABC):
    @abstractmethod
    def logits(self, left: Tensor, right: Tensor) -> Tensor:
        """The scores (pairs,) of two lists of ends (pairs,)."""

    def score(self, anchors: Tensor, targets: Tensor) -> Tensor:
        if not targets.numel():
            return torch.zeros(targets.shape, device=targets.device)
        left = anchors[:, None].expand_as(targets).flatten()
        return self.logits(left, targets.flatten()).view(targets.shape)

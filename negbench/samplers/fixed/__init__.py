"""Samplers that never look at the model."""

from negbench.samplers.fixed.base import FixedSampler

__all__ = ["FixedSampler"]

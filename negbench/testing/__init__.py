"""The contracts that samplers, losses and models keep, as pytest tests that authors inherit.

class TestMine(SamplerContract):
    sampler = "my_sampler.py:Mine"
"""

from negbench.testing.loss import LossContract
from negbench.testing.model import ModelContract
from negbench.testing.sampler import SamplerContract
from negbench.testing.trial import Trial, small_split

__all__ = ["LossContract", "ModelContract", "SamplerContract", "Trial", "small_split"]

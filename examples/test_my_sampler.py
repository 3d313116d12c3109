"""The contract suite, on your own sampler: pytest examples/test_my_sampler.py"""

from pathlib import Path

from negbench.testing import SamplerContract


class TestSemiHard(SamplerContract):
    sampler = f"{Path(__file__).parent}/my_sampler.py:SemiHard"

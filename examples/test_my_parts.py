"""The contracts, on your own parts: pytest examples/test_my_parts.py"""

from pathlib import Path

from negbench import testing

HERE = Path(__file__).parent


class TestSemiHard(testing.SamplerContract):
    sampler = f"{HERE}/my_sampler.py:SemiHard"


class TestFocal(testing.LossContract):
    loss = f"{HERE}/my_loss.py:Focal"


class TestXSimGcl(testing.ModelContract):
    model = f"{HERE}/my_model.py:XSimGcl"

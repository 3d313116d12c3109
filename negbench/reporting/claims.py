"""A claim of a study: one row is better than some others."""

from negbench.core.settings import Settings


class Claim(Settings, coerce_numbers_to_str=True):
    text: str
    better: str
    than: str | list[str] = []  # none: every other row of the same model
    metric: str | None = None
    dataset: str | None = None
    model: str | None = None
    than_model: str | None = None  # whose rows the rivals are; None: the same model's

    @property
    def rivals(self) -> list[str]:
        return [self.than] if isinstance(self.than, str) else self.than

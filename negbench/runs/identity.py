"""A run's id: the hash of all that decides its numbers."""

from functools import cache
from importlib.metadata import version

from negbench.files import PACKAGE, digest, digest_files
from negbench.runs.config import RunConfig

_TRAINS_AND_SCORES = ("training", "tasks", "samplers", "models", "losses", "ops")


@cache
def code_digest() -> str:
    paths = [
        path for folder in _TRAINS_AND_SCORES for path in sorted((PACKAGE / folder).rglob("*.py"))
    ]
    return digest([digest_files(paths), version("torch")])


def run_id(
    config: RunConfig, dataset: str, split: str, seed: int | None, device_kind: str, code: str
) -> str:
    return digest([config.model_dump(mode="json"), dataset, split, seed, device_kind, code])

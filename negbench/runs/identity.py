"""A run's id: the hash of all that decides its numbers."""

from functools import cache
from importlib.metadata import version

from negbench.files import PACKAGE, digest, digest_files
from negbench.runs.config import RunConfig
from negbench.runs.registry import SAMPLERS

_TRAINS_AND_SCORES = ("training", "tasks", "samplers", "models", "losses", "ops")


@cache
def _own_code() -> str:
    paths = [
        path for folder in _TRAINS_AND_SCORES for path in sorted((PACKAGE / folder).rglob("*.py"))
    ]
    return digest([digest_files(paths), version("torch")])


def code_digest(config: RunConfig) -> str:
    """Of negbench's code, and of any plug-in that the sampler is or that its settings name."""
    named = [config.sampler.name, *config.sampler.settings.values()] if config.sampler else []
    plug_ins = [SAMPLERS.plug_in_code(name) for name in named if isinstance(name, str)]
    return digest([_own_code(), *filter(None, plug_ins)])


def run_id(
    config: RunConfig, dataset: str, split: str, seed: int | None, device_kind: str, code: str
) -> str:
    return digest([config.model_dump(mode="json"), dataset, split, seed, device_kind, code])

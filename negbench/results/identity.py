"""A fingerprint of the code that trains and scores a run, which is part of its id."""

from functools import cache
from importlib.metadata import version

from negbench.core.files import PACKAGE, digest, digest_files
from negbench.core.registry import SAMPLERS
from negbench.results.config import RunConfig

_TRAINS_AND_SCORES = ("training", "tasks", "samplers", "models", "losses", "kernels")


@cache
def _own_code() -> str:
    paths = [
        path for folder in _TRAINS_AND_SCORES for path in sorted((PACKAGE / folder).rglob("*.py"))
    ]
    # Without the build, such as +cpu, so that a laptop can drive a cluster of GPUs.
    return digest([digest_files(paths), version("torch").partition("+")[0]])


def named_by(config: RunConfig) -> list[str]:
    """What may be a plug-in: the sampler, or a sampler that one of its settings names."""
    named = [config.sampler.name, *config.sampler.settings.values()] if config.sampler else []
    return [name for name in named if isinstance(name, str)]


def code_digest(config: RunConfig) -> str:
    return digest([_own_code(), *filter(None, map(SAMPLERS.plug_in_code, named_by(config)))])

"""All that changes during training, so that a resumed run ends as an unbroken one would."""

from dataclasses import dataclass, field
from pathlib import Path

import torch
from pydantic import BaseModel, ValidationError
from torch import Tensor, nn

from negbench.core.inputs import Inputs, unchanged
from negbench.core.overrides import scoped
from negbench.core.progress import note
from negbench.core.tensors import read_tensors, write_tensors
from negbench.errors import DamagedError
from negbench.results.record import Epoch
from negbench.training.diagnostics import SHARES


class Progress(BaseModel):
    history: list[Epoch] = []
    best_epoch: int = 0
    best_score: float = -1.0
    train_seconds: float = 0.0
    evaluate_seconds: float = 0.0
    sample_seconds: float = 0.0
    probe_seconds: float = 0.0
    steps: int = 0
    negatives: int = 0
    positives: int = 0
    positives_used: int = 0  # those that had a negative
    probed: list[float] = [0.0] * (len(SHARES) + 1)
    inputs: Inputs = {}  # what plug-ins have read so far


@dataclass
class State:
    modules: nn.Module
    optimisers: list[torch.optim.Optimizer]
    generators: list[torch.Generator]
    best_weights: dict[str, Tensor] = field(default_factory=dict)
    progress: Progress = field(default_factory=Progress)


def save(state: State, path: Path) -> None:
    groups = {
        "modules": state.modules.state_dict(),
        "best": state.best_weights,
        "generators": {
            str(i): generator.get_state() for i, generator in enumerate(state.generators)
        },
    }
    for i, optimiser in enumerate(state.optimisers):
        groups |= {
            f"optimiser{i}.{p}": named for p, named in optimiser.state_dict()["state"].items()
        }
    tensors = {f"{group}/{name}": t for group, named in groups.items() for name, t in named.items()}
    write_tensors(path, tensors, progress=state.progress.model_dump_json())


def restore(state: State, path: Path) -> None:
    """A checkpoint is read only by the code that wrote it, since that code is in the run's id."""
    if not path.exists():
        return
    try:
        tensors, metadata = read_tensors(path)
        progress = Progress.model_validate_json(metadata["progress"])
    except (DamagedError, KeyError, ValidationError):
        note(f"{path} is damaged, so the run starts again.")
        return
    if not unchanged(progress.inputs):
        note("A file that a plug-in reads has changed, so the run starts again.")
        return
    groups: dict[str, dict[str, Tensor]] = {"best": {}}
    for key, tensor in tensors.items():
        group, _, name = key.partition("/")
        groups.setdefault(group, {})[name] = tensor.clone()
    state.progress, state.best_weights = progress, groups.pop("best")
    state.modules.load_state_dict(groups.pop("modules"))
    for i, generator in enumerate(state.generators):
        generator.set_state(groups["generators"][str(i)])
    for i, optimiser in enumerate(state.optimisers):
        moments = {int(p): named for p, named in scoped(groups, f"optimiser{i}").items()}
        optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    note(f"Resuming after epoch {len(progress.history)}.")

"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


class Preset(StrEnum):
    PAPER = "paper"


def _run(*names: str, **details: Any) -> Any:
    return Option(*names, rich_help_panel="Run", show_default=False, **details)


def _execution(*names: str, **details: Any) -> Any:
    return Option(*names, rich_help_panel="Execution", **details)


Text = str | None
Number = int | None

Models = Annotated[Text, _run("--model", help="One or more, with commas. See 'list models'.")]
Samplers = Annotated[Text, _run("--sampler", help="One or more, with commas. See 'list samplers'.")]
Losses = Annotated[Text, _run("--loss", help="Default: the sampler's. See 'list losses'.")]
Seed = Annotated[Number, _run(min=0, help="Default: 0.")]
Seeds = Annotated[Number, _run(min=1, max=1000, help="Run seeds 0 to N - 1.")]
Epochs = Annotated[Number, _run(help="At most this many; early stopping may come first.")]
BatchSize = Annotated[Number, _run(help="Default: grows with the data.")]
LearningRate = Annotated[float | None, _run("--lr", help="Adam's learning rate.")]
PresetName = Annotated[Preset | None, _run("--preset", help="Use the published settings.")]
Assignments = Annotated[
    list[str] | None,
    _run("--set", metavar="KEY=VALUE", help="Such as model.dim=32, dns.pool=8 or data.users=500."),
]
ConfigFile = Annotated[Path | None, _run("--config", help="A YAML file with the keys of --set.")]

DeviceName = Annotated[Device, _execution("--device")]
Threads = Annotated[Number, _execution(min=1, max=1024, help="CPU threads. Default: every core.")]
Jobs = Annotated[int, _execution(min=1, max=256, help="Run this many processes at once.")]
Ray = Annotated[Text, _execution(metavar="ADDRESS", help="Run on the Ray cluster at this address.")]
Force = Annotated[bool, _execution("--force", help="Train again even if the run is stored.")]

Reference = Annotated[
    bool, Option(help="Fit the models without negatives, once a split, and show the best.")
]
Retrain = Annotated[bool, Option("--retrain", help="Train the shipped rows here too.")]
RunId = Annotated[str, Argument(help="A run's id, or its start. See 'negbench list runs'.")]
Runs = Annotated[Path, Option("--runs", help="The folder that holds the runs.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
DEFAULT_RUNS = Path("runs")


def names(text: str | None) -> list[str]:
    """Comma-separated names, each once."""
    return list(dict.fromkeys(name.strip() for name in text.split(","))) if text is not None else []

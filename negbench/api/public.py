"""The names of `negbench.api`."""

from negbench.api.data import download, split
from negbench.api.frames import (
    check,
    compare,
    evaluate,
    export,
    list_runs,
    report,
    reproduce,
    train,
    tune,
)
from negbench.api.own_loop import make_sampler
from negbench.core.component import Capability, Range
from negbench.core.registry import built_in
from negbench.core.settings import Count, Settings
from negbench.kernels.sparse.propagate import normalised, propagate
from negbench.losses.base import Loss, mean_of_valid
from negbench.losses.negatives import Negatives
from negbench.models.base import Model
from negbench.models.batch import Batch
from negbench.models.towers import Towers
from negbench.models.view import View
from negbench.samplers.base import Sampler

__all__ = [
    "Batch",
    "Capability",
    "Count",
    "Loss",
    "Model",
    "Negatives",
    "Range",
    "Sampler",
    "Settings",
    "Towers",
    "View",
    "built_in",
    "check",
    "compare",
    "download",
    "evaluate",
    "export",
    "list_runs",
    "make_sampler",
    "mean_of_valid",
    "normalised",
    "propagate",
    "report",
    "reproduce",
    "split",
    "train",
    "tune",
]

"""The names of `negbench.api`."""

from negbench.api.data import download, split
from negbench.api.frames import evaluate, list_runs, report, reproduce, train, tune
from negbench.api.own_loop import make_sampler
from negbench.core.settings import Settings
from negbench.models.view import View
from negbench.samplers.base import Count, Sampler
from negbench.samplers.negatives import Batch, Negatives

__all__ = [
    "Batch",
    "Count",
    "Negatives",
    "Sampler",
    "Settings",
    "View",
    "download",
    "evaluate",
    "list_runs",
    "make_sampler",
    "report",
    "reproduce",
    "split",
    "train",
    "tune",
]

"""negbench from Python: what the commands do, with DataFrames for results.

Arguments are named as the command line's options are, and `settings` takes the keys of `--set`.
Bad input raises `negbench.errors.InputError`.
"""

from negbench.api.data import download, split
from negbench.api.own_loop import make_sampler
from negbench.api.runs import evaluate, list_runs, report, reproduce, train, tune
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

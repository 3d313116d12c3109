"""The models without negatives that a table's rows have to beat, though nobody asked for them."""

from collections.abc import Sequence
from dataclasses import replace

from negbench.core.registry import TASKS
from negbench.reporting.rows import TIMES, grouped
from negbench.studies.cell import Cell


def unasked_references(cells: Sequence[Cell]) -> list[Cell]:
    """At their defaults, on each dataset where a model is trained."""
    found = []
    for group in grouped(cells, lambda cell: cell.dataset):
        trained = (cell for cell in group if cell.row and cell.splits and cell.metric not in TIMES)
        if first := next((cell for cell in trained if not cell.jobs()[0].obstacle), None):
            plain = replace(first, row="", point={}, tuned={}, winner=None, unasked=True)
            layers = ({"monitor": first.monitor, "refit": first.jobs()[0].config.refit},)
            asked = {cell.methods[0] for cell in group}
            found += [
                replace(plain, model=name, methods=(name, "", None), layers=layers)
                for name in TASKS.entries[first.splits[0][0].task].references
                if name not in asked
            ]
    return found

"""A GPU's step recorded as a CUDA graph: launching its small operations costs more than they do.

A recording repeats the operations and none of the Python around them. Each epoch makes its own,
so a part may change course between epochs; only those marked in catalogue.yaml are recorded.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import torch
from torch import Tensor

from negbench.models.batch import Batch


class Replay:
    def __init__(
        self, step: Callable[[Batch], tuple[Tensor, ...]], generator: torch.Generator
    ) -> None:
        self.step, self.generator = step, generator
        self.stream = torch.cuda.Stream()  # the default one cannot be recorded
        self.graph: torch.cuda.CUDAGraph | None = None
        self.steps = 0  # of this epoch

    @contextmanager
    def epoch(self) -> Iterator[None]:
        self.steps = 0
        self.stream.wait_stream(torch.cuda.current_stream())
        try:
            with torch.cuda.stream(self.stream):
                yield
        finally:
            torch.cuda.current_stream().wait_stream(self.stream)

    def __call__(self, batch: Batch) -> tuple[Tensor, ...]:
        self.steps += 1
        if self.steps == 1:  # tables that are built on first use must not be part of a recording
            return self.step(batch)
        if self.steps == 2:
            self._record(batch.copy())
        for recorded, given in zip(vars(self.batch).values(), vars(batch).values(), strict=True):
            recorded.copy_(given)
        assert self.graph is not None
        self.graph.replay()
        return tuple(output.clone() for output in self.outputs)

    def _record(self, batch: Batch) -> None:
        graph = torch.cuda.CUDAGraph()
        graph.register_generator_state(self.generator)
        with ExitStack() as afterwards:
            if gc.isenabled():  # collecting an earlier run's recording would break this one
                gc.disable()
                afterwards.callback(gc.enable)
            graph.capture_begin(self.graph.pool() if self.graph else None)
            afterwards.callback(graph.capture_end)
            self.batch, self.outputs = batch, self.step(batch)
        self.graph = graph

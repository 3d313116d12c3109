"""Adam (Kingma and Ba 2015), which also clears the gradients in its one pass over the memory."""

from collections.abc import Iterable, Sequence
from inspect import unwrap
from typing import Any

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, is_cpu_float, kernel, prange, threads_for
from negbench.kernels.compiler.simd import prefetch
from negbench.kernels.embedding.gradients import LentGradient

_ENGINE = torch.autograd.Variable._execution_engine
_BETA2, _EPSILON = 0.999, 1e-8
_AHEAD = 8  # rows, which the cache is asked for early
_TINY = 1e-30  # an idle row's moments would decay into denormal numbers, which are slow


class Adam(torch.optim.Adam):
    """PyTorch's, with its defaults and its state.

    Without momentum or decay, a row with no gradient does not move, and its second moment only
    shrinks by a known factor. A step then visits just the batch's rows, and is exact all the same.
    """

    # PyTorch wraps these for its compiler, whose import would be a third of a short command.
    add_param_group = unwrap(torch.optim.Adam.add_param_group)
    state_dict = unwrap(torch.optim.Adam.state_dict)

    def __init__(
        self,
        parameters: Iterable[Tensor],
        lr: float,
        weight_decay: float = 0,
        lent: Iterable[Tensor] = (),
        momentum: float = 0.9,
    ) -> None:
        """`lent` are tables that every step gives a gradient, and kernels may add to in place."""
        everything = list(parameters)
        on_gpu = any(parameter.is_cuda for parameter in everything)
        betas = float(momentum), _BETA2
        super().__init__(
            everything, lr, betas, weight_decay=weight_decay, fused=True, capturable=on_gpu
        )
        self.compiled = all(is_cpu_float(p) and p.is_contiguous() for p in everything)
        self.views: dict[Tensor, list[Array]] = {}  # of each parameter and its state
        self.lent = {table: LentGradient(table) for table in lent if self.compiled}
        self.by_rows = not (momentum or weight_decay)

    def descend(self, terms: Sequence[Tensor], weights: Sequence[Tensor]) -> None:
        """One step down the weighted sum of `terms`. Gradients from before it do not count."""
        (group,) = self.param_groups
        for parameter in group["params"]:
            parameter.grad = lent.start() if (lent := self.lent.get(parameter)) else None
        # What `torch.autograd.backward` calls, after checks that take a tenth of a small step.
        _ENGINE.run_backward(tuple(terms), tuple(weights), False, False, (), True, True)
        if not self.compiled:
            self.step()
        for parameter in group["params"]:
            if self.compiled and (gradient := parameter.grad) is not None:
                self._update(parameter, array(gradient), group)
            parameter.grad = None

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        unwrap(torch.optim.Adam.load_state_dict)(self, state_dict)
        self.views.clear()

    def _update(self, parameter: Tensor, gradient: Array, group: dict[str, Any]) -> None:
        count, weights, first, v = self.views.get(parameter) or self._first_views(parameter)
        steps, beta1 = int(count[0]) + 1, group["betas"][0]
        count[0] = steps
        rate, spread = group["lr"] / (1 - beta1**steps), (1 - _BETA2**steps) ** -0.5
        operands = weights, gradient.ravel(), first, v, rate, spread
        lent = self.lent.get(parameter)
        if lent and self.by_rows:
            rows, width = lent.rows(), parameter.shape[1]
            _step_rows(*operands, rows, steps, threads_for(len(rows) * width // 4))
            return
        # A table that fits the cache is better left with the one core that wrote its gradient.
        parts = threads_for(len(weights) // (1 if lent and not lent.is_by_rows else 16))
        if parts == 1:  # a threaded kernel takes longer to start than a small parameter does
            _step_part(*operands, beta1, group["weight_decay"])
        else:
            _step(*operands, beta1, group["weight_decay"], parts)

    def _first_views(self, parameter: Tensor) -> list[Array]:
        state, by_rows = self.state[parameter], self.by_rows and parameter in self.lent
        first = "visited" if by_rows else "exp_avg"  # each row's last step, or the first moment
        if not state:
            state["step"], state["exp_avg_sq"] = torch.zeros(()), torch.zeros_like(parameter)
            state[first] = torch.zeros(len(parameter)) if by_rows else torch.zeros_like(parameter)
        tensors = state["step"], parameter, state[first], state["exp_avg_sq"]
        return self.views.setdefault(parameter, [array(tensor).ravel() for tensor in tensors])


_OPERANDS = "f4[::1], f4[::1], f4[::1], f4[::1], f4, f4"


@kernel(f"void({_OPERANDS}, f4, f4)")
def _step_part(
    weights: Array,
    gradients: Array,
    m: Array,
    v: Array,
    rate: float,
    spread: float,
    beta1: float,
    decay: float,
) -> None:
    for n in range(len(weights)):
        gradient = gradients[n] + decay * weights[n]
        mean = beta1 * m[n] + (np.float32(1) - beta1) * gradient
        square = np.float32(_BETA2) * v[n] + np.float32(1 - _BETA2) * gradient * gradient
        weights[n] -= rate * mean / (np.sqrt(square) * spread + np.float32(_EPSILON))
        m[n] = np.float32(0) if abs(mean) < np.float32(_TINY) else mean
        v[n] = np.float32(0) if square < np.float32(_TINY) else square
        gradients[n] = 0


@kernel(f"void({_OPERANDS}, f4, f4, i8)", threaded=True)
def _step(
    weights: Array,
    gradients: Array,
    m: Array,
    v: Array,
    rate: float,
    spread: float,
    beta1: float,
    decay: float,
    parts: int,
) -> None:
    # Whole vectors for each part, so that the same values take the loop's scalar tail.
    size = (len(weights) // parts // 256 + 1) * 256
    for part in prange(parts):
        a, b = size * part, size * (part + 1)
        _step_part(weights[a:b], gradients[a:b], m[a:b], v[a:b], rate, spread, beta1, decay)


@kernel(f"void({_OPERANDS}, i8[::1], i8, i8, i8)")
def _step_own_rows(
    weights: Array,
    gradients: Array,
    visited: Array,
    v: Array,
    rate: float,
    spread: float,
    rows: Array,
    step: int,
    part: int,
    parts: int,
) -> None:
    width = len(weights) // len(visited)
    tables = weights.reshape(-1, width), gradients.reshape(-1, width), v.reshape(-1, width)
    for place, row in enumerate(rows):
        soon = rows[min(place + _AHEAD, len(rows) - 1)]
        if parts == 1 or (soon >> 6) % parts == part:
            for table in tables:
                prefetch(table, soon, 0)
        if (parts > 1 and (row >> 6) % parts != part) or visited[row] == step:
            continue
        kept = np.exp(np.float32(np.log(_BETA2)) * (np.float32(step) - visited[row]))
        visited[row], start = step, np.uint64(row * width)
        for n in range(start, start + np.uint64(width)):
            gradient = gradients[n]
            v[n] = square = kept * v[n] + np.float32(1 - _BETA2) * gradient * gradient
            weights[n] -= rate * gradient / (np.sqrt(square) * spread + np.float32(_EPSILON))
            gradients[n] = 0


@kernel(f"void({_OPERANDS}, i8[::1], i8, i8)", threaded=True)
def _step_rows(
    weights: Array,
    gradients: Array,
    visited: Array,
    v: Array,
    rate: float,
    spread: float,
    rows: Array,
    step: int,
    parts: int,
) -> None:
    for part in prange(parts):
        _step_own_rows(
            weights, gradients, visited, v, rate, spread, rows, step, np.int64(part), parts
        )

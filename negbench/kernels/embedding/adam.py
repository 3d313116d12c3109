"""Adam (Kingma and Ba 2015), which also clears the gradients in its one pass over the memory."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, is_cpu_float, kernel, prange, threads_for
from negbench.kernels.embedding.gradients import LentGradient

_BETA1, _BETA2, _EPSILON = 0.9, 0.999, 1e-8
_TINY = 1e-30  # an idle row's moments would decay into denormal numbers, which are slow


class Adam(torch.optim.Adam):
    """PyTorch's, with its defaults and its state."""

    def __init__(
        self,
        parameters: Iterable[Tensor],
        lr: float,
        weight_decay: float = 0,
        lent: Sequence[Tensor] = (),
        lazy: bool = False,
    ) -> None:
        """`lent` are tables that every step gives a gradient, and kernels may add to in place.

        With `lazy`, a row of theirs whose gradient is zero stays as it is, with its moments.
        """
        everything = list(parameters)
        on_gpu = any(parameter.is_cuda for parameter in everything)
        super().__init__(everything, lr, weight_decay=weight_decay, fused=True, capturable=on_gpu)
        self.compiled = all(is_cpu_float(p) and p.is_contiguous() for p in everything)
        self.views: dict[Tensor, list[Array]] = {}  # of each parameter and its state
        self.lent = {table: LentGradient(table) for table in lent if self.compiled}
        self.lazy = set(lent if lazy else ())

    def descend(self, terms: Sequence[Tensor], weights: Sequence[Tensor]) -> None:
        """One step down the weighted sum of `terms`. Gradients from before it do not count."""
        (group,) = self.param_groups
        for parameter in group["params"]:
            parameter.grad = self.lent[parameter].start() if parameter in self.lent else None
        torch.autograd.backward(terms, weights)
        update = self._update if self.compiled else self._update_lazily_plain
        for parameter in group["params"]:
            if parameter.grad is not None and (self.compiled or parameter in self.lazy):
                update(parameter, parameter.grad, group["lr"], group["weight_decay"])
                parameter.grad = None
        if not self.compiled:
            self.step()
            self.zero_grad()

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        super().load_state_dict(state_dict)
        self.views.clear()

    def _update(self, parameter: Tensor, gradient: Tensor, lr: float, decay: float) -> None:
        if parameter not in self.views:
            tensors = parameter, *self._state_of(parameter)
            self.views[parameter] = [array(tensor).ravel() for tensor in tensors]
        weights, count, m, v = self.views[parameter]
        count += 1
        steps = float(count[0])
        rate, spread = lr / (1 - _BETA1**steps), (1 - _BETA2**steps) ** -0.5
        operands = weights, array(gradient).ravel(), m, v, rate, spread, decay
        if parameter in self.lazy:
            rows, width = self.lent[parameter].rows(), parameter.shape[1]
            _step_rows(*operands, threads_for(len(rows) * width // 4), rows, width)
        else:
            # A table that fits the cache is better left with the one core that scores its rows.
            _step(*operands, threads_for(len(weights) // 16))

    @torch.no_grad()
    def _update_lazily_plain(
        self, table: Tensor, gradient: Tensor, lr: float, decay: float
    ) -> None:
        count, m, v = self._state_of(table)
        count += 1
        used = gradient.any(1, keepdim=True).to(table.dtype)
        gradient = gradient.add(table, alpha=decay) if decay else gradient
        m.lerp_(gradient, (1 - _BETA1) * used)
        v.lerp_(gradient.square(), (1 - _BETA2) * used)
        spread = (v / (1 - _BETA2**count)).sqrt_().add_(_EPSILON)
        table.addcdiv_(m * (used / (1 - _BETA1**count)), spread, value=-lr)

    def _state_of(self, parameter: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        state = self.state[parameter]
        if not state:
            state["step"] = torch.zeros((), device=parameter.device)
            state["exp_avg"], state["exp_avg_sq"] = (torch.zeros_like(parameter) for _ in range(2))
        return state["step"], state["exp_avg"], state["exp_avg_sq"]


_OPERANDS = "f4[::1], f4[::1], f4[::1], f4[::1], f4, f4, f4"


@kernel(f"void({_OPERANDS}, u8, u8)")
def _step_part(
    weights: Array,
    gradients: Array,
    m: Array,
    v: Array,
    rate: float,
    spread: float,
    decay: float,
    start: int,
    end: int,
) -> None:
    for n in range(start, end):
        gradient = gradients[n] + decay * weights[n]
        mean = np.float32(_BETA1) * m[n] + np.float32(1 - _BETA1) * gradient
        square = np.float32(_BETA2) * v[n] + np.float32(1 - _BETA2) * gradient * gradient
        weights[n] -= rate * mean / (np.sqrt(square) * spread + np.float32(_EPSILON))
        m[n] = np.float32(0) if abs(mean) < np.float32(_TINY) else mean
        v[n] = np.float32(0) if square < np.float32(_TINY) else square
        gradients[n] = 0


@kernel(f"void({_OPERANDS}, i8)", threaded=True)
def _step(
    weights: Array,
    gradients: Array,
    m: Array,
    v: Array,
    rate: float,
    spread: float,
    decay: float,
    parts: int,
) -> None:
    # Whole vectors for each part, so that the same values take the loop's scalar tail.
    size = (len(weights) // parts // 256 + 1) * 256
    for part in prange(parts):
        end = min(size * (part + 1), len(weights))
        _step_part(weights, gradients, m, v, rate, spread, decay, size * part, end)


@kernel(f"void({_OPERANDS}, i8, i8[::1], i8)", threaded=True)
def _step_rows(
    weights: Array,
    gradients: Array,
    m: Array,
    v: Array,
    rate: float,
    spread: float,
    decay: float,
    parts: int,
    rows: Array,
    width: int,
) -> None:
    """A row that is listed again has no gradient left by then."""
    for part in prange(parts):
        for row in rows:
            if parts > 1 and row // 16 % parts != part:
                continue
            start, end, used = np.uint64(row * width), np.uint64((row + 1) * width), False
            for n in range(start, end):
                used |= gradients[n] != 0
            if used:
                _step_part(weights, gradients, m, v, rate, spread, decay, start, end)

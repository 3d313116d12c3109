"""Adam (Kingma and Ba 2015), which also clears the gradients in its one pass over the memory."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.jit import Array, array, is_cpu_float, kernel, prange, threads_for
from negbench.kernels.embedding.gradients import lend_gradient

_BETA1, _BETA2, _EPSILON = 0.9, 0.999, 1e-8
_TINY = 1e-30  # an idle row's moments would decay into denormal numbers, which are slow


class Adam(torch.optim.Adam):
    """PyTorch's, with its defaults and its state."""

    def __init__(
        self,
        parameters: Iterable[Tensor],
        lr: float,
        weight_decay: float = 0,
        lent: Iterable[Tensor] = (),
    ) -> None:
        """`lent` are tables that every step gives a gradient, and kernels may add to in place."""
        super().__init__(parameters, lr, weight_decay=weight_decay, fused=True)
        everything = self.param_groups[0]["params"]
        self.compiled = all(is_cpu_float(p) and p.is_contiguous() for p in everything)
        self.views: dict[Tensor, list[Array]] = {}  # of each parameter and its state
        self.lent = {table: lend_gradient(table) for table in lent if self.compiled}

    def descend(self, terms: Sequence[Tensor], weights: Sequence[Tensor]) -> None:
        """One step down the weighted sum of `terms`. Gradients from before it do not count."""
        (group,) = self.param_groups
        for parameter in group["params"]:
            parameter.grad = self.lent.get(parameter)
        torch.autograd.backward(terms, weights)
        if not self.compiled:
            self.step()
        for parameter in group["params"]:
            if self.compiled and parameter.grad is not None:
                self._update(parameter, parameter.grad, group["lr"], group["weight_decay"])
            parameter.grad = None

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        super().load_state_dict(state_dict)
        self.views.clear()

    def _update(self, parameter: Tensor, gradient: Tensor, lr: float, decay: float) -> None:
        count, weights, m, v = self.views.get(parameter) or self._first_views(parameter)
        count += 1
        steps = float(count[0])
        rate, spread = lr / (1 - _BETA1**steps), (1 - _BETA2**steps) ** -0.5
        # A table that fits the cache is better left with the one core that scores its rows.
        parts = threads_for(len(weights) // 16)
        _step(weights, array(gradient).ravel(), m, v, rate, spread, decay, parts)

    def _first_views(self, parameter: Tensor) -> list[Array]:
        state = self.state[parameter]
        if not state:
            state["step"] = torch.zeros(())
            state["exp_avg"], state["exp_avg_sq"] = (torch.zeros_like(parameter) for _ in range(2))
        tensors = state["step"], parameter, state["exp_avg"], state["exp_avg_sq"]
        return self.views.setdefault(parameter, [array(tensor).ravel() for tensor in tensors])


_OPERANDS = "f4[::1], f4[::1], f4[::1], f4[::1], f4, f4, f4"


@kernel(f"void({_OPERANDS})")
def _step_part(
    weights: Array, gradients: Array, m: Array, v: Array, rate: float, spread: float, decay: float
) -> None:
    for n in range(len(weights)):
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
        a, b = size * part, size * (part + 1)
        _step_part(weights[a:b], gradients[a:b], m[a:b], v[a:b], rate, spread, decay)

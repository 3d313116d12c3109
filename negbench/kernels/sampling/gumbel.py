"""Gumbel noise. The k highest of logits plus noise are k draws from their softmax, all distinct."""

import numpy as np
import torch
from torch import Tensor

from negbench.kernels.compiler.elementary import log
from negbench.kernels.compiler.jit import (
    Array,
    array,
    fresh_seed,
    is_cpu_float,
    kernel,
    random_bits,
)


def with_gumbel_noise(logits: Tensor, generator: torch.Generator) -> Tensor:
    if not is_cpu_float(logits):
        return with_gumbel_noise_plain(logits, generator)
    noisy = _noisy(array(logits).ravel(), fresh_seed(generator))
    return torch.from_numpy(noisy.reshape(logits.shape))


def with_gumbel_noise_plain(logits: Tensor, generator: torch.Generator) -> Tensor:
    fractions = torch.rand(logits.shape, generator=generator, device=logits.device)
    return logits.detach() - fractions.log_().neg_().log_()


@kernel("f4[::1](f4[::1], i8)")
def _noisy(logits: Array, seed: int) -> Array:
    noisy = np.empty_like(logits)
    for n in range(len(logits)):
        odd = np.int32(random_bits(seed, n) >> np.uint64(40) | np.uint64(1))
        noisy[n] = np.float32(odd) * np.float32(2**-24)  # neither 0 nor 1
    for n in range(len(logits)):
        noisy[n] = logits[n] - log(-log(noisy[n]))
    return noisy

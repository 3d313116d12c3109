"""exp and log in float32, as polynomials. Unlike the C library's, they vectorise."""

import numpy as np

from negbench.kernels.compiler.jit import kernel

_ROOT_OF_A_HALF = 0x3F3504F3  # its bits


@kernel("f4(f4)")
def exp(x: np.float32) -> np.float32:
    """For -80 <= x <= 80, to 3e-7 of its value near 0."""
    y = x * np.float32(1.442695041)  # exp(x) = 2 ** whole * 2 ** rest
    whole = np.floor(y + np.float32(0.5))
    rest = y - whole
    power = np.float32(1.327647194e-3) * rest + np.float32(9.675541334e-3)
    power = power * rest + np.float32(5.550713274e-2)
    power = power * rest + np.float32(2.402211972e-1)
    power = power * rest + np.float32(6.931469671e-1)
    power = power * rest + np.float32(1.000000072)
    return np.float32(power * np.int32(np.int32(np.int32(whole) + 127) << 23).view(np.float32))


@kernel("f4(f4)")
def log(x: np.float32) -> np.float32:
    """For a positive, normal x, to 3e-7 of its value. A NaN stays one."""
    bits = np.float32(x).view(np.int32)
    whole = np.int32(np.int32(bits - _ROOT_OF_A_HALF) >> 23)  # x = 2 ** whole * rest
    rest = np.int32(bits - np.int32(whole << 23)).view(np.float32)
    z = (rest - np.float32(1)) / (rest + np.float32(1))  # log(rest) = 2 artanh(z)
    series = np.float32(2 / 7) * z * z + np.float32(2 / 5)
    series = series * z * z + np.float32(2 / 3)
    series = series * z * z + np.float32(2)
    return np.float32(np.float32(whole) * np.float32(0.6931471806) + series * z if x == x else x)

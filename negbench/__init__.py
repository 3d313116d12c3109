"""A benchmark of negative samplers."""

__version__ = "0.1.0"

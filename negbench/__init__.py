"""A benchmark of negative samplers."""

__version__ = "0.2.0"

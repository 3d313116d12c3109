"""The neighbourhood of a pair of nodes."""

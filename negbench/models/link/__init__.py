"""Models that predict the edges of a graph."""

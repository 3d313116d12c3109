"""Models that read a history and predict the next item."""

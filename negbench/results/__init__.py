"""The record of a run, its identity and the stores that keep it. No torch."""

"""Losses over one positive and its negatives."""

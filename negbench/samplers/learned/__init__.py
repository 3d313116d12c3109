"""Samplers that train a generator of their own."""

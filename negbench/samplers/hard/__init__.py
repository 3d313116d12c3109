"""Samplers that choose by the model's scores."""

"""The one training loop, and what turns a request into a stored run."""

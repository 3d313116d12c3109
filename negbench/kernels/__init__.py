"""The tuned primitives. Each has a compiled CPU path and a plain PyTorch one for any device."""

"""The regression gate: today's runs against a stored baseline. docs/studies.md has the method."""

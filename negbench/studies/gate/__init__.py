"""The regression gate: today's runs against a stored baseline. docs/ci.md gives the method."""

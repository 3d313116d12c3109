"""Reading users' own data."""

"""A page, and the formats that it can take."""

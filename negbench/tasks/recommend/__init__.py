"""Ranking items for users."""

"""Comparing a hand-made table with the true trace."""

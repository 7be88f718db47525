"""Contextual link prediction."""

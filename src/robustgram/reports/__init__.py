"""Figures. They need the `plots` extra."""

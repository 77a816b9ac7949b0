"""Figures and the page, drawn from plain results. Figures need the `plots` extra."""

"""Sizes, intervals and tests, from plain arrays. Nothing here knows of text."""

"""The text behind a figure: passages, context words and fixed phrases."""

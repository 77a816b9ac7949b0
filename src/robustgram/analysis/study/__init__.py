"""A corpus with its columns and its model, and the words that a user asks about."""

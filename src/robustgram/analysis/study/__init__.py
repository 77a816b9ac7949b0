"""A corpus with its columns, its index and its model. It knows nothing of groups or questions."""

"""Turn columns into a `Design`: terms, controls and clusters, as plain arrays over the documents.

Nothing here knows of words or vectors.
"""

"""Turn the places of a word into a vector for each use."""

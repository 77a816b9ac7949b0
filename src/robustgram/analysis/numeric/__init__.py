"""Array operations and sizes that every stage of the analyses uses."""

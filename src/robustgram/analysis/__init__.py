"""How far to trust vectors, and what differs between corpora."""

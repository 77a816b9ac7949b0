"""`score`: where each document and each group lies on a concept, or between two poles."""

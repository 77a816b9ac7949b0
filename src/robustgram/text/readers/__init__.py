"""A reader for each format in which corpora come."""

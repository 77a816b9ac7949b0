"""`compare`: which words are used differently in different groups."""

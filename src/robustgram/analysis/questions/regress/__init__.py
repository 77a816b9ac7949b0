"""`regress`: how much each term of a formula shapes the use of a word."""

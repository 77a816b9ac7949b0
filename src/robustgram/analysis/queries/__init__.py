"""What a user asks about: a word, a set, a pattern, a phrase or a named sense, as a `Query`."""

"""Sort a word's uses into sense clusters, which a person may then merge, name and correct.

The manual and the files call both a sense cluster and a named sense a "kind", since only a person
can say whether it is a sense, a topic or a phrase.
"""

"""Sort a word's uses into kinds, which a person may then merge, name and correct."""

"""What is measured in the text: a vector for each use of a word, and their mean in each unit.

Nothing here knows of groups.
"""

"""What the questions return: typed rows, with their warnings and the question that produced them.

These files import nothing heavy, so that a page about a model alone need not wait for Numba.
"""

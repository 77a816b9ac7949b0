"""How much evidence a figure needs, and how finely the noise of a figure is measured."""

# Each side of a comparison needs this many documents, and so does each group of a trace.
FEWEST_DOCUMENTS = 3

# One cluster gives no measure of its own noise.
FEWEST_CLUSTERS = 2

# More clusters than this are merged into this many blocks, so that every sum over them is cheap.
# Blocks of independent clusters are independent too, so the tests stay valid. They lose only the
# pairs of clusters that share a block, which are one pair in 64.
N_BLOCKS = 64

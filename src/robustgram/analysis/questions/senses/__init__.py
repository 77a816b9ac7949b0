"""`senses`: a word's kinds of use, and the share of each kind in each group."""

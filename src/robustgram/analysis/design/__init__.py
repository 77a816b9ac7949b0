"""Turn columns into the plain arrays of a regression: terms, controls and clusters."""

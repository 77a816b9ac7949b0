"""`search`: the passages that are nearest in meaning to some words or a sentence."""

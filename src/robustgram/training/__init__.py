"""From a corpus to a model, and the commands that prepare a corpus for that."""

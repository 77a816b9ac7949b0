"""Questions about whole models: how they vary over resamples of the corpus, axes, and alignment."""

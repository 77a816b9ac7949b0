"""Questions about whole models: how they vary over resamples, axes, and alignment."""

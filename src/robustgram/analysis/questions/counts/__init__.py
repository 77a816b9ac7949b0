"""The questions that only count, and so train nothing: `frequency`, `keywords`, `collocates`."""

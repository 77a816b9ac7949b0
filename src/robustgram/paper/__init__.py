"""The four experiments of Kekeç & Tax, "Robust Gram Embeddings" (EMNLP 2016)."""

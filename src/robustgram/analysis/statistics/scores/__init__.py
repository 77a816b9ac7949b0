"""The statistics of documents' scores on a concept. `docs/methods/scores.md` has the formulas."""

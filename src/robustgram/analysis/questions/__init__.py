"""The questions. Each one leads a study through the stages below it, and names the results."""

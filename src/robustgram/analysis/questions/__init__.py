"""The questions. Each picks a design, and names the results."""

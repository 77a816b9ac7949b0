"""What any program needs: errors, array types, memory, threads, progress and tables."""

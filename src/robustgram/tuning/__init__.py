"""The search for the options that suit a corpus."""

"""What is shown of a word or of a ranking. The page's file and the server of `explore` share it."""

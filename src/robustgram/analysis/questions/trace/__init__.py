"""`trace`: a word's rate, neighbours and similarities in each period or group."""

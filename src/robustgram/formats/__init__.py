"""The files that robustgram writes and reads back, and other tools' files of vectors."""

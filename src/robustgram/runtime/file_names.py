"""Names that tell what a file or a folder is."""

import os

# The folder beside a study in which `explore` keeps the user's work. It is never read as texts.
WORKBENCH_SUFFIX = ".workbench"

_LIST_ENDINGS = (".txt", ".csv", ".tsv")


def names_file_of_words(text: str) -> bool:
    """Whether what follows a flag such as --words is the name of a file, and not a word.

    A bare name such as "war" is always a word. So a command means the same in any folder.
    """
    if text.lower().endswith(_LIST_ENDINGS):
        return True
    has_folder_or_ending = any(mark in text for mark in ("/", os.sep, "."))
    # Unlike Path.is_file, os.path.isfile never raises, even for a text too long to be a name.
    return has_folder_or_ending and os.path.isfile(text)  # noqa: PTH113

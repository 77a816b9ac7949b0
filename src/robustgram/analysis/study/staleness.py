"""Warn when a study no longer matches the texts that it was made from."""

from ...formats.fingerprints import Sources
from ...runtime.errors import counted, some, warn


def state_of_texts(sources: Sources, study_name: str, quick: bool) -> str:
    """Whether the files are as they were, in a word or two, with a warning if they are not."""
    if not sources.files:
        return "not from files"
    changes = sources.changes(quick)
    if changes is None:
        return "not found"
    found = []
    for what, names in changes._asdict().items():
        if names and what == "new" and sources.unnamed:  # they cannot be told from those left out
            found.append("new files")
        elif names:
            found.append(f"{counted(len(names), 'file')} {what}: {some(names, 3, 200)}")
    if not found:
        return "unchanged"
    warn(
        f"The texts have changed since {study_name} was made, with {'; '.join(found)}. "
        "Its answers are about the texts as they were. Make it anew with `robustgram study`."
    )
    return "changed"

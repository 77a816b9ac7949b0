"""Warn when a study no longer matches the texts that it was made from."""

from ...formats.fingerprints import Changes, Sources
from ...runtime.errors import counted, list_some, warn


def check_texts(sources: Sources, study_name: str, quick: bool) -> str:
    """Warn if the study's files have changed, and return their state in a word or two.

    With `quick`, a file whose size and time are as they were is not read.
    """
    if not sources.files:
        return "not from files"
    changes = sources.changes(quick)
    if changes is None:  # the texts are not there, as when the study is on another computer
        return "not found"

    description = describe_changes(sources, changes)
    if not description:
        return "unchanged"
    warn(
        f"The texts have changed since {study_name} was made, with {description}. The "
        "study's answers are about the texts as they were. To bring it up to date, make it again "
        "with `robustgram study`."
    )
    return "changed"


def describe_changes(sources: Sources, changes: Changes) -> str:
    """The changes, as in "1 file new: 'a.txt'; 1 file gone: 'b.txt'", or "" if there is none."""
    descriptions = []
    for change, names in changes._asdict().items():
        if not names:
            continue
        if change == "new" and sources.n_unnamed_files:
            # New files cannot be told from those that --where left out, which must not be named.
            descriptions.append("new files")
        else:
            descriptions.append(
                f"{counted(len(names), 'file')} {change}: {list_some(names, most=3, width=200)}"
            )
    return "; ".join(descriptions)

"""Read the archives of uses that people have judged: CoarseWSD-20 and DWUG EN."""

import csv
import io
import re
import tarfile

DWUG = "change/dwug_en.tar.xz"  # within the data folder


def read_files(archive_path, pattern):
    """The text of each file in a tar archive whose name has the regular expression, by name."""
    texts = {}
    with tarfile.open(archive_path) as archive:
        for member in archive:
            if re.search(pattern, member.name):
                texts[member.name] = archive.extractfile(member).read().decode()
    return texts


def read_tables(archive_path, pattern):
    """Like `read_files`, but a list of DWUG's tables, in which each row is a dictionary."""
    return [
        list(csv.DictReader(io.StringIO(text), delimiter="\t", quoting=csv.QUOTE_NONE))
        for text in read_files(archive_path, pattern).values()
    ]


def dwug_uses(bench):
    """For each word of DWUG, a table with a row for each of its uses."""
    return read_tables(bench.data / DWUG, r"/uses\.csv$")


def dwug_word(row):
    """The word of a row without its part of speech, such as "plane" for "plane_nn"."""
    return row["lemma"].split("_")[0]


def dwug_text(use):
    """The passage of a use, with the word's inflected form replaced by the word itself."""
    start, stop = map(int, use["indexes_target_token"].split(":"))
    return f"{use['context'][:start]} {dwug_word(use)} {use['context'][stop:]}"

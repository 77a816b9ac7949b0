"""Write suggested spellings as a file that --replace reads."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ....corpus.encoded import Corpus
from ....formats import destination, output_kinds
from .letters import Pair

_HEADER = """\
# Likely spelling variants. Each line has a word and then the spelling that replaces it.
# Some suggestions are wrong. Delete those lines and add any that are missing.
# Then give this file as --replace to the command that reads the texts.
"""


def commonest_spellings(pairs: Sequence[Pair]) -> dict[int, int]:
    """For the rarer word of each pair, the id of the word that is to replace it.

    A lower id is a commoner word. --replace changes a word only once, so where "heyrath" leads to
    "heirath" and that to "heirat", both get "heirat".
    """
    commonest_partner: dict[int, int] = {}
    for pair in pairs:
        commoner, rarer = sorted((pair.first_id, pair.second_id))
        commonest_partner[rarer] = min(commoner, commonest_partner.get(rarer, commoner))

    replacements: dict[int, int] = {}
    for rarer, partner in sorted(commonest_partner.items()):  # a partner is settled before this
        replacements[rarer] = replacements.get(partner, partner)
    return replacements


def write_replacements(path: Path, corpus: Corpus, replacements: Mapping[int, int]) -> None:
    """Write a line for each word id and the id that replaces it.

    The words start with a letter and hold no comma, so a spreadsheet takes none for a formula.
    """
    lines = [f"{corpus.keys[old]},{corpus.keys[new]}\n" for old, new in replacements.items()]
    with destination.writing(path, output_kinds.WORDS) as file:
        file.write((_HEADER + "".join(lines)).encode())

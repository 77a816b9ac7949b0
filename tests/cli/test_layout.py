"""Whatever a table holds, it fits a terminal of 100 columns and loses nothing."""

import random
from collections import Counter

import pytest
from rich.cells import cell_len

from robustgram.cli.analysis_flags import with_interval
from robustgram.cli.layout import print_paragraph, print_table


def random_text(draw):
    letters = draw.choice(["abc", "語言", "é-"])
    lengths = [draw.choice([1, 4, 9, 130]) for _ in range(draw.choice([0, 1, 1, 3, 20]))]
    return " ".join("".join(draw.choices(letters, k=length)) for length in lengths)


@pytest.mark.parametrize("seed", range(40))
def test_a_table_fits_and_keeps_every_letter(seed, capsys):
    draw = random.Random(seed)
    are_numbers = [draw.random() < 0.4 for _ in range(draw.randint(1, 15))]
    rows = [
        [
            f"{row}",
            *(
                draw.randrange(10**6) if is_number else random_text(draw)
                for is_number in are_numbers
            ),
        ]
        for row in "XYZ"
    ]
    print_table(rows)
    printed = capsys.readouterr().out
    assert max(map(cell_len, printed.splitlines())) <= 100

    n_tables = printed.count("X")  # each starts with the first column
    expected = "XYZ" * n_tables + "".join(str(cell) for row in rows for cell in row[1:])
    assert Counter("".join(printed.split())) == Counter(expected.replace(" ", ""))
    numbers = {str(cell) for row in rows for cell in row if isinstance(cell, int)}
    assert numbers <= set(printed.split())


def test_a_table_that_fits_is_not_wrapped(capsys):
    print_table([["word", "uses", "neighbours"], ["a", 7, "b " * 40 + "c"]])
    assert capsys.readouterr().out == f"word  uses  neighbours\na        7  {'b ' * 40}c\n"


def test_a_paragraph_is_broken_at_spaces_and_steers_no_terminal(capsys):
    print_paragraph("word " * 25 + "\x1b[2J", indent="  ")
    first, second = capsys.readouterr().out.splitlines()
    assert first == "  " + " ".join(["word"] * 19)
    assert second == "  " + "word " * 6 + "\\x1b[2J"


def test_a_number_that_rounds_to_zero_has_no_minus(capsys):
    print_table([[-0.0001, with_interval(-0.001, -0.1, -0.004)]])
    assert capsys.readouterr().out == "0.000  0.00 (-0.10 to 0.00)\n"

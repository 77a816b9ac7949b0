"""Shorten the numbers that go to the page, without changing any digit that the page shows."""

_FEWEST_DIGITS = 4  # significant ones


def shortened(value: float) -> float:
    """A finite value with few significant digits, but with all those before its decimal point.

    The page rounds the result again. If 0.42503 were sent as 0.425, the page might show 0.42 where
    a command prints 0.43. So digits are added until the last one that is not 0 is no 5.
    """
    n_whole_digits = len(str(int(abs(value))))
    n_digits = max(_FEWEST_DIGITS, n_whole_digits)
    while True:
        text = f"{value:.{n_digits - 1}e}"  # such as 4.250e-01
        digits = text.partition("e")[0].rstrip("0.")
        if not digits.endswith("5") or float(text) == value:
            return float(text)
        n_digits += 1

"""Write out a date that is coded as a number, such as 18540311 or a count of seconds since 1970."""

from datetime import datetime, timedelta

from .values import meanings

# Seconds since 1970 are taken for a time if they lie between these, from 1973 to 2106.
_EARLIEST_TIMESTAMP = 10**8
_TIMESTAMP_LIMIT = 2**32


def _split_at_point(cell: str) -> tuple[str, str]:
    """The digits before and after a plain number's point, or two empty strings for other cells."""
    whole, _, fraction = cell.strip().partition(".")
    if whole.isascii() and whole.isdecimal() and (fraction.isdecimal() or not fraction):
        return whole, fraction
    return "", ""


def packed_date(cell: str) -> str:
    """The date that digits may spell with the year first, or else "".

    The digits may stop at the month, as in 185403, or at any later part down to the second.
    """
    digits, fraction = _split_at_point(cell)
    if len(digits) not in (6, 8, 10, 12, 14) or fraction.strip("0"):
        return ""
    year = digits[:4]
    month = digits[4:6]
    day = digits[6:8]
    hour = digits[8:10]
    minute = digits[10:12] or "00"
    second = digits[12:14] or "00"

    if month == "00" and day == "00" and not hour:  # Catalogues write 00 for what is not known.
        return year if "1100" <= year < "2100" else ""
    # Six digits that start with 10 are as often an ID that is counted from 100001.
    earliest_year = "1000" if day else "1100"
    if not earliest_year <= year < "2100" or second > "60":
        return ""

    date = f"{year}-{month}"
    if day:
        date += f"-{day}"
    if hour:
        date += f" {hour}:{minute}:{second}"
    value, _ = meanings(date)
    return date if value and value.kind == "date" else ""


def packed_with_year_last(cell: str) -> str:
    """The date that 11031854 may spell, as 11/03/1854, or else "". A leading zero may be lost."""
    digits, fraction = _split_at_point(cell)
    if len(digits) not in (7, 8) or fraction.strip("0"):
        return ""
    year = digits[-4:]
    if not "1400" <= year < "2100":
        return ""
    date = f"{digits[:-6]}/{digits[-6:-4]}/{year}"
    return date if any(meanings(date)) else ""


def coded_date(cell: str) -> str:
    """The date that a number may stand for, or else "".

    Eight digits are read as in 18540311, and longer numbers as seconds or milliseconds since 1970.
    """
    digits, _ = _split_at_point(cell)
    if len(digits) == 8:
        return packed_date(cell)
    if len(digits) in (9, 10, 11):
        seconds = int(digits)
    elif len(digits) in (12, 13):
        seconds = int(digits) // 1000
    else:
        return ""
    if not _EARLIEST_TIMESTAMP <= seconds < _TIMESTAMP_LIMIT:
        return ""
    return str(datetime(1970, 1, 1) + timedelta(seconds=seconds))

"""What programs write in a cell that has no value."""

from collections.abc import Iterable

# R, pandas, databases and Excel write these. A word such as None may be a real label.
MARKERS = frozenset(
    {"NA", "<NA>", "N/A", "n/a", "NaN", "nan", "NaT", "NULL", "null", "\\N"}
    | {"#N/A", "#NV", "#N/D", "#N/B", "#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"}
)


def are_countries(labels: Iterable[str]) -> bool:
    """Whether these are all two-letter codes of countries, among which NA is Namibia."""
    from babel import Locale

    codes = list(labels)
    countries = Locale("en").territories
    return bool(codes) and all(len(code) == 2 and code in countries for code in codes)

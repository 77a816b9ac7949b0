"""The questions that a user can ask, such as `compare`, `trace` and `senses`.

Each question opens a study, leads it through the stages that `analysis/__init__.py` lists, and
returns the result as named rows.
"""

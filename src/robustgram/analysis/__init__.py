"""What a corpus says about its words, and how surely.

Every question goes the same way, and each folder is one stage of it:

    texts → study → design → frame → measurements → statistics → results → views

`docs/development.md` follows one question through them all.
"""

"""Take the part of a stored study that a question's options ask for, as with --where."""

from dataclasses import replace

from ...formats.stored import apply_reading_options, with_cell_options_of
from ...options import Options
from ...runtime.progress import Progress
from .cache import Cache, Recent
from .data import StudyData


def narrow(whole: StudyData, options: Options, progress: Progress) -> StudyData:
    """The study under a question's options. It shares with `whole` all that they do not change."""
    options = with_cell_options_of(whole.corpus, options)
    # This call is made only for its check. It refuses any option that would need the texts to be
    # read again.
    apply_reading_options(whole.corpus, replace(options, where=()), tokenizer=None, maker="study")

    study = whole
    if options.where or options.drop_top != whole.options.drop_top:
        # Several questions in a row are often about the same part.
        key = (options.where, options.dates, options.century, options.decimal, options.drop_top)
        last_part = whole.model_cache.get(_last_part, whole)
        study = last_part.get(key, lambda: _part_of(whole, options))
    return replace(study, options=options, progress=progress)


def _last_part(_: StudyData) -> Recent[StudyData]:
    """An empty store for one part. The study's cache calls this once, and keeps the store."""
    return Recent(capacity=1)


def _part_of(whole: StudyData, options: Options) -> StudyData:
    """The study with only the documents that --where picks, and under the given --drop-top."""
    corpus = apply_reading_options(whole.corpus, options, tokenizer=None, maker="study")
    if corpus is whole.corpus and options.drop_top == whole.options.drop_top:
        return whole

    # The model stays, but what was derived from it for the whole corpus no longer holds.
    same_model = replace(whole.model_source, get=lambda _: whole.get_model(), is_in_file=False)
    part = whole.with_model(same_model)
    if corpus is whole.corpus:
        return part
    return replace(part, corpus=corpus, corpus_cache=Cache(), file=None, is_sealed=False)

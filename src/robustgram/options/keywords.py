"""Keyword arguments as types. `make keywords` writes this file from the catalogue."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

Conditions: TypeAlias = str | Sequence[str] | Mapping[str, Any]


class HasVectors(Protocol):
    """Stands for `Model`, which is defined further down the order of imports."""

    @property
    def vectors(self) -> Any: ...


class NextItemOptions(TypedDict, total=False):
    column: str | None
    """If the corpus is a table, give the name or number of the column that holds the text. In a log
    of events, give the column that holds each event's item."""
    group_by: str | None
    """Read each row of a table as one event, and join the rows that share a value of this column,
    such as a session, into one sequence."""
    order_by: str | None
    """Put the events of each sequence in the order of this column, such as a time. Give --group-by
    too."""
    format: (
        Literal[
            "auto",
            "text",
            "xml",
            "tei",
            "html",
            "conllu",
            "vrt",
            "tagged",
            "coca",
            "srt",
            "vtt",
            "chat",
            "keyed",
            "wiki",
            "docx",
            "odt",
            "epub",
            "rtf",
            "pdf",
            "csv",
            "tsv",
            "json",
            "jsonl",
            "spreadsheet",
            "parquet",
        ]
        | None
    )
    """Name the format of the files, if the endings of their names do not show it."""
    encoding: str | None
    """Name the encoding of the files, such as cp1252, if they cannot be read or their accented
    letters come out wrong. A file with a byte-order mark states its own encoding."""
    header: str | None
    """Give the number of the line that has the names of a table's columns, or none if the table has
    no such line."""
    sheet: str | None
    """Name the sheet to read, if a spreadsheet has several."""
    dates: Literal["auto", "day-first", "month-first"] | None
    """Say whether a date such as 01/02/1800 starts with the day or the month, if the other dates in
    its column do not show that."""
    century: int | None
    """Name the century of years that are written with two digits. Give 1800 for the years from 1800
    to 1899."""
    decimal: Literal["auto", "point", "comma"] | None
    """Say whether decimals follow a point or a comma, if a column has only numbers such as 1.200,
    which could be read either way."""


class ConcordanceOptions(TypedDict, total=False):
    tokenizer: Literal["unicode", "whitespace"] | Callable[[str], Iterable[str]] | None
    """Choose how text is cut into words. With unicode, punctuation is removed and words are put in
    lower case. With whitespace, the text is only split at spaces, which suits text that you have
    prepared yourself."""
    format: (
        Literal[
            "auto",
            "text",
            "xml",
            "tei",
            "html",
            "conllu",
            "vrt",
            "tagged",
            "coca",
            "srt",
            "vtt",
            "chat",
            "keyed",
            "wiki",
            "docx",
            "odt",
            "epub",
            "rtf",
            "pdf",
            "csv",
            "tsv",
            "json",
            "jsonl",
            "spreadsheet",
            "parquet",
        ]
        | None
    )
    """Name the format of the files, if the endings of their names do not show it."""
    encoding: str | None
    """Name the encoding of the files, such as cp1252, if they cannot be read or their accented
    letters come out wrong. A file with a byte-order mark states its own encoding."""
    skip_bad_bytes: bool | None
    """Leave out any bytes that are not valid in the encoding, instead of stopping with an error."""
    skip_bad_files: bool | None
    """Leave out any files that cannot be read, and list them, instead of stopping with an error."""
    links: Literal["keep", "drop"] | None
    """Choose whether to keep web and e-mail addresses. Give drop if the texts are full of them."""
    elements: str | None
    """Choose which elements of XML or HTML files are read. A,B reads only the elements A and B, +A
    reads A as well as the usual ones, and -A leaves A out."""
    rules: int | None
    """Choose the version of the rules that cut text into words. Give this only to repeat an older
    model's training, with the number that the command info shows for that model."""
    unit: Literal["line", "sentence", "paragraph", "document"] | None
    """Choose the stretch of text beyond which a word's context never reaches. Give paragraph if
    your lines end in the middle of sentences, as printed lines do."""
    column: str | None
    """If the corpus is a table, give the name or number of the column that holds the text. In a log
    of events, give the column that holds each event's item."""
    metadata: str | PathLike[str] | None
    """Take facts about the documents, such as year or author, from this table. The table has a row
    for each file, speech or speaker."""
    file_column: str | None
    """Name the column of --metadata that says which documents a row is about, if robustgram does
    not find the right one."""
    names: str | None
    """Take facts about the documents from their files' names. The pattern {year}-{speaker} gives
    the file 1863-Lincoln.txt a year and a speaker."""
    where: Conditions | None
    """Read only the documents that meet this condition. It names a column and a value, as in
    party=Whig, or a column and a range, as in year=1900..1950. A range may leave out either end.
    You may repeat this flag. If you give several ranges of the column of --by, each becomes a
    period: --by year --where year=..1924 --where year=1925.. gives one period up to 1924, and one
    from 1925 on."""
    header: str | None
    """Give the number of the line that has the names of a table's columns, or none if the table has
    no such line."""
    sheet: str | None
    """Name the sheet to read, if a spreadsheet has several."""
    dates: Literal["auto", "day-first", "month-first"] | None
    """Say whether a date such as 01/02/1800 starts with the day or the month, if the other dates in
    its column do not show that."""
    century: int | None
    """Name the century of years that are written with two digits. Give 1800 for the years from 1800
    to 1899."""
    decimal: Literal["auto", "point", "comma"] | None
    """Say whether decimals follow a point or a comma, if a column has only numbers such as 1.200,
    which could be read either way."""
    keep_case: bool | None
    """Keep capital letters, so that Bush and bush are different words."""
    turkish: bool | None
    """Make the dotless i the lower case of I. Give this for Turkish and Azeri texts."""
    letters: Literal["keep", "persian", "romanian"] | None
    """Keyboards for Persian and Romanian type some letters in two ways. Name the language to give
    each such letter one form, so that a word is not counted under two spellings."""
    keep_words: str | PathLike[str] | None
    """Keep the words in this file whole. Give it for words such as C++ or .NET, which would
    otherwise lose their punctuation, and for words that --lemmas must leave alone."""
    elisions: Literal["keep", "split", "drop"] | None
    """Choose what happens to shortened words in French, Italian and Catalan. With split, l'eau
    becomes the two words l and eau. With drop, it becomes eau."""
    numbers: Literal["keep", "drop"] | None
    """Choose whether numbers count as words. Give drop if the texts are full of numbers that do not
    interest you."""
    hyphens: Literal["keep", "split", "join"] | None
    """Choose what happens to words with a hyphen. With split, anglo-saxon becomes two words. With
    join, it becomes anglosaxon."""
    strip_accents: bool | None
    """Remove accents and vowel points from letters. Give this if the texts do not use them
    consistently."""
    replace: str | PathLike[str] | None
    """Replace words as this file says, for example to modernise spelling. Each line has a word and
    its replacement, as in shew,show."""
    segment: bool | None
    """Find the words in text that is written without spaces, such as Chinese, Japanese and Thai."""
    lemmas: str | None
    """Count all the forms of a word as its dictionary form, so that était and sont become être.
    Give the code of the texts' language, such as fr, de or ru."""
    stop_words: str | PathLike[str] | None
    """Leave out the words that this file lists, as if they were not in the texts."""


class ReadingOptions(ConcordanceOptions, total=False):
    duplicates: Literal["keep", "drop"] | None
    """Choose whether to keep a document that has the same words as an earlier one. Give drop if the
    corpus has several copies of some texts."""
    group_by: str | None
    """Read each row of a table as one event, and join the rows that share a value of this column,
    such as a session, into one sequence."""
    order_by: str | None
    """Put the events of each sequence in the order of this column, such as a time. Give --group-by
    too."""
    phrases: str | PathLike[str] | None
    """Treat each phrase in this file as one word, so that New York becomes new_york. Give auto
    instead of a file to have common phrases found for you."""


class TallyOptions(ReadingOptions, total=False):
    min_count: int | None
    """Leave out words that occur fewer times than this. Lower it if the model lacks a word that you
    need. In compare, a word needs this many uses on each side. If you train on events such as
    purchases, and not on texts, the default is chosen to suit them."""
    drop_top: int | None
    """Leave out this many of the most frequent words, which in English are words such as "the" and
    "of"."""
    threads: int | None
    """Set how many threads work at once. Lower it to leave some of the processor free for other
    programs."""


class CountOptions(TallyOptions, total=False):
    window: int | None
    """Set how many words on each side of a word count as its context. A small window brings
    together words that could replace each other, and a large one words of the same topic."""
    distance: Literal["flat", "harmonic", "linear"] | None
    """Choose how much two words count if they are d words apart. With flat they count 1, with
    harmonic they count 1/d, and with linear their weight falls evenly towards the edge of the
    window."""


class UpdateOptions(NextItemOptions, total=False):
    window: int | None
    """Set how many words on each side of a word count as its context. A small window brings
    together words that could replace each other, and a large one words of the same topic."""
    vectors: Literal["input", "output", "sum", "concat"] | None
    """Training gives each word an input vector and an output vector. Choose which of them the model
    uses, or whether they are added (sum) or put end to end (concat)."""
    center: bool | None
    """Subtract the average vector from every word's vector, so that unrelated words have a
    similarity near 0. Turn this off to match a tool that does not do so."""
    whiten: float | None
    """Spread the vectors more evenly over all directions, so that no few directions decide every
    similarity. 0 leaves the vectors as they are, and 1 evens them out fully."""
    ranking: int | None
    """After training, make this many passes that adjust the vectors, so that the items that most
    often occur together become the most similar. This helps to predict the next item in a log of
    events."""
    skip_bad_bytes: bool | None
    """Leave out any bytes that are not valid in the encoding, instead of stopping with an error."""
    skip_bad_files: bool | None
    """Leave out any files that cannot be read, and list them, instead of stopping with an error."""
    duplicates: Literal["keep", "drop"] | None
    """Choose whether to keep a document that has the same words as an earlier one. Give drop if the
    corpus has several copies of some texts."""
    links: Literal["keep", "drop"] | None
    """Choose whether to keep web and e-mail addresses. Give drop if the texts are full of them."""
    elements: str | None
    """Choose which elements of XML or HTML files are read. A,B reads only the elements A and B, +A
    reads A as well as the usual ones, and -A leaves A out."""
    unit: Literal["line", "sentence", "paragraph", "document"] | None
    """Choose the stretch of text beyond which a word's context never reaches. Give paragraph if
    your lines end in the middle of sentences, as printed lines do."""
    metadata: str | PathLike[str] | None
    """Take facts about the documents, such as year or author, from this table. The table has a row
    for each file, speech or speaker."""
    file_column: str | None
    """Name the column of --metadata that says which documents a row is about, if robustgram does
    not find the right one."""
    names: str | None
    """Take facts about the documents from their files' names. The pattern {year}-{speaker} gives
    the file 1863-Lincoln.txt a year and a speaker."""
    where: Conditions | None
    """Read only the documents that meet this condition. It names a column and a value, as in
    party=Whig, or a column and a range, as in year=1900..1950. A range may leave out either end.
    You may repeat this flag. If you give several ranges of the column of --by, each becomes a
    period: --by year --where year=..1924 --where year=1925.. gives one period up to 1924, and one
    from 1925 on."""
    min_count: int | None
    """Leave out words that occur fewer times than this. Lower it if the model lacks a word that you
    need. In compare, a word needs this many uses on each side. If you train on events such as
    purchases, and not on texts, the default is chosen to suit them."""
    drop_top: int | None
    """Leave out this many of the most frequent words, which in English are words such as "the" and
    "of"."""
    epochs: int | None
    """Set how many times training passes through the corpus. A small corpus needs more passes, and
    each pass takes time."""
    lr: float | None
    """Set the learning rate, which is the size of the steps at the start of training. Lower it if
    training diverges."""
    negative: int | None
    """Set how many random words (negative samples) training contrasts with each true word. More of
    them make training slower."""
    ns_exponent: float | None
    """Draw the negative samples in proportion to each word's count, raised to this power. With 0,
    all words are drawn equally often."""
    sample: float | None
    """In training, skip some uses of each word that makes up more than this share of the text
    (subsampling). Give 0 to keep every use, as a very small corpus may need."""
    threads: int | None
    """Set how many threads work at once. Lower it to leave some of the processor free for other
    programs."""
    deterministic: bool | None
    """Make the same --seed give exactly the same vectors, on any number of threads. Training may
    then be slower."""
    device: Literal["cpu", "cuda"] | None
    """Give cuda to train on an NVIDIA GPU, which is faster for a large corpus. A GPU trains only
    rg, sg and cbow, with --loss negative."""
    ray_workers: int | None
    """Share the training among this many workers of Ray, a system for computing on several
    machines. They run on this machine, unless you give --ray-address."""
    ray_address: str | None
    """Train on the Ray cluster at this address. By default, each of its machines runs one
    worker."""
    seed: int | None
    """Set the number from which all random choices follow. Try another seed to see whether a result
    depends on those choices."""
    shrink: float | None
    """Set the penalty on the size of the vectors. It keeps the model from learning the accidents of
    a small corpus. The command tune searches for a good value."""
    tie: float | None
    """Set the penalty that pulls each word's input and output vectors together. The command tune
    searches for a good value."""
    spelling: float | None
    """Set the penalty that pulls words with similar spellings together, by the runs of letters
    (n-grams) that they share. It helps with rare words, and lets the model place words that it has
    never seen. 0 turns it off."""
    ngrams: Literal["auto", "starts", "ends", "anywhere"] | None
    """Choose the part of a word from which --spelling takes runs of letters (n-grams). With auto, a
    sample of the text shows the part that says most about how words are used."""
    sparsity: float | None
    """Set a penalty on the sum of each vector's absolute values. Give this if you want vectors in
    which many numbers are exactly zero."""
    synonyms: str | PathLike[str] | None
    """Pull together the vectors of words that you know to mean the same. Each line of this file has
    one set of such words."""
    synonym_strength: float | None
    """Set how strongly the words of --synonyms are pulled together."""
    anchor: float | None
    """Set how strongly each word is held near the vector that it had in --init, or in the model
    that is being updated. Lower it to let the new text move the words further."""
    penalty_power: float | None
    """Weight each word's penalties by its count, raised to this power. Give 0 to weight all words
    alike, as the Robust Gram paper does."""
    tokenizer: Literal["unicode", "whitespace"] | Callable[[str], Iterable[str]] | None
    """Choose how text is cut into words. With unicode, punctuation is removed and words are put in
    lower case. With whitespace, the text is only split at spaces, which suits text that you have
    prepared yourself."""


class TrainOptions(UpdateOptions, total=False):
    method: Literal["rg", "sg", "cbow", "glove", "hpca", "svd", "lsa"] | None
    """Choose how the vectors are made. Robust Gram (rg) is meant for small corpora. Give another
    method to match earlier work: sg and cbow are those of word2vec, and the rest start from tables
    of counts."""
    loss: Literal["negative", "hierarchical", "softmax", "euclidean"] | None
    """Choose how training scores its predictions of words. Change this only to match another tool
    or a paper."""
    kind: Literal["auto", "text", "events"] | None
    """Say whether the corpus is text or a log of events, such as clicks, since the two need
    different defaults. With auto, a corpus that consists mostly of codes is taken for a log."""
    weighting: Literal["entropy", "tfidf", "ppmi", "log", "raw"] | None
    """Choose how the counts are weighted before they are reduced to vectors. With raw, they are
    used as they are."""
    dim: int | None
    """Set how many numbers each word's vector has. More numbers can hold finer differences, but
    need more text, time and memory."""
    start: Literal["auto", "spectral", "random"] | None
    """Choose the vectors that training starts from. With spectral, they are first worked out from
    counts of which words occur together, so that training needs fewer epochs. With auto, Robust
    Gram starts that way if it suits the corpus, and the other methods start from random vectors.
    --init takes the place of a spectral start."""
    init: str | PathLike[str] | HasVectors | None
    """Start training from the vectors in this model or vector file, instead of from random ones.
    This can help if your own corpus is small."""
    rules: int | None
    """Choose the version of the rules that cut text into words. Give this only to repeat an older
    model's training, with the number that the command info shows for that model."""
    keep_case: bool | None
    """Keep capital letters, so that Bush and bush are different words."""
    turkish: bool | None
    """Make the dotless i the lower case of I. Give this for Turkish and Azeri texts."""
    letters: Literal["keep", "persian", "romanian"] | None
    """Keyboards for Persian and Romanian type some letters in two ways. Name the language to give
    each such letter one form, so that a word is not counted under two spellings."""
    keep_words: str | PathLike[str] | None
    """Keep the words in this file whole. Give it for words such as C++ or .NET, which would
    otherwise lose their punctuation, and for words that --lemmas must leave alone."""
    elisions: Literal["keep", "split", "drop"] | None
    """Choose what happens to shortened words in French, Italian and Catalan. With split, l'eau
    becomes the two words l and eau. With drop, it becomes eau."""
    numbers: Literal["keep", "drop"] | None
    """Choose whether numbers count as words. Give drop if the texts are full of numbers that do not
    interest you."""
    hyphens: Literal["keep", "split", "join"] | None
    """Choose what happens to words with a hyphen. With split, anglo-saxon becomes two words. With
    join, it becomes anglosaxon."""
    strip_accents: bool | None
    """Remove accents and vowel points from letters. Give this if the texts do not use them
    consistently."""
    replace: str | PathLike[str] | None
    """Replace words as this file says, for example to modernise spelling. Each line has a word and
    its replacement, as in shew,show."""
    segment: bool | None
    """Find the words in text that is written without spaces, such as Chinese, Japanese and Thai."""
    lemmas: str | None
    """Count all the forms of a word as its dictionary form, so that était and sont become être.
    Give the code of the texts' language, such as fr, de or ru."""
    stop_words: str | PathLike[str] | None
    """Leave out the words that this file lists, as if they were not in the texts."""
    phrases: str | PathLike[str] | None
    """Treat each phrase in this file as one word, so that New York becomes new_york. Give auto
    instead of a file to have common phrases found for you."""
    learn_count: int | None
    """When a new model is trained, also learn from words that are too rare for --min-count, if they
    occur at least this often. They serve as context, but are not in the model. 0 turns this off."""
    distance: Literal["flat", "harmonic", "linear"] | None
    """Choose how much two words count if they are d words apart. With flat they count 1, with
    harmonic they count 1/d, and with linear their weight falls evenly towards the edge of the
    window."""
    x_max: float | None
    """Give less weight to pairs of words that occur together fewer times than this."""
    alpha: float | None
    """Set how much less weight a pair below --x-max gets. Its weight is its count divided by
    --x-max, raised to this power."""
    biases: bool | None
    """Learn one further number (a bias) for each vector, as the original GloVe does."""
    singular_power: float | None
    """Scale each dimension of the vectors by its singular value, raised to this power. With 0 all
    dimensions count equally, and with more the strongest ones count more."""
    context_min: float | None
    """Use a word as context only if it makes up at least this share of the text."""
    context_max: float | None
    """Use a word as context only if it makes up at most this share of the text."""

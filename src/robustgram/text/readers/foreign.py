"""Recognise formats that we do not read, and tell the user how to convert each."""

import re
from typing import NamedTuple


class Foreign(NamedTuple):
    """A format that we do not read."""

    pattern: str  # sought in the file's ending and the start of its text, joined by a line feed
    name: str  # which completes "This file is"
    advice: str  # what the user can do
    wordless: bool = False  # reading the file as text would give nothing of use

    def __str__(self) -> str:
        return f"{self.name}. {self.advice}."


_CHARACTERS_SAMPLED = 4096
_SAVE_AS_TABLE = "save a CSV file with a row for each text"
_THROUGH_ZOTERO = 'Import it into Zotero, export that as CSV, and give --column "Abstract Note"'
_FOREIGN_FORMATS = [
    Foreign(
        # @Begin, and later @Participants:
        r"(?m)^@(?:Begin|UTF8)\s*\n(?s:.*)^@(?:Participants|Languages):",
        "a CHAT transcript, whose headers and tiers are taken for words",
        f"Take the utterances out with CLAN's flo or with pylangacq, and {_SAVE_AS_TABLE}",
    ),
    Foreign(
        r"<ANNOTATION_DOCUMENT\b",
        "an ELAN file, whose tiers of speech and translation are mixed",
        "Export one tier from ELAN as tab-delimited text, and give its --column",
    ),
    Foreign(
        r'File type = "ooTextFile',
        "a Praat TextGrid, whose labels and times are taken for words",
        "In Praat, use Down to Table, save that as CSV, and give --column text",
    ),
    Foreign(
        # A line such as "3 of 200 DOCUMENTS" or "Length: 412 words"
        r"(?m)^\s*(?:\d+ of \d+ DOCUMENTS?|LOAD-DATE: .*|Load-Date:\s.*|Length:\s\d+ words)\s*$",
        "a Nexis export, whose labels are taken for words, and whose articles have no dates",
        f"Split it into articles with R's LexisNexisTools, and {_SAVE_AS_TABLE}",
    ),
    Foreign(
        # Factiva's XML, an article's code after "Document", or the copyright line
        r"<(?:PPSResponse|ppsarticle)\b|\bDocument [A-Z0-9]{6,10}\d{8}[a-z0-9]{9}\b|Factiva, Inc",
        "a Factiva export, whose codes are taken for words, and whose articles have no dates",
        f"Split it into articles with R's tm.plugin.factiva, and {_SAVE_AS_TABLE}",
    ),
    Foreign(
        # "FN Clarivate Analytics", and "VR 1.0" on the next line
        r"(?m)^FN .*\nVR \d",
        "a Web of Science export, whose tags and references are taken for words",
        "Export it as a tab-delimited file, and give --format tsv --column AB",
    ),
    Foreign(
        # "TY  - JOUR", and another field on the next line
        r"(?m)^TY  - \w+\s*\n[A-Z][A-Z\d]  - ",
        "a list of references in RIS, whose tags and authors are taken for words",
        _THROUGH_ZOTERO,
    ),
    Foreign(
        # @article{key, title =
        r"(?m)^@[A-Za-z]+\{[^\s,]*,\s*\w+\s*=",
        "a list of references in BibTeX, whose fields and authors are taken for words",
        _THROUGH_ZOTERO,
    ),
    Foreign(
        # "PMID- 123", and another field on the next line
        r"(?m)^PMID- \d+\s*\n[A-Z ]{4}- ",
        "a PubMed export, whose tags and authors are taken for words",
        _THROUGH_ZOTERO,
    ),
    Foreign(
        # "%0 Journal Article", and another field on the next line
        r"(?m)^%0 \w.*\n%[A-Z\d] ",
        "an EndNote export, whose tags and authors are taken for words",
        _THROUGH_ZOTERO,
    ),
    Foreign(
        # Opening header lines that have a From: address, and a Subject: or the like
        r"(?i)\A.*\n(?:From \S+ .*\n)?(?=(?:[\w-]+:.*\n|[ \t].*\n)*?From:.*@)"
        r"(?=(?:[\w-]+:.*\n|[ \t].*\n)*?(?:Message-ID|MIME-Version|Subject):)[\w-]+:",
        "mail, whose headers and encoded parts are taken for words",
        f"Take the bodies out with Python's mailbox and email, and {_SAVE_AS_TABLE}",
    ),
    Foreign(
        # A note such as ［＃改ページ］, or a reading such as 鷺《さぎ》
        r"［＃[^］\n]+］|[一-龥々]《[ぁ-んァ-ヶー]+》",
        "Aozora Bunko's markup, whose readings and notes are taken for words",
        "Remove each 《…》, ［＃…］ and ｜, or read Aozora's HTML edition",
    ),
    Foreign(
        # R's endings, or first bytes such as RDX3
        r"(?i:\A\.(?:rda|rdata|rds)\n)|\A.*\nRD[ABX][23]\n",
        "R data",
        "In R, load it and use write.csv",
        wordless=True,
    ),
    Foreign(
        # The first bytes of any old Office file, so the ending must rule out Excel's
        r"\A(?:\.doc|\.dot|\.txt|)\n\xd0\xcf\x11\xe0",
        "in Word's old format",
        "Open it in Word or LibreOffice, and save it as .docx",
        wordless=True,
    ),
    Foreign(
        r"\A.*\n\xffWPC",
        "in WordPerfect's format",
        "Open it in LibreOffice, and save it as .docx",
        wordless=True,
    ),
    Foreign(
        r"\A.*\n.?NUMPY|\A\.npz\nPK",
        "a NumPy matrix, which has no words",
        "In Python, use pandas.DataFrame(numpy.load(FILE), index=words).to_csv",
        wordless=True,
    ),
    Foreign(
        r'"tokenPosCount"\s*:|worksets\.htrc\.illinois\.edu/context/ef',
        "HathiTrust's Extracted Features, which count each page's words and lack their order",
        "Word vectors need running text, such as the volume's full text",
        wordless=True,
    ),
]


def detect_foreign_format(suffix: str, start: str, wordless: bool = False) -> Foreign | None:
    """The unread format that a file seems to be in, judging by its ending and its text's start.

    With `wordless`, only the formats that hold no running text are sought. Without it, only the
    others are.
    """
    sample = start[:_CHARACTERS_SAMPLED].lstrip("\N{BYTE ORDER MARK}")
    signature = f"{suffix}\n{sample}".replace("\r\n", "\n")
    for candidate in _FOREIGN_FORMATS:
        if candidate.wordless == wordless and re.search(candidate.pattern, signature):
            return candidate
    return None

"""The signatures of formats that we do not read, each with the way out."""

import re
from typing import NamedTuple


class Foreign(NamedTuple):
    pattern: str  # sought in a file's ending, a line break, and the start of its text
    name: str
    cure: str
    wordless: bool = False  # reading it as text would give nothing of use

    def __str__(self) -> str:
        return f"{self.name}. {self.cure}."


_TABLE = "save a CSV file with a row for each text"
_THROUGH_ZOTERO = 'Import it into Zotero, export that as CSV, and give --column "Abstract Note"'
_FOREIGN = [
    Foreign(
        r"(?m)^@(?:Begin|UTF8)\s*\n(?s:.*)^@(?:Participants|Languages):",
        "a CHAT transcript, whose headers and tiers are taken for words",
        f"Take the utterances out with CLAN's flo or with pylangacq, and {_TABLE}",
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
        r"(?m)^\s*(?:\d+ of \d+ DOCUMENTS?|LOAD-DATE: .*|Load-Date:\s.*|Length:\s\d+ words)\s*$",
        "a Nexis export, whose labels are taken for words, and whose articles have no dates",
        f"Part it into articles with R's LexisNexisTools, and {_TABLE}",
    ),
    Foreign(
        r"<(?:PPSResponse|ppsarticle)\b|\bDocument [A-Z0-9]{6,10}\d{8}[a-z0-9]{9}\b|Factiva, Inc",
        "a Factiva export, whose codes are taken for words, and whose articles have no dates",
        f"Part it into articles with R's tm.plugin.factiva, and {_TABLE}",
    ),
    Foreign(
        r"(?m)^FN .*\nVR \d",
        "a Web of Science export, whose tags and references are taken for words",
        "Export it as a tab-delimited file, and give --format tsv --column AB",
    ),
    Foreign(
        r"(?m)^TY  - \w+\s*\n[A-Z][A-Z\d]  - ",
        "a list of references in RIS, whose tags and authors are taken for words",
        _THROUGH_ZOTERO,
    ),
    Foreign(
        r"(?m)^@[A-Za-z]+\{[^\s,]*,\s*\w+\s*=",
        "a list of references in BibTeX, whose fields and authors are taken for words",
        _THROUGH_ZOTERO,
    ),
    Foreign(
        r"(?m)^PMID- \d+\s*\n[A-Z ]{4}- ",
        "a PubMed export, whose tags and authors are taken for words",
        _THROUGH_ZOTERO,
    ),
    Foreign(
        r"(?m)^%0 \w.*\n%[A-Z\d] ",
        "an EndNote export, whose tags and authors are taken for words",
        _THROUGH_ZOTERO,
    ),
    Foreign(
        r"(?i)\A.*\n(?:From \S+ .*\n)?(?=(?:[\w-]+:.*\n|[ \t].*\n)*?From:.*@)"
        r"(?=(?:[\w-]+:.*\n|[ \t].*\n)*?(?:Message-ID|MIME-Version|Subject):)[\w-]+:",
        "mail, whose headers and encoded parts are taken for words",
        f"Take the bodies out with Python's mailbox and email, and {_TABLE}",
    ),
    Foreign(
        r"［＃[^］\n]+］|[一-龥々]《[ぁ-んァ-ヶー]+》",
        "Aozora Bunko's markup, whose readings and notes are taken for words",
        "Remove each 《…》, ［＃…］ and ｜, or read Aozora's HTML edition",
    ),
    Foreign(
        r"(?i:\A\.(?:rda|rdata|rds)\n)|\A.*\nRD[ABX][23]\n",
        "R data",
        "In R, load it and use write.csv",
        True,
    ),
    Foreign(
        r"\A(?:\.doc|\.dot|\.txt|)\n\xd0\xcf\x11\xe0",
        "in Word's old format",
        "Open it in Word or LibreOffice, and save it as .docx",
        True,
    ),
    Foreign(
        r"\A.*\n\xffWPC",
        "in WordPerfect's format",
        "Open it in LibreOffice, and save it as .docx",
        True,
    ),
    Foreign(
        r"\A.*\n.?NUMPY|\A\.npz\nPK",
        "a NumPy matrix, which has no words",
        "In Python, use pandas.DataFrame(numpy.load(FILE), index=words).to_csv",
        True,
    ),
    Foreign(
        r'"tokenPosCount"\s*:|worksets\.htrc\.illinois\.edu/context/ef',
        "HathiTrust's Extracted Features, which count each page's words and lack their order",
        "Word vectors need running text, such as the volume's full text",
        True,
    ),
]


def foreign(suffix: str, start: str, wordless: bool = False) -> Foreign | None:
    text = f"{suffix}\n{start[:4096].lstrip(chr(0xFEFF))}".replace("\r\n", "\n")
    kinds = (kind for kind in _FOREIGN if kind.wordless == wordless)
    return next((kind for kind in kinds if re.search(kind.pattern, text)), None)

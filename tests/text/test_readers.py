"""Each format: a text that is written in it reads back, wherever the file lies."""

import csv
import gzip
import io
import json
import random
import struct
import tarfile
import warnings
import zipfile
from html import escape
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
import python_calamine

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.corpus.build import build
from robustgram.corpus.encoded import Extras
from robustgram.options import OPTIONS, resolve
from robustgram.runtime.progress import Progress
from robustgram.text import archives, entries, files
from robustgram.text.readers import conllu, job, markup
from robustgram.text.readers.table import FORMATS

pytestmark = pytest.mark.filterwarnings("error::robustgram.RobustgramWarning")
CASES = Path(__file__).parents[1] / "cases"
WORDS = "the", "miller's", "café", "anglo-saxon", "straße", "rye", "1790", "a", "ångström"


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        for name, member in members.items():
            (info := tarfile.TarInfo(name)).size = len(member)
            archive.addfile(info, io.BytesIO(member))
    return content.getvalue()


def each(template, texts):
    return "".join(template.format(text) for text in texts)


def marked(texts, opening, closing):
    """The texts as XML, with an element that starts inside the first word."""
    return [f"{escape(text[:1])}{opening}{escape(text[1:])}{closing}" for text in texts]


def tei(body, header=""):
    return f"<TEI><teiHeader>{header}</teiHeader><text><body>{body}</body></text></TEI>"


def page(texts):
    body = each("<p class=x>{}\n", marked(texts, "<b>", "</b>"))
    return f"<!DOCTYPE html><title>No</title><script>if (a<b) no()</script>{body}"


def docx(body):
    return zipped({"word/document.xml": f'<w:document xmlns:w="w">{body}</w:document>'})


def epub(texts):
    names = [f"{len(texts) - at}.xhtml" for at in range(len(texts))]  # only the spine has the order
    listed = each('<item id="{0}" href="{0}"/>', sorted(names)) + each(
        '<itemref idref="{}"/>', names
    )
    parts = {f"book/{name}": page([text]) for name, text in zip(names, texts, strict=True)}
    parts["META-INF/container.xml"] = '<container><rootfile full-path="book/a.opf"/></container>'
    return zipped(parts | {"book/a.opf": f"<package>{listed}</package>"})


def pdf(texts):
    shown = each("({}) Tj 0 -14 Td ", texts)
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    stream = f"BT /F 9 Tf 9 700 Td {shown}ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</Font<</F {font}>>>>>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
    ]
    text, table = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    ending = f"trailer\n<</Size 5/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF\n"
    return (text + table + ending).encode("cp1252")


def rtf(texts):
    spelt = ("".join(c if c.isascii() else f"\\u{ord(c)}?" for c in text) for text in texts)
    return r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}" + each("{{\\b {}}}\\par\n", spelt) + "}"


def treebank(texts):
    def rows(text):
        cells = (f"{n}\t{word}\tx{word}" for n, word in enumerate(text.split(), 1))
        return each("{}" + "\t_" * 7 + "\n", ["1-2\tno\t_", *cells, "9.1\tno\t_"])

    return "".join(f"# text = no\n{rows(text)}\n" for text in texts)


def table(texts, delimiter):
    rows = [("id", "text"), *enumerate(texts)]
    csv.writer(content := io.StringIO(), delimiter=delimiter).writerows(rows)
    return content.getvalue()


WRITERS = {
    "tei": lambda t: tei(each("<p>{}<note>no</note></p>", marked(t, "<hi>", "</hi>")), "<p>no</p>"),
    "xml": lambda t: f"<all>{each('<b>{}</b>', marked(t, '<c>', '</c>'))}</all>",
    "html": page,
    "conllu": treebank,
    "vrt": lambda t: each(
        "<text>\n{}</text>\n", [each("<s>\n{}</s>\n", (each("{}\tNN\n", x.split()) for x in t))]
    ),
    "srt": lambda t: each("7\n00:00:01,000 --> 00:00:02,000\n<i>{}</i>\n\n", t),
    "vtt": lambda t: (
        "WEBVTT\n\nNOTE no\n\n" + each("no\n00:01.000 --> 00:02.000 line:0\n<v No>{}\n\n", t)
    ),
    "docx": lambda t: docx(each("<w:p><w:t>{}</w:t></w:p>", marked(t, "</w:t><w:t>", ""))),
    "odt": lambda t: zipped(
        {"content.xml": f"<d>{each('<text:p>{}</text:p>', map(escape, t))}</d>"}
    ),
    "epub": epub,
    "rtf": rtf,
    "pdf": pdf,
    "csv": lambda t: table(t, ","),
    "tsv": lambda t: table(t, "\t"),
    "json": lambda t: json.dumps([{"id": 1, "text": text} for text in t], indent=1),
    "jsonl": lambda t: each("{}\n", (json.dumps({"body": text, "by": {"a": 1}}) for text in t)),
    "wiki": lambda t: each('<doc id="1" url="u" title="no">\n{}\n</doc>\n', t),
    "chat": lambda t: each("4/3/22, 6:10 PM - No One: {}\n", t),
    "tagged": lambda t: each("{}\n", (each("{}/nn ", text.split()) for text in t)),
}


def written(name, texts):
    content = WRITERS[name](texts)
    return content.encode() if isinstance(content, str) else content


def drawn(draw):
    return [" ".join(draw.choices(WORDS, k=draw.randint(2, 12))) for _ in range(draw.randint(2, 9))]


def test_the_flag_offers_every_format():
    assert OPTIONS["format"].choices == ("auto", *FORMATS)


@pytest.mark.parametrize("name", WRITERS)
def test_a_text_reads_back_from_anywhere(lines, put, monkeypatch, name):
    draw, told = random.Random(name), {} if FORMATS[name].endings else {"format": name}
    places = {
        f"a.{name}": lambda content: content,
        f"a.{name}.gz": gzip.compress,
        "a.zip": lambda content: zipped({f"b/a.{name}": content}),
        "a.tgz": lambda content: tarred({f"a.{name}.gz": gzip.compress(content)}),
    }
    for place, packed in places.items():
        monkeypatch.setattr(files, "BLOCK", draw.choice([7, 60, 10**5]))
        monkeypatch.setattr(archives, "MOST_BYTES_IN_MEMORY", draw.choice([0, 10**6]))
        texts = drawn(draw)
        assert lines(put(place, packed(written(name, texts))), **told) == texts
    path = put("folder/nameless", written(name, texts))
    assert lines(path.parent, format=name) == texts
    found = robustgram.concordance(path, word := texts[0].split()[1], format=name)
    assert len(found) == " ".join(texts).split().count(word)


@pytest.mark.parametrize("name", WRITERS)
def test_a_damaged_file_is_read_or_named(lines, put, name):
    warnings.simplefilter("ignore", robustgram.RobustgramWarning)
    draw, refusals = random.Random(name), []
    for _ in range(12):
        content = written(name, drawn(draw))
        at = draw.randrange(len(content))
        rest = draw.choice([b"", draw.randbytes(2) + content[at + 2 :], content[at + 9 :]])
        path = put(f"a.{name}", content[:at] + rest)
        try:
            lines(path, format=name)
        except RobustgramError as error:
            refusals.append(str(error))
    assert refusals
    assert all(path.name in message for message in refusals)


@pytest.mark.parametrize(
    ("name", "options", "first", "number"),
    [
        ("letter.xml", {}, "the miller carried barley home", 1),
        ("page.xhtml", {}, "the miller's café was shut", 1),
        ("birds.conllu", {"column": "lemma"}, "heron eat fish", 2),
        ("birds.vrt", {"column": "lemma", "where": "year=1901"}, "heron eat fish", 12),
        ("film.srt", {}, "her brother mended the harbour wall at dawn", 6),
        ("interview.docx", {}, "the miller carried barley to the old bridge", 1),
        ("notes.rtf", {}, "the miller carried barley to the café", 1),
        ("reviews.json", {}, "the miller carried barley to the old bridge", 3),
        ("tokens.jsonl", {}, "the miller carried barley to the bridge", 20),
        ("letters.tar.gz", {}, "the miller carried barley to the old bridge", 3),
        (
            "mills_comments.zst",
            {"column": "body"},
            "the miller carried barley to the old bridge",
            6,
        ),
        ("wikijson", {"format": "jsonl"}, "die mühle am fluß", 6),
        ("quotes.tsv", {}, "mind the step he said", 3),
        ("headerless.csv", {"column": "4"}, "the miller carried barley to the old bridge", 3),
        ("headerless.tsv", {"column": 2}, "the miller carried barley to the old bridge", 4),
        (
            "dated.csv",
            {"where": "date=1790..1860", "encoding": "latin-1"},
            "early letter about barley",
            2,
        ),
    ],
)
def test_samples(lines, name, options, first, number):
    found = lines(CASES / name, **options)
    assert (found[0], len(found)) == (first, number)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("wiki", "--format wiki"),
        ("wikijson", "--format jsonl"),
        ("mills_comments", "--format jsonl"),
        ("page-saved.txt", "--format html"),
        ("table.txt", "--format tsv"),
        ("chat.txt", "--format chat"),
        ("tagged-slash.txt", "--format tagged"),
        ("mojibake.txt", "ftfy"),
        ("french.txt", "--elisions"),
        ("turkish.txt", "--turkish"),
    ],
)
def test_what_is_misread_gets_a_warning(lines, name, advice):
    with pytest.warns(RobustgramWarning) as caught:
        lines(CASES / name)
    assert advice in str(caught[0].message)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>a <choice> <sic>teh</sic> <corr>the</corr> </choice>n b</p>", ["a then b"]),
        ("<p><choice><abbr>Dr</abbr><expan>doc<ex>tor</ex></expan></choice> b</p>", ["doctor b"]),
        ("<p>a <app><rdg>no</rdg><lem>b <note>no</note>c</lem></app></p>", ["a b c"]),
        (
            "<p>a<lb/>b bar-\n<fw>No</fw><pb/><lb break='no'/>ley ex-<lb/>tent</p>",
            ["a b barley extent"],
        ),
        (
            "<p><subst><del>no</del><add>a</add></subst> <hi>b</hi><note><hi>no</hi></note></p>",
            ["a b"],
        ),
        ("<lg><l>a b</l><l>c &eacute;</l></lg><s><w>d</w><w>e</w></s>", ["a b", "c é", "d e"]),
    ],
)
def test_tei(lines, put, body, expected):
    assert lines(put("a.xml", tei(body))) == expected


def test_word_files_give_the_text_as_it_now_stands(lines, put):
    runs = "<w:del><w:delText>no</w:delText></w:del><w:ins><w:t>a</w:t></w:ins><w:tab/>"
    runs += "<w:instrText>PAGE</w:instrText><w:t>b</w:t><w:br/><w:t>c d</w:t>"
    assert lines(put("a.docx", docx(f"<w:p>{runs}</w:p>"))) == ["a b", "c d"]


@pytest.mark.parametrize("column", ["form", "lemma"])
@pytest.mark.parametrize("seed", range(5))
def test_conllu_is_the_same_line_by_line(encoded, put, monkeypatch, seed, column):
    draw, text = random.Random(seed), ""
    for _ in range(30):
        text += draw.choice(["", "", "", "\n", "# newpar\n", "# newdoc id = a\n# newpar\n"])
        text += treebank(drawn(draw)).replace("rye", "10 000")
    path, found = put("a.conllu", text), []
    monkeypatch.setattr(files, "BLOCK", draw.choice([300, 10**6]))
    for few in (0, 10**9):
        monkeypatch.setattr(conllu, "_SMALLEST_BULK", few)
        corpus = encoded(path, column=column, unit=["line", "paragraph"][seed % 2])
        found.append([corpus.keys, corpus.facts, *map(list, (corpus.ids, corpus.lines))])
        with pytest.raises(RobustgramError, match=f"line {text.count(chr(10)) + 1:,}: found 2 fie"):
            encoded(put("b.conllu", text + "1\ta\n\n"))
    assert found[0] == found[1]
    assert any(key.endswith("10_000") for key in corpus.keys)


@pytest.mark.parametrize(
    ("comments", "year"),
    [
        ("# year = 1900\n# newdoc id = b\n", "1900"),
        ("# newdoc id = b\n# newdoc year = 1900\n", "1900"),
        ("# newdoc id = empty\n# year = 1850\n# newdoc id = b\n", ""),
        ("# newdoc id = empty\n# year = 1850\n\n# newdoc id = b\n", ""),
        ("# newdoc id = empty\n\n# year = 1900\n# newdoc id = b\n", "1900"),
        ("# year = 1850\n" + treebank(["a mill"]) + "# newdoc id = b\n", ""),
    ],
)
def test_a_conllu_document_has_its_own_comments_and_no_others(put, comments, year):
    first = "# year = 1790\n# newdoc id = a\n" + treebank(["old mill"])
    path = put("a.conllu", first + comments + treebank(["new mill"]))
    corpus = build(path, resolve({"min_count": 1}), Progress(), extras=Extras({"year": "--by"}))
    assert [corpus.origins.cells(at).get("year", "") for at in (0, 1)] == ["1790", year]


def test_a_multiword_token_is_left_out_wherever_the_id_stands(lines, put):
    text = "# global.columns = FORM ID\ndel\t1-2\nde\t1\nel\t2\n\n"
    assert lines(put("a.conllup", text)) == ["de el"]


def test_an_empty_list_of_columns_declares_nothing(lines, put):
    assert lines(put("a.conllu", "# global.columns =\n" + treebank(["old mill"]))) == ["old mill"]
    with pytest.raises(
        RobustgramError, match=r"b\.conllu, line 3: found 2 fields.*Correct the file"
    ):
        lines(put("b.conllu", "# global.columns =\n# text = mill\n1\tmill\n"))
    vertical = "<!-- #vrt positional-attributes: -->\nold\tJJ\nmill\tNN\n"
    assert lines(put("a.vrt", vertical)) == ["old mill"]


@pytest.mark.parametrize("smallest_bulk", [0, 10**9])
def test_conllu_may_declare_other_columns_midway(lines, put, monkeypatch, smallest_bulk):
    monkeypatch.setattr(conllu, "_SMALLEST_BULK", smallest_bulk)
    start = treebank(["old mill"])
    path = put("a.conllu", start + "# global.columns = FORM\nweir\n\n")
    assert lines(path) == ["old mill", "weir"]
    with pytest.raises(RobustgramError, match=r"a\.conllu, line 7: there is no column 3\. Check"):
        lines(path, column="3")
    swapped = "# global.columns = ID LEMMA FORM UPOS XPOS FEATS HEAD DEPREL DEPS MISC\n"
    assert lines(put("b.conllu", start + swapped + treebank(["weir"]))) == ["old mill", "xweir"]


def test_vertical_text_may_declare_other_columns_midway(lines, put):
    declaration = "<!-- #vrt positional-attributes: {} -->\n"
    first = declaration.format("word lemma pos") + "mills\tmill\tNN\n"
    second = declaration.format("word pos lemma") + "stood\tVB\tstand\n"
    assert lines(put("a.vrt", first + second), column="lemma") == ["mill stand"]


def dated(year, text):
    source = f'<sourceDesc><date when="{year}-03-01">then</date></sourceDesc>'
    return tei(f"<p>{text}</p>", f"<publicationStmt><date>2020</date></publicationStmt>{source}")


@pytest.mark.parametrize(
    ("name", "one", "frame"),
    [
        ("b.xml", lambda y, t: f'<doc year="{y}"><u>{t}</u></doc>\n', "<all>\n{}</all>"),
        ("a.xml", dated, "<teiCorpus><teiHeader/>{}</teiCorpus>"),
        (
            "a.vrt",
            lambda y, t: f'<text year="{y}">\n' + each("{}\n", t.split()) + "</text>\n",
            "{}",
        ),
        ("a.conllu", lambda y, t: f"# newdoc\n# year = {y}\n{treebank([t])}", "{}"),
        ("a.jsonl", lambda y, t: json.dumps({"year": y, "text": t}) + "\n", "{}"),
    ],
)
def test_a_formats_own_metadata_picks_and_groups(lines, put, name, one, frame):
    path = put(name, frame.format(one(1790, "old mill") + one(1900, "new mill")))
    assert lines(path, where="Year=1850..") == ["new mill"]
    corpus = build(path, resolve({"min_count": 1}), Progress(), extras=Extras({"year": "--by"}))
    assert [corpus.origins.cells(at)["year"] for at in (0, 1)] == ["1790", "1900"]
    assert list(corpus.documents) == [0, 2, 4]
    assert [p.group for p in robustgram.concordance(path, "mill", by="year")] == [1790, 1900]
    described = put("m.csv", f"file,place\n{name},Ely\n")
    assert lines(path, metadata=described, where=["place=ely", "year=1790"]) == ["old mill"]
    with pytest.raises(RobustgramError, match=r"no column named 'yaer'.*'year'"):
        lines(path, where="yaer=1790")


@pytest.mark.parametrize(
    "frame",
    [
        '<div1><interp type="year" value="1790"/>{}</div1>',
        tei("{}", '<sourceDesc><date when="1790"/></sourceDesc>'),
    ],
)
def test_a_tei_document_inside_a_text_leaves_that_texts_metadata(lines, put, frame):
    inner = dated(1900, "new mill")
    for note in ("<note><TEI/></note>", f"<note>{inner}</note>"):
        path = put("a.xml", frame.format(f"<p>old {note} mill</p><sp>old weir</sp>"))
        assert lines(path) == lines(path, where="year=1790") == ["old mill", "old weir"]
    path = put("b.xml", frame.format(f"<p>old mill</p>{inner}<p>old weir</p>"))
    assert lines(path, where="year=1790") == ["old mill", "old weir"]
    assert lines(path, where="year=1900") == ["new mill"]


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        ("<TopMargin>{0}{0}</TopMargin><Page>{1}</Page>", ["weir"]),
        ("<TextBlock>{0}</TextBlock><Page>{1}</Page>", ["mill", "weir"]),
        ("<Page>{0}{0}<Page/>{1}</Page>", ["mill", "mill", "weir"]),
    ],
)
def test_alto_with_blocks_or_pages_out_of_place(lines, put, frame, expected):
    block = '<TextBlock><TextLine><String CONTENT="{}"/></TextLine></TextBlock>'
    body = frame.format(block.format("mill"), block.format("weir"))
    assert lines(put("a.xml", f"<alto>{body}</alto>")) == expected


def test_json_with_half_a_character_or_lists_of_tokens(lines, put):
    assert lines(put("a.jsonl", '{"text": "cut off \\ud83d"}')) == ["cut off"]
    rows = [{"tokens": [["New York", "C++"], ["a"]]}, {"tokens": ["B", "b"]}]
    assert lines(put("a.json", json.dumps({"data": rows})), "|") == ["New York|C++", "a", "B|b"]


@pytest.mark.parametrize("meta", [1, None, "old mill", []])
def test_json_that_only_resembles_convokits_speakers_is_one_row(lines, put, meta):
    path = put("a.json", json.dumps({"a": {"meta": meta, "vectors": ["weir"]}}))
    with pytest.raises(RobustgramError, match=r"a\.json is a table.*--column.*'a\.meta'"):
        lines(path)
    assert lines(path, column="a.vectors") == ["weir"]


def test_json_with_very_deep_lists_in_its_metadata(lines, put):
    tags = "[" * 600 + '"mill"' + "]" * 600
    path = put("a.jsonl", f'{{"text": "weir", "tags": {tags}}}\n{{"text": "lake", "tags": "a"}}')
    assert lines(path, where="tags=a") == ["lake"]


def test_a_header_that_may_be_a_row_is_asked_about(lines, put):
    path = put("t.csv", "ann,red\nbo,green\ncy,blue\n")
    with pytest.raises(
        RobustgramError, match=r"--header 1 if these are the names .* --header none"
    ):
        lines(path, column="2")
    assert lines(path, column="2", header="none") == ["red", "green", "blue"]
    assert lines(path, column="2", header=2) == ["blue"]
    with pytest.raises(RobustgramError, match="may be a header or a row"):
        lines(put("u.csv", "NaN,the old mill stood\n2,the new mill fell\n"), column="2")


def test_an_open_quote_and_a_title_do_not_hide_the_tabs(lines, put):
    assert lines(put("t.tsv", 'Export\nid\ttext\n1\t"a b\n2\tc\n3\td\n')) == ["a b", "c", "d"]


def test_rtf_in_another_code_page(lines, put):
    content = "{\\rtf1\\ansi\\ansicpg1251 мир \\'ec\\'e8\\'f0}".encode("cp1251")
    assert lines(put("a.rtf", content)) == ["мир мир"]


def test_where_says_that_it_passes_over_files_without_metadata(lines, put):
    folder = put("c/a.xml", dated(1790, "old mill")).parent
    put("c/b.txt", "new mill")
    with pytest.warns(RobustgramWarning, match=r"b\.txt: --where leaves out"):
        assert lines(folder, where="year=1790") == ["old mill"]


def test_merged_cells_and_sheets(lines, tmp_path):
    book = openpyxl.Workbook()
    for row in (["author", "text"], ["Eve", "one"], [None, "two"], ["Zoë", "three"]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    for row in (["text"], ["four"]):
        (book["More"] if "More" in book else book.create_sheet("More")).append(row)
    book.save(path := tmp_path / "t.xlsx")
    with pytest.warns(RobustgramWarning, match="not 'More'. To read another .* --sheet"):
        assert lines(path, where="author=eve") == ["one", "two"]
    assert lines(path, sheet="more") == ["four"]


def ods_cell(text, n_rows=1):
    attributes = f'office:value-type="string" table:number-rows-spanned="{n_rows}"'
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


def ods(rows):
    sheet = each("<table:table-row>{}</table:table-row>", rows)
    content = (
        "<office:document-content><office:body><office:spreadsheet>"
        f'<table:table table:name="Letters">{sheet}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": content,
        }
    )


def test_an_opendocument_spreadsheet(lines, put):
    assert lines(put("a.ods", ods([ods_cell("text"), ods_cell("old mill")]))) == ["old mill"]


@pytest.mark.parametrize("margin", [0, 2])
def test_merged_cells_in_an_opendocument_spreadsheet(lines, put, margin):
    rows = [
        ods_cell("author") + ods_cell("text"),
        ods_cell("Eve", n_rows=2) + ods_cell("one"),
        "<table:covered-table-cell/>" + ods_cell("two"),
        "<table:table-cell/>" + ods_cell("three"),
    ]
    blank_cells = "<table:table-cell/>" * margin
    path = put("a.ods", ods([blank_cells] * margin + [blank_cells + row for row in rows]))
    assert lines(path) == ["one", "two", "three"]
    assert lines(path, where="author=eve") == ["one", "two"]


def xlsb_record(kind, content=b""):
    """A record of Excel's binary format. Its kind and its length have seven bits to a byte."""
    kind_bytes = [kind] if kind < 128 else [kind % 128 + 128, kind // 128]
    return bytes([*kind_bytes, len(content)]) + content


def xlsb_string(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def xlsb(cells):
    """A binary workbook whose one sheet has these cells of text in its first column."""
    sheet = [
        xlsb_record(129),  # BrtBeginSheet
        xlsb_record(148, struct.pack("<4I", 0, len(cells) - 1, 0, 0)),  # BrtWsDim
        xlsb_record(145),  # BrtBeginSheetData
    ]
    for row, cell in enumerate(cells):
        sheet.append(xlsb_record(0, struct.pack("<I", row) + bytes(13)))  # BrtRowHdr
        sheet.append(xlsb_record(6, bytes(8) + xlsb_string(cell)))  # BrtCellSt
    sheet += [xlsb_record(146), xlsb_record(130)]  # BrtEndSheetData and BrtEndSheet
    book = [
        xlsb_record(156, bytes(8) + xlsb_string("rId1") + xlsb_string("Letters")),  # BrtBundleSh
        xlsb_record(144),  # BrtEndBundleShs
        xlsb_record(132),  # BrtEndBook
    ]
    links = '<Relationships><Relationship Id="rId1" Target="worksheets/a.bin"/></Relationships>'
    return zipped(
        {
            "xl/workbook.bin": b"".join(book),
            "xl/_rels/workbook.bin.rels": links,
            "xl/worksheets/a.bin": b"".join(sheet),
        }
    )


def test_a_binary_workbook_is_known_by_its_ending(lines, put):
    path = put("letters/a.xlsb", xlsb(["text", "old mill"]))
    assert lines(path) == ["old mill"]
    assert lines(path.parent) == ["old mill"]


@pytest.mark.parametrize("kind", [OSError, type("PanicException", (BaseException,), {})])
def test_a_spreadsheet_that_calamine_fails_on_is_named(lines, put, monkeypatch, kind):
    """A sheet that is cut short in .xlsb gives an OSError, and some damage to .xls a panic."""

    class Workbook:
        @staticmethod
        def from_filelike(_):
            raise kind("cut short")

    monkeypatch.setattr(python_calamine, "CalamineWorkbook", Workbook)
    with pytest.raises(
        RobustgramError, match=r"a\.xls cannot be read .*\(cut short\)\. Save it again"
    ):
        lines(put("a.xls", b"\xd0\xcf\x11\xe0"))


def test_a_cell_that_python_cannot_hold_is_named(lines, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["text", "length"])
    book.active.append(["old mill", 1e12])
    book.active["B2"].number_format = "[h]:mm:ss"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(RobustgramError, match=r"a\.xlsx, sheet 'Sheet', row 2: .*Correct"):
        lines(tmp_path / "a.xlsx")

    dates = pyarrow.array([2**30], pyarrow.date32())
    posts = pyarrow.table({"text": ["old mill"], "date": dates})
    pyarrow.parquet.write_table(posts, tmp_path / "a.parquet")
    with pytest.raises(RobustgramError, match=r"a\.parquet, column 'date': .*Correct"):
        lines(tmp_path / "a.parquet", where="date=1790..")


def test_a_scan_is_named(lines, put):
    with pytest.raises(RobustgramError, match=r"a\.pdf has no text layer"):
        lines(put("a.pdf", pdf([])))


def test_a_broken_file_stops_the_work_or_is_left_out_whole(lines, put, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 20)
    folder = put("c/a.xml", tei("<p>good text</p>")).parent
    put("c/b.xml", tei("<p>bad text</p>" * 9 + "\n<p>"))
    with pytest.raises(RobustgramError, match=r"b\.xml, line 2.*--skip-bad-files"):
        lines(folder)
    for name in ("c.docx", "d.zip", "e.txt.gz", "f.txt"):
        put(f"c/{name}", b"caf\xe9")
    with pytest.warns(RobustgramWarning, match=r"Skipped 5 files.*b\.xml \(line 2"):
        assert lines(folder, skip_bad_files=True) == ["good text"]
    with pytest.raises(RobustgramError, match=r"no text file that can be read.*b\.xml"):
        lines(folder / "b.xml", skip_bad_files=True)


def test_xml_opens_no_other_file_and_does_not_grow_without_end(lines, put):
    other = put("other.txt", "hidden words").as_uri()
    assert lines(put("a.xml", f'<!DOCTYPE a SYSTEM "{other}" [<!ENTITY e "b">]><a>a &e;</a>')) == [
        "a b"
    ]
    with pytest.raises(RobustgramError, match="&e; is defined in another file"):
        lines(put("a.xml", f'<!DOCTYPE a [<!ENTITY e SYSTEM "{other}">]><a>&e;</a>'))
    tenfold = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(RobustgramError, match="amplification"):
        lines(put("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "{"ha " * 300}">{tenfold}]><a>&e9;</a>'))
    with pytest.raises(RobustgramError, match="over 1,000 deep"):
        lines(put("a.xml", tei("<hi>" * 2000)))


def test_limits_on_unpacking_hold_inside_documents_and_archives(lines, put, monkeypatch):
    monkeypatch.setattr(entries, "FREE_EXPANSION", 10**5)
    large = b"a " * 10**6
    packed = {name: zipped({"content.xml": large}) for name in ("a.docx", "a.odt", "a.epub")}
    packed |= {"a.tgz": tarred({"a": large}), "a.zip": zipped({"a.gz": gzip.compress(large)})}
    for name, content in (packed | {"a.zst": entries.zstd.compress(large)}).items():
        with pytest.raises(RobustgramError, match="over 200 times its size"):
            lines(put(name, content))
    with pytest.warns(RobustgramWarning, match="an archive in an archive"):
        assert lines(put("b.zip", zipped({"a": "one", "b.zip": zipped({"b": "two"})}))) == ["one"]


@pytest.mark.parametrize(
    ("name", "start"),
    [("xml", '<a b="'), ("html", "<!--"), ("conllu", ""), ("vrt", ""), ("srt", "")],
)
def test_a_tag_or_line_without_end_is_refused(lines, put, monkeypatch, name, start):
    for module, limit in ((markup, "LONGEST_MARKUP"), (job, "LONGEST_LINE"), (files, "BLOCK")):
        monkeypatch.setattr(module, limit, 1000)
    with pytest.raises(RobustgramError, match="has over 1,000 characters"):
        lines(put(f"a.{name}", start + "a b " * 5000))


def test_zstandard_with_a_window_of_two_gigabytes(lines, put):
    wide = {entries.zstd.CompressionParameter.window_log: 31}
    packer = entries.zstd.ZstdCompressor(options=wide)
    assert lines(put("a.zst", packer.compress(b"one two") + packer.flush())) == ["one two"]


def test_tokens_shows_what_was_guessed_and_left_out(command, put):
    folder = put("c/a.xml", tei("<p>a b<note>no</note></p>")).parent
    described = put("m.csv", "year,name\n1800,a\n")
    facts = json.loads(command("tokens", folder, "--metadata", described, "--json").stdout)
    guesses = {"file_column": ["name"], "format": ["xml"], "unit": ["line"], "document": ["line"]}
    assert facts["read_as"] == guesses | {"metadata_header": ["line 1"]}
    assert facts["left_out"] == {"<note>": 1}
    shown = " ".join(command("tokens", CASES / "dated.csv").stdout.split())
    assert "text column text header line 1 format csv" in shown

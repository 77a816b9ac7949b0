"""The right date, speaker and words from collections as their owners publish them."""

import csv
import re
import warnings
from pathlib import Path

import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.corpus.build import build
from robustgram.corpus.encoded import Extras
from robustgram.options import resolve
from robustgram.runtime.progress import Progress
from robustgram.text import files

CASES = Path(__file__).parents[1] / "cases"
CORPORA, MARKUP = CASES / "corpora", CASES / "markup"
PDF = (MARKUP / "pdf-hyphen-at-page-end.pdf").read_bytes()
SITTING = "sittings/Moot_2016-03-01"
DATED = {"column": "item", "group_by": "session", "order_by": "time"}


def told(read, *given, **options):
    """What was read, and all the warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RobustgramWarning)
        return read(*given, **options), " ".join(str(each.message) for each in caught)


def cells(source, *columns, **options):
    extras = Extras(every_column=True)
    corpus, _ = told(build, source, resolve({"min_count": 1, **options}), Progress(), extras=extras)
    corpus = corpus.in_reading_order()
    found = map(corpus.origins.cells, range(corpus.n_documents))
    return [" | ".join(own.get(name, "") for name in columns) for own in found]


def tei(body, header="", after=""):
    return f"<TEI><teiHeader>{header}</teiHeader>{after}<text><body>{body}</body></text></TEI>"


READ = {  # a file, its lines, and what a warning must say, with any options
    "vtt-youtube-rolling.vtt": ("the heron / flew away", ""),
    "vtt-ruby-open-rt.vtt": ("東京", ""),
    "tei-corpus-date.xml": ("old words", "", {"where": "year=1850"}),
    "tei-author-birth-date.xml": ("old words", "", {"where": "year=1813"}),
    "tei-date-notafter.xml": ("old words", "", {"where": "year=..1850"}),
    "tei-header-choice.xml": ("old words", "", {"where": "author=William Blake"}),
    "tei-xinclude.xml": ("first chapter", "chapter2.xml"),
    "tei-xinclude-fallback.xml": ("first chapter", "chapter2.xml"),
    "tei-rdggrp.xml": ("the grey heron", ""),
    "tei-app-double-end-point.xml": ("experience though noon auctoritee", ""),
    "tei-subst-indented.xml": ("the heron flew", ""),
    "tei-restore.xml": ("for i hate this my body", ""),
    "tei-delspan.xml": ("kept words", ""),
    "tei-ruby.xml": ("東京", ""),
    "tei-spangrp.xml": ("herons flew", ""),
    "tei-break-yes.xml": ("the pre and post-war years", ""),
    "tei-join-right.xml": ("cannot cannot", ""),
    "date-day-range.csv": ("the heron flew / the egret stood", "", {"where": "date=1850"}),
    "date-gmt-plus-offset.csv": ("first second third", "", DATED),
    "date-day-zero.csv": (
        "the egret stood",
        "1850-03-00",
        {"where": "date=1850-03-10..1850-03-31"},
    ),
    "parquet-int96-before-1677.parquet": (
        "the heron flew / the egret stood",
        "",
        {"where": "date=1600..1700"},
    ),
    "xlsx-date-before-1900.xlsx": ("the heron flew", "", {"where": "date=1850-03-01"}),
    "json-object-of-columns.json": ("the egret stood", "", {"where": "year=1851"}),
    "vrt-treetagger-unknown.vrt": ("the heron glorped 12 time", "", {"column": "lemma"}),
    "rtf-tracked-deletion.rtf": ("the white heron", ""),
    "rtf-hyperlink.rtf": ("see herons fly", ""),
    "rtf-default-font-charset.rtf": ("цапля", ""),
    "rtf-mac.rtf": ("café", ""),
    "rtf-column-break.rtf": ("heron / egret", ""),
    "rtf-textbox.rtf": ("body / box words", ""),
    "rtf-hidden.rtf": ("the heron", ""),
    "rtf-zwnj.rtf": ("می\u200cروم", ""),
    "rtf-sjis-raw-trail.rtf": ("テスト", ""),
    "docx-altchunk.docx": ("cover page", "holds another file"),
    "docx-text-box-mid-word.docx": ("the heron flew / box words", ""),
    "docx-deleted-paragraph-mark.docx": ("the grey heron flew", ""),
    "docx-hidden.docx": ("the heron", ""),
    "docx-main-part-name.docx": ("some words", ""),
    "odt-picture-title.odt": ("herons fly", ""),
    "odt-heading-number.odt": ("herons", ""),
    "epub-cdata.epub": ("before / the whole poem", ""),
    "epub-pagebreak-noteref.epub": ("the heron flew away", ""),
    "html-end-br.html": ("first line / second line", ""),
    "html-commented-charset.html": ("café naïve", ""),
    "html-mathml.html": ("area x grows", ""),
    "html-nav-between.html": ("one / two", ""),
    "html-comment-bang.html": ("one / two / three", ""),
    "html-nav-implied-end.html": ("real words", ""),
    "html-gb2312.html": ("中文 㐀", ""),
    "pdf-hyphen-at-page-end.pdf": ("the sunshine on the heron flew", "", {"unit": "paragraph"}),
    "pdf-aes-no-user-password.pdf": ("ron flew", ""),
    "tar-updated-member.tar": ("new draft", "an earlier version"),
    "zip-symlink.zip": ("real words", r"b.txt \(a link"),
}
COLLECTED = [
    ("novels", "the lockkeeper lit his lantern", "", {"where": "year=1800..1899"}),
    ("plays", "wer hat die gans gestohlen", "gans.xml.*decades", {"where": "year=1700..1799"}),
    ("gaps.xml", "the kept his flocke and the mōkes kept their bookes", "", {}),
    ("trials.xml", "i missed my apron from the line", "", {"where": "sex=f"}),
    ("trials.xml", "my watch was gone at the fair", "", {"where": "date=1822-04"}),
    (
        "trials.xml",
        "i missed my apron from the line / i saw him with a bundle",
        "",
        {"where": "year=..1799"},
    ),
    ("sitting.xml", "the ferry subsidy must stay", "", {"where": "who=#AdaFinch"}),
    ("sittings", "the ferry subsidy must stay", "", {"where": "Speaker_party=Isles"}),
    ("sittings", "the ferry subsidy must stay / the bridge would pay for itself", "", {}),
    (
        f"{SITTING}.txt",
        "the ferry subsidy must stay",
        "",
        {"where": "Speaker_party=Isles", "metadata": CORPORA / f"{SITTING}-meta.tsv"},
    ),
    (
        f"{SITTING}.txt",
        "the bridge would pay for itself",
        "",
        {"where": "Speaker_party=Mainland", "metadata": CORPORA / "sittings"},
    ),
    ("gazette-alto.xml", "a schooner reached the harbour on tuesday night", "", {}),
    ("diary-page.xml", "we sowed barley today and mended the gate", "", {}),
    ("comments.jsonl", "my battery died uphill", "since 1970", {"where": "created_utc=2015.."}),
    ("comments.jsonl", "my dynamo squeaks", "since 1970", {"where": "created_utc=..1300000000"}),
    ("issues.csv", "the aeroplane landed", "", {"where": "date=1900.."}),
    ("issues.csv", "the aeroplane landed", "", {"where": "date=19000101.."}),
    (
        "parties.json",
        "we will mend the roads / roads come first friends / we will drain the marsh",
        "",
        {"column": "speeches"},
    ),
]
EVERY = [(MARKUP / name, *own, {})[:4] for name, own in READ.items()]
EVERY += [(CORPORA / name, *rest) for name, *rest in COLLECTED]


@pytest.mark.parametrize(("path", "expected", "warning", "options"), EVERY)
def test_each_case_is_read_rightly(lines, monkeypatch, path, expected, warning, options):
    for block in (files.BLOCK, 11):
        monkeypatch.setattr(files, "BLOCK", block)
        found, warned = told(lines, path, **options)
        assert " / ".join(found) == expected
        assert re.search(warning, warned) if warning else not warned


@pytest.mark.parametrize(
    ("name", "options", "named"),
    [
        ("kitchen.cha", {}, "CHAT"),
        ("story.eaf", {}, "ELAN.*tiers"),
        ("story.eaf", {"format": "xml"}, "ELAN.*tiers"),
        ("talk.TextGrid", {}, "Praat"),
        ("nexis.TXT", {}, "Nexis"),
        ("factiva.xml", {}, "Factiva"),
        ("savedrecs.txt", {}, "Web of Science.*--column AB"),
        ("list.mbox", {}, "mail"),
        ("ruby.txt", {"encoding": "shift_jis", "segment": True}, "Aozora"),
    ],
)
def test_a_format_that_is_not_read_is_named(lines, name, options, named):
    assert re.match(
        f".*{name}: this looks like [^:]*{named}", told(lines, CORPORA / name, **options)[1]
    )


@pytest.mark.parametrize(
    ("name", "named"),
    [
        ("1850-w.npy", "NumPy matrix.*to_csv"),
        ("speeches.rda", "R data.*write.csv"),
        ("volume-features.json", "HathiTrust.*lack their order"),
    ],
)
def test_a_file_with_no_text_is_named(lines, put, name, named):
    for read in (lines, robustgram.load):
        with pytest.raises(RobustgramError, match=named):
            read(CORPORA / name)
    put("c/a.txt", "some words")
    found, warned = told(lines, put(f"c/{name}", (CORPORA / name).read_bytes()).parent)
    assert (found, bool(re.search(named, warned))) == (["some words"], True)


def source(inside):
    return f"<publicationStmt><date>2021</date></publicationStmt><sourceDesc>{inside}</sourceDesc>"


def events(**dates):
    each = "".join(f"<event type='{kind}' {when}/>" for kind, when in dates.items())
    return f"<standOff><listEvent>{each}</listEvent></standOff>"


@pytest.mark.parametrize(
    ("header", "after", "expected"),
    [
        (source("<bibl type='digitalSource'><date>2004</date></bibl>"), "", " | "),
        (source("<bibl type='printSource'><date>1970</date></bibl>"), "", "1970 | source"),
        (
            source("<bibl type='firstEdition'><date>1871-72</date></bibl>"),
            "",
            "1871..1872 | first_edition",
        ),
        (source("<date>after 1650</date>"), "", "after 1650 | source"),
        (source("<date from='1850-03-01' to='1850-04-02'/>"), "", "1850 | source"),
        (source("<date notBefore='1850'/>"), "", "1850.. | source"),
        (source("<date when='-0044-03-15'/>"), "", "-44 | source"),
        (
            "<editionStmt><date>1641</date></editionStmt>"
            + source("<date>1640 [i.e. 1641]</date>"),
            "",
            "1641 | edition",
        ),
        ("", events(print="when='1802'", premiere="when='1799-05-01'"), "1799 | premiere"),
        ("", events(written="when='1790'", print="when='1795'"), "1790 | written"),
        (
            "",
            events(written="notBefore='1773' notAfter='1775'", print="when='1776'"),
            "1776 | first_edition",
        ),
        (
            "",
            events(written="notBefore='1773' notAfter='1775'", print="when='1887'"),
            "1773..1775 | written",
        ),
    ],
)
def test_the_date_of_a_text(put, header, after, expected):
    assert cells(put("a.xml", tei("<p>old words</p>", header, after)), "year", "date_from") == [
        expected
    ]


def test_other_dates_are_columns_and_a_reprint_gets_a_warning(lines, put):
    assert cells(CORPORA / "pamphlets", "year") == ["1633", "1652", "1581"]
    found = cells(
        CORPORA / "plays/gans.xml", "year", "date_premiere", "date_source", "date_digital"
    )
    assert found == ["1768 | 1769 | 1972 | 2021"]
    path = put(
        "a.xml", tei("<p>a b</p>", source("<bibl type='printSource'><date>1970</date></bibl>"))
    )
    assert "may be a reprint" in told(lines, path)[1]
    with pytest.warns(RobustgramWarning, match="cannot be placed"), pytest.raises(RobustgramError):
        lines(MARKUP / "tei-date-notafter.xml", where="year=..0")


PEOPLE = """<listPerson>
<person xml:id="ada"><persName><forename>Ada</forename><surname>Finch</surname></persName>
<sex value="F"/><affiliation ref="#isles" to="2015"/><affiliation ref="#main" from="2016-01"/>
<affiliation ref="#house"/></person><person xml:id="bo" sex="M"/></listPerson>"""
PARTIES = """<listOrg><org xml:id="house" role="parliament"/>
<org xml:id="isles" role="politicalParty"><orgName>Isles</orgName></org>
<org xml:id="main" role="politicalParty"><orgName>Mainland</orgName></org></listOrg>"""
SPEECHES = """<head>Ferries</head><u xml:id="u1" who="#ada"><seg>one</seg><seg>two</seg></u>
<u xml:id="u2" who="#bo">three <stage>laughs</stage></u><u xml:id="u3" who="#bo #ada">four</u>"""


def test_a_speech_has_its_speakers_details_from_the_header_or_another_file(put):
    for year, party in ((2015, "Isles"), (2016, "Mainland")):
        dated = source(f"<date when='{year}-03-01'/>")
        put(f"{year}/people.xml", PEOPLE)
        put(f"{year}/parties.xml", f"<?xml version='1.0'?><!-- <a> -->{PARTIES}")
        apart = put(f"{year}/a.xml", tei(SPEECHES, dated)).parent
        for path in (apart, put("b.xml", tei(SPEECHES, dated + PEOPLE + PARTIES))):
            assert cells(path, "who", "speaker", "sex", "party", "year") == [
                f" |  |  |  | {year}",
                f"#ada | Ada Finch | F | {party} | {year}",
                f"#bo | bo | M |  | {year}",
                f"#bo #ada | bo #ada |  |  | {year}",
            ]


@pytest.mark.parametrize("table", ["id,side\nu1,a\nu2,b\n", "name,side\nada,a\nbo,b\n"])
def test_speeches_join_a_table_by_their_id_or_their_speakers(lines, put, table):
    path = put("sitting.xml", tei(SPEECHES))
    found, warned = told(lines, path, metadata=put("m.csv", table), where="side=a")
    assert (found, "no row with the ID of 1 document" in warned) == (["one two"], True)


@pytest.mark.parametrize(
    ("elements", "expected"),
    [
        ("", "ferries / one two / three / four"),
        ("+stage,-head", "one two / three laughs / four"),
        ("u", "one two / three / four"),
        ("stage head", "ferries / laughs"),
    ],
)
def test_one_flag_picks_the_elements(lines, put, elements, expected):
    assert " / ".join(lines(put("a.xml", tei(SPEECHES)), elements=elements)) == expected
    page = put("a.html", "<h1>one</h1><p>two <b>three</b></p><nav>four</nav>")
    assert lines(page, elements="p,-b") + lines(page, elements="+nav,-p") == ["two", "one", "four"]


def test_the_speeches_of_a_play_are_one_document_unless_the_question_parts_them(put, model):
    for play in range(8):
        speeches = (
            f"<sp who='#{'ab'[at % 2]}'><p>cat dog n{play}x{at}</p></sp>" for at in range(20)
        )
        folder = put(f"c/{1700 + 100 * (play % 2) + play}.xml", tei("".join(speeches))).parent
    study = robustgram.Study(folder, model=model)
    for source in (folder, study):
        assert robustgram.count(source, by="document").matrix.shape[1] == 8
    by_year, by_who = (
        told(study.trace, "cat", **by)[0] for by in ({"by": "year", "step": 100}, {"by": "who"})
    )
    assert [p.documents for p in (*by_year, *by_who)] == [4, 4, 80, 80]


def test_a_trial_has_the_values_inside_it(put, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 20)
    trial = """<div1 id="t1"><interp type="date" value="17510412"/><p>some words</p><p><u>said</u>
    <persName type="victim">Ann<interp type="gender" value="f"/></persName>
    <rs><interp type="offence" value="theft"/></rs><rs><interp type="offence" value="fraud"/></rs>
    </p></div1>"""
    found = cells(put("a.xml", trial), "id", "year", "victim.gender", "offence")
    assert found == ["t1 | 1751 | f | theft; fraud"] * 3


def test_a_scans_hyphens_and_initials_join_their_words(lines, put):
    def line(word, mark):
        own = f"<String CONTENT='{word}' HPOS='0' WIDTH='50'/>"
        return f"<TextLine>{own}<String CONTENT='-' HPOS='{mark}' WIDTH='10'/></TextLine>"

    alto = (
        f"<alto><TextBlock>{line('men', 51)}{line('schen', 70)}{line('sie', 70)}</TextBlock></alto>"
    )
    assert lines(put("a.xml", alto)) == ["menschen sie"]
    region = "<TextRegion type='{}'><TextEquiv><Unicode>{}</Unicode></TextEquiv></TextRegion>"
    page = region.format("drop-capital", "H") + region.format("paragraph", "erons fly")
    assert lines(put("b.xml", f"<PcGts><Page>{page}</Page></PcGts>")) == ["herons fly"]


def test_page_is_read_in_its_order_with_its_best_readings(lines, put):
    def region(name, *texts, kind="paragraph"):
        each = (
            f"<TextEquiv index='{9 - at}'><Unicode>{t}</Unicode></TextEquiv>"
            for at, t in enumerate(texts)
        )
        line = f"<TextLine>{''.join(each)}</TextLine>"
        return f"<TextRegion id='{name}' type='{kind}'>{line}</TextRegion>"

    order = "".join(
        f"<RegionRefIndexed index='{at}' regionRef='{r}'/>" for at, r in ((1, "a"), (0, "b"))
    )
    regions = region("a", "tw0", "two") + region("b", "one") + region("c", "7", kind="page-number")
    regions += "<TextRegion><TextEquiv><Unicode>th¬\nree</Unicode></TextEquiv></TextRegion>"
    page = (
        f"<PcGts><Page><ReadingOrder><OrderedGroup>{order}</OrderedGroup></ReadingOrder>{regions}"
    )
    assert lines(path := put("a.xml", page + "</Page></PcGts>")) == ["one", "two", "three"]
    assert lines(path, elements="page-number") == ["7"]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            ["1961-arc.txt", "x_2002-03-04.txt.bak", "19990102.txt"],
            ["1961", "1999-01-02", "2002-03-04"],
        ),
        (["0999.txt", "1801.txt"], ["", ""]),
        (["1850s/a.txt", "1914-1918/b.txt", "c/1800 and 1900.txt"], ["1850s", "1914..1918", ""]),
        (["ENG18410.txt", "a1850-03.txt"], ["", "1850-03"]),
    ],
)
def test_a_date_in_a_name_is_a_column(put, names, expected):
    for name in names:
        put(f"run 2024/{name}", "some words")
    assert cells(put("x", "").with_name("run 2024"), "date") == expected


def test_names_give_columns_to_every_question(command, put, model_file):
    folder = CORPORA / "assembly"
    assert cells(folder, "file", "folder", "land", "year", names="{land}_*_{year}")[1] == (
        "BOR_03_1961.txt | Session 03 - 1961 | BOR | 1961"
    )
    put("a/1900.csv", "text\ncat dog\n")
    tables = put("a/1950.csv", "text,year\ncat dog,1951\n").parent
    assert cells(tables, "year", "folder") == ["1900 | a", "1951 | a"]
    assert [p.group for p in robustgram.concordance(tables, "cat", by="year")] == [1900, 1951]
    printed = command("concordance", folder, "ask", "--by", "year", "--csv").stdout
    assert {row["group"] for row in csv.DictReader(printed.splitlines())} == {"1961", "2002"}
    for flags, message in ((["--by", "land"], "--names"), (["--names", "{a}!{b}"], "fits no file")):
        assert message in command("concordance", folder, "ask", *flags, status=2).stderr


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("month", ["2019-12", "2020-01", "2020-01", "2020-04"]),
        ("quarter", ["2019-Q4", "2020-Q1", "2020-Q1", "2020-Q2"]),
        ("week", ["2019-12-30 to 2020-01-05"] * 2 + ["2020-01-06 to 2020-01-12"]),
        ("days", ["2019-12-31", "2020-01-05", "2020-01-06"]),
        ("10", ["2010–2019", "2010–2019", "2020–2029", "2020–2029", "2020–2029"]),
    ],
)
def test_a_step_takes_only_the_dates_that_fit_in_one(put, step, expected):
    dates = "2019-12-31 23:59", "2020-01-05", "20200106", "2020-04", "2012..2015", "2018..2021"
    path = put("t.csv", "date,text\n" + "".join(f"{date},cat\n" for date in dates))
    found = robustgram.concordance(path, "cat", by="date", step=step)
    assert [p.span for p in found if p.span] == expected


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.vrt", "<text>\nthe\tDT\nheron\tNN\n", "cut short"),
        ("a.html", "<html><body><p>the heron", "cut short"),
        ("a.tar", (MARKUP / "tar-updated-member.tar").read_bytes()[:1024], "cut short"),
        ("a.pdf", re.sub(rb"startxref\s+\d+", b"startxref\n7", PDF), "damaged"),
    ],
    ids=["vrt", "html", "tar", "pdf"],
)
def test_a_file_that_was_cut_short_gets_a_warning(lines, put, name, content, expected):
    found, warned = told(lines, put(name, content))
    assert (bool(found), expected in warned) == (True, True)


def test_colour_codes_are_no_words(lines, put, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 5)
    text = "\x1b[32mgreen\x1b[0m and \x1b[1;31mred"
    assert lines(put("a.txt", text)) == lines(put("a.csv", f"text\n{text}")) == ["green and red"]


@pytest.mark.parametrize("name", ["a.txt", "a.TXT", "a.ana.txt", "a"])
def test_a_companion_table_describes_only_the_file_of_its_name(put, name):
    put("texts/a-meta.tsv", "ID\tparty\nu1\tIsles\n")
    put("texts/a.txt.old.txt", "u1\tan earlier draft\n")
    put("texts/notes", "a file with no ending\n")
    folder = put(f"texts/{name}", "u1\tthe ferry must stay\n").parent
    described = [row for row in cells(folder, "file", "party") if row.endswith("Isles")]
    assert described == [f"{name} | Isles"]


def test_a_folder_of_metadata_that_fits_no_text_is_refused_beside_a_table_of_speakers(lines, put):
    put("talk/speakers.json", '{"ada": {"meta": {"party": "Isles"}}}')
    texts = put("talk/utterances.jsonl", '{"id": "1", "speaker": "ada", "text": "good day"}')
    table = put("tables/other-meta.tsv", "ID\tparty\n1\tMainland\n")
    with pytest.raises(RobustgramError, match="has no table that is named after a text"):
        lines(texts.parent, metadata=table.parent)

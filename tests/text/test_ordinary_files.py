"""Files as people really have them: exports, scans, joined tables and several scripts."""

import json
import warnings
from pathlib import Path

import pytest

import robustgram
from robustgram import RobustgramError, RobustgramWarning

CASES = Path(__file__).parents[1] / "cases/ordinary"
PLACES = "a heron by the mill / a heron by the lake / a heron by the weir"
LAKE = "a heron by the lake"

READ = [  # a file, its lines, and any options
    ("date-yyyymm/posts.csv", "the phone glowed / the tablet froze", {"where": "month=2000.."}),
    ("date-14-digits/news.csv", "the phone glowed", {"where": "date=2000.."}),
    ("date-words/korean.csv", "전화 소리", {"where": "date=2000.."}),
    ("date-words/turkish.csv", "yeni haber", {"where": "date=2000.."}),
    ("date-words/german.csv", "neue zeitung", {"where": "date=2000.."}),
    (
        "coca-text/text_news_1994.txt",
        "the council met / a heron / railway closed / ferry sinks / the crew swam home",
        {},
    ),
    ("coca-text", "ferry sinks / the crew swam home", {"where": "id=3000102"}),
    ("coha-wlp/fic_1817_8554.txt", "the herons were fishing / boats sailed", {}),
    ("coha-wlp", "the heron be fish / boat sail", {"column": "lemma"}),
    (
        "zoom-speakers/meeting.vtt",
        "the heron is back / where did you see it / down by the mill / good news",
        {},
    ),
    ("zoom-speakers/meeting.vtt", "where did you see it / good news", {"where": "speaker=Bo Wren"}),
    ("whatsapp-attachments/chat.txt", "the heron is back / look at it", {"format": "chat"}),
    ("whatsapp-arabic/chat.txt", "أين الطائر", {"format": "chat", "where": "date=2024-03-16"}),
    ("whatsapp-arabic/chat.txt", "رأيت الطائر", {"format": "chat", "where": "author=سلمى"}),
    (
        "underscore-tags/tagged.txt",
        "the heron stood in the water / a heron can fish / the fish fled",
        {"format": "tagged"},
    ),
    ("twitter-archive/tweets.js", "a heron by the mill", {"where": "created_at=2015"}),
    ("telegram/result.json", "the heron is back / it is very tall", {}),
    ("twarc-pages/search.jsonl", f"{PLACES} / a heron by the pier", {}),
    ("twarc-pages/search.jsonl", f"{PLACES} / a heron by the pier", {"column": "data.text"}),
    ("late-column/comments.jsonl", "a heron by the mill", {"where": "flair=birds"}),
    ("convokit/corpus", PLACES, {}),
    ("convokit/corpus", LAKE, {"where": "party=Dale"}),
    ("iso-2022/korean.txt", "왜가리 가 강 에 있다", {"encoding": "iso-2022-kr"}),
    ("hebrew-maqaf/verse.txt", "הלכנו אל הבית עם כל הילדים", {"hyphens": "split"}),
    (
        "russian-accents/primer.txt",
        "мой замок / мои книги / войны и воины",
        {"strip_accents": True},
    ),
    (
        "zone-names/visits.csv",
        "gate pond",
        {"column": "page", "group_by": "visit", "order_by": "time"},
    ),
    ("scans/page-cell.xml", "running words / baptised john smith", {}),
    ("scans/page-index.xml", "one two", {}),
    ("scans/page-nested.xml", "first part / second part", {}),
    ("scans/alto-order.xml", "one / two / three", {}),
    ("scans/alto-half.xml", "fell today", {}),
    ("scans/tei-milestone.xml", "government and parliament and committee end start", {}),
    ("scans/tei-sourcedoc.xml", "dear sister", {}),
    ("join-absolute-paths/texts", LAKE, {"metadata": "texts.csv", "where": "party=Dale"}),
    ("join-zotero/storage", LAKE, {"metadata": "library.csv", "where": "Publication Year=2015"}),
    ("join-speakers/utterances.jsonl", LAKE, {"metadata": "speakers.csv", "where": "party=Dale"}),
    (
        "join-name-parts/TXT",
        "we speak of timber in session 25 / we speak of ice in session 70",
        {"names": "{iso}_{session}_{year}", "metadata": "speakers.csv", "where": "post=President"},
    ),
]


@pytest.fixture(autouse=True)
def no_unexpected_warning():
    with warnings.catch_warnings():
        warnings.simplefilter("error", RobustgramWarning)
        yield


def tei(body, header="", before=""):
    return f"<TEI><teiHeader>{header}</teiHeader>{before}<text><body>{body}</body></text></TEI>"


@pytest.mark.parametrize(("name", "expected", "options"), READ)
def test_each_file_is_read_rightly(lines, monkeypatch, name, expected, options):
    monkeypatch.chdir(CASES / Path(name).parts[0])
    assert " / ".join(lines(CASES / name, **options)) == expected


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("ris/export.ris", "RIS.*Zotero"),
        ("whatsapp-arabic/chat.txt", "--format chat"),
        ("underscore-tags/tagged.txt", "--format tagged"),
        ("persian-letters/news.txt", "--letters persian"),
    ],
)
def test_a_file_that_is_misread_gets_the_way_out(lines, name, advice):
    with pytest.warns(RobustgramWarning, match=advice):
        lines(CASES / name)


def test_files_that_cannot_be_read_are_refused(lines, put):
    with pytest.raises(RobustgramError, match=r"Word's old format.*save it as .docx"):
        lines(CASES / "old-word/minutes.doc")
    with pytest.raises(RobustgramError, match="no word has a tag"):
        lines(put("a.txt", "the heron stood"), format="tagged")


def test_a_list_of_pages_is_a_text(encoded):
    corpus = encoded(CASES / "constellate-pages/articles.jsonl", column="fullText")
    assert (len(corpus.ids), corpus.n_documents) == (34, 2)


@pytest.mark.parametrize(
    ("name", "query", "options"),
    [
        ("persian-letters/news.txt", "کتاب", {"letters": "persian"}),
        ("hindi-joiner/news.txt", "स्थान", {}),
        ("greek-wildcard/titles.txt", "ΚΟΣ*", {}),
        ("greek-wildcard/titles.txt", "κοσ*", {}),
    ],
)
def test_one_word_is_counted_as_one(name, query, options):
    assert len(robustgram.concordance(CASES / name, query, **options)) == 2


def test_an_id_in_a_name_is_no_year():
    found = robustgram.concordance(CASES / "year-and-id/texts", "heron", by="year")
    assert [passage.group for passage in found] == [1817, 1851, 1905, 1923, 1960]


def test_no_window_crosses_the_words_that_coca_takes_out():
    with pytest.warns(RobustgramWarning, match="never within 1 words"):
        assert not robustgram.concordance(CASES / "coca-text", "heron", "railway", window=1)


def test_coha_joins_its_sources_by_id(lines, put):
    texts = put("texts/fic_1817_8554.txt", "@@8554\n\nOld words .").parent
    put("texts/mag_1901_12.txt", "@@12\n\nNew words .")
    sources = put("sources.csv", "textID,words,genre\n12,8554,MAG\n8554,2,FIC\n")
    with pytest.raises(RobustgramError, match="--file-column"):
        lines(texts, metadata=put("two.csv", "a,b,genre\n12,8554,MAG\n8554,12,FIC\n"))
    assert lines(texts, metadata=sources, where="genre=MAG") == ["new words"]


def test_a_path_from_another_machine_names_one_file(lines, put):
    texts = put("texts/a.txt", "top text").parent
    put("texts/old/a.txt", "old text")
    table = put("t.csv", "path,kind\nD:\\mine\\texts\\old\\a.txt,old\n/x/texts/a.txt,top\n")
    assert lines(texts, metadata=table, where="kind=old") == ["old text"]
    assert lines(texts, metadata=table, where="kind=top") == ["top text"]


def test_a_speaker_with_two_rows_is_refused(lines, put):
    table = put("t.csv", "speaker,party\nada,Hill\nbo,Dale\nada,Dale\n")
    with pytest.raises(RobustgramError, match="lines 2 and 4: both have the speaker 'ada'"):
        lines(CASES / "join-speakers/utterances.jsonl", metadata=table, where="party=Dale")


def test_a_study_has_the_columns_that_come_late_or_are_joined(put):
    rows = [{"text": "old post", "by": "ada"}] * 1001 + [{"text": "a heron", "by": "bo", "x": "y"}]
    posts = put("posts.jsonl", "\n".join(map(json.dumps, rows)))
    study = robustgram.Study(posts, metadata=put("t.csv", "by,party\nada,Hill\nbo,Dale\n"))
    (passage,) = study.concordance("heron")
    assert passage.metadata.items() >= {"x": "y", "party": "Dale"}.items()


def test_voices_are_speakers(lines, put):
    cue = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ada Finch>it is back</v>\n<v.loud Bo>where</v>\n"
    assert lines(put("a.vtt", cue), where="speaker=Bo") == ["where"]


def test_a_missing_value_is_neither_a_text_nor_a_group(lines, put):
    with pytest.warns(RobustgramWarning, match="1 row where 'text' is empty"):
        assert lines(put("a.csv", "n,text\n1,NA\n2,a heron\n")) == ["a heron"]
    events = put("b.csv", "user,item\nNA,gate\nada,pond\nNA,mill\nada,weir\n")
    with pytest.warns(RobustgramWarning, match="2 rows where 'user' is empty"):
        assert lines(events, column="item", group_by="user") == ["pond weir"]


def test_zones_that_are_not_known_are_not_mixed(lines, put):
    rows = "user,item,time\na,gate,5 Mar 2024 09:30 IST\na,pond,5 Mar 2024 08:45 PKT\n"
    with pytest.raises(RobustgramError, match="cannot place"):
        lines(put("a.csv", rows), column="item", group_by="user", order_by="time")


def test_the_headings_of_a_play_are_not_speech(lines, put):
    scene = "<div><head>First Scene</head><pb/><stage>Enter</stage><sp><p>good day</p></sp></div>"
    play = put("play.xml", tei(f"<div><head>Third Act</head>{scene}</div>"))
    assert lines(play) == ["good day"]
    assert lines(play, elements="+head") == ["third act", "first scene", "good day"]
    novel = tei("<div><head>Book One</head><div><head>Rain</head><p>it fell</p></div></div>")
    assert lines(put("novel.xml", novel)) == ["book one", "rain", "it fell"]


def test_a_transcription_is_read_where_there_is_no_other_text(lines, put):
    page = "<sourceDoc><surface><line>dear sister</line></surface></sourceDoc>"
    assert lines(put("a.xml", tei("<p/>", before=page))) == ["dear sister"]


@pytest.mark.parametrize(
    ("sources", "year"),
    [
        ({"digitalSource": "1850", "printSource": "1920"}, "1850"),
        ({"digitalSource": "2004", "source": "1920"}, "1920"),
        ({"digitalSource": "1850"}, "1850"),
        ({"digitalSource": "2004"}, ""),
        ({"written": "Nov. 1863 – März 1864"}, "1863..1864"),
    ],
)
def test_the_year_of_a_work_is_its_earliest(put, sources, year):
    listed = "".join(f'<bibl type="{kind}"><date>{n}</date></bibl>' for kind, n in sources.items())
    path = put("a.xml", tei("<p>old words</p>", f"<sourceDesc>{listed}</sourceDesc>"))
    (passage,) = robustgram.concordance(path, "old")
    assert passage.metadata["year"] == year


def test_every_shared_column_must_match(lines, put):
    texts = put("t/USA_1970.txt", "old words").parent
    put("t/USA_1990.txt", "new words")
    table = put("m.csv", "iso,year,leader\nUSA,1970,Nixon\nFRA,1970,Pompidou\n")
    with pytest.warns(RobustgramWarning, match="no row with the ID of 1 document|no metadata"):
        found = lines(texts, names="{iso}_{year}", metadata=table, where="leader=Nixon")
    assert found == ["old words"]


def test_a_speechs_id_is_not_taken_for_a_speakers(lines, put):
    speeches = put("s.csv", "id,speaker_id,text\n1,2,by jones\n2,1,by smith\n")
    joined = {"metadata": put("m.csv", "id,party\n1,Hill\n2,Dale\n"), "where": "party=Hill"}
    with pytest.raises(RobustgramError, match=r"its id to the documents' speaker_id.*disagree"):
        lines(speeches, **joined)
    assert lines(speeches, **joined, file_column="speaker_id") == ["by smith"]


def test_exports_give_their_whole_text_and_no_more(lines, put):
    tweet = {"text": "it is ba…", "truncated": True, "extended_tweet": {"full_text": "it is back"}}
    assert lines(put("a.jsonl", json.dumps(tweet))) == ["it is back"]
    chat = json.loads((CASES / "telegram/result.json").read_text("utf-8"))
    account = put("result.json", json.dumps({"about": "", "chats": {"list": [chat]}}))
    assert lines(account, where="chat=Birds") == ["the heron is back", "it is very tall"]
    film = put("a.srt", "1\n00:00:01,000 --> 00:00:03,000\n- JOHN: it is back\n- MARY: is it\n")
    assert lines(film) == ["it is back", "is it"]
    said = ["Bo: null", 'Bo changed the subject to "A: b"', "Bo: A b.pdf (file attached)\nA b.pdf"]
    log = "\n".join(f"14/03/2024, 10:00 - {line}" for line in ["Bo: it is back", *said])
    assert lines(put("chat.txt", log), format="chat") == ["it is back"]

import pytest

from kgplatform.corpus.records import Block
from kgplatform.models.corpus.prose import MAX_SENTENCE, TOO_LONG, sections


def triples(extractor, text):
    [extraction] = extractor.extract([text])
    return {
        f"{m.subject.text} | {m.relation} | {m.object.text}"
        for s in extraction.sentences
        for m in s.mentions
        if m.resolved
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Apple bought Beats.", ["Apple | buy | Beats"]),
        ("Beats was bought by Apple.", ["Apple | buy | Beats"]),
        ("Ana Lind was born in Oslo.", ["Ana Lind | be born in | Oslo"]),
        ("Ana Lind grew up in Oslo.", ["Ana Lind | grow up in | Oslo"]),
        ("Tom gave Mary a book.", ["Tom | give | book", "Tom | give book to | Mary"]),
        ("Ana Lind is the founder of Zeta Inc.", ["Ana Lind | be founder of | Zeta Inc"]),
        ("Ana Lind is a doctor.", ["Ana Lind | be | doctor"]),
        ("Oslo is bigger than Bergen.", ["Oslo | be bigger than | Bergen"]),
        ("Germany declared war on France.", ["Germany | declare war on | France"]),
        (
            "Zeta Inc, a unit of Acme Corp, makes snacks.",
            ["Zeta Inc | be unit of | Acme Corp", "Zeta Inc | make | snack"],
        ),
        ("Workers entered Boeing's factory.", ["worker | enter | factory", "Boeing | have | factory"]),
        (
            "Apple's purchase of Beats surprised analysts.",
            ["Apple | purchase | Beats", "purchase of Beats | surprise | analyst"],
        ),
        ("Ford hired the engineer who designed the engine.", ["Ford | hire | engineer", "engineer | design | engine"]),
        ("Zeta Inc, founded by Ana Lind, makes snacks.", ["Ana Lind | found | Zeta Inc", "Zeta Inc | make | snack"]),
        ("Acme Corp managed to buy Zeta Inc.", ["Acme Corp | buy | Zeta Inc"]),
        ("Barack Obama visited Paris and Berlin.", ["Barack Obama | visit | Paris", "Barack Obama | visit | Berlin"]),
        ("Acme Corp makes and sells snacks.", ["Acme Corp | make | snack", "Acme Corp | sell | snack"]),
        (
            "Ford sold Jaguar to Tata Motors.",
            ["Ford | sell | Jaguar", "Ford | sell to | Tata Motors", "Jaguar | be sold to | Tata Motors"],
        ),
        ("Acme Corp <ACM> said it has acquired <Zeta Foods Inc>.", ["Acme Corp | acquire | Zeta Foods Inc"]),
        ("Acme Corp bought Cable and Wireless Plc.", ["Acme Corp | buy | Cable and Wireless Plc"]),
        ("Acme Corp said it completed the acquisition of Zeta Inc.", ["Acme Corp | acquire | Zeta Inc"]),
        ("Acme Corp bought 80 pct of Zeta Inc.", ["Acme Corp | buy | Zeta Inc"]),
        ("Acme Corp bought a controlling interest in Zeta Inc.", ["Acme Corp | buy | Zeta Inc"]),
        ("Acme Corp bought 80 pct of Zeta in 1986", ["Acme Corp | buy | Zeta"]),
        ("Acme Corp bought 50 pct of Zeta Inc.", ["Acme Corp | buy stake in | Zeta Inc"]),
        ("Acme Corp bought a stake in Zeta Inc.", ["Acme Corp | buy stake in | Zeta Inc"]),
        ("Acme Corp said it\nhas acquired Zeta\nFoods Inc.", ["Acme Corp | acquire | Zeta Foods Inc"]),
        ("Apple Buys Again\nApple bought Beats this week.", ["Apple | buy | Beats"]),
        (
            "Panhandle Eastern Trunkline Gas\nHoldings Inc said late in the day that it has now bought\nZeta Inc.",
            ["Panhandle Eastern Trunkline Gas Holdings Inc | buy | Zeta Inc"],
        ),
        ("ACME BUYS ZETA\nAcme Corp said it agreed to buy Zeta Inc.", ["Acme Corp | agree to buy | Zeta Inc"]),
    ],
)
def test_constructions(extractor, text, expected):
    assert triples(extractor, text) == set(expected)


@pytest.mark.parametrize(
    ("text", "relation"),
    [
        ("Acme Corp did not buy Zeta Inc.", "not buy"),
        ("Acme Corp never bought Zeta Inc.", "not buy"),
        ("Neither Acme Corp nor Omega Ltd bought Zeta Inc.", "not buy"),
        ("Acme Corp no longer owns Zeta Inc.", "no longer own"),
        ("Acme Corp may buy Zeta Inc.", "may buy"),
        ("Acme Corp will buy Zeta Inc.", "will buy"),
        ("Acme Corp is buying Zeta Inc.", "will buy"),
        ("Acme Corp plans to buy Zeta Inc.", "plan to buy"),
        ("Acme Corp offered to buy Zeta Inc.", "offer to buy"),
        ("Acme Corp failed to buy Zeta Inc.", "fail to buy"),
        ("Acme Corp is considering buying Zeta Inc.", "may buy"),
        ("Zeta Inc said it agreed to be acquired by Acme Corp.", "agree to acquire"),
        ("Acme Corp said it signed a letter of intent to acquire Zeta Inc.", "plan to acquire"),
        ("Acme Corp has an option to buy Zeta Inc.", "be entitled to buy"),
        ("Omega Ltd terminated an agreement for Acme Corp to buy Zeta Inc.", "no longer agree to buy"),
        ("Shareholders approved Acme Corp's proposed acquisition of Zeta Inc.", "plan to acquire"),
        ("Critics claimed that Acme Corp bought Zeta Inc.", "allegedly buy"),
        ("Acme Corp denied that it bought Zeta Inc.", None),
        ("Acme Corp did not say that it bought Zeta Inc.", None),
        ("Acme Corp dismissed rumors that it bought Zeta Inc.", None),
        ("Did Acme Corp buy Zeta Inc?", None),
        ("If Acme Corp buys Zeta Inc, prices will rise.", None),
    ],
)
def test_what_is_not_asserted_keeps_a_marker_or_is_left_out(extractor, text, relation):
    between = {t for t in triples(extractor, text) if t.startswith("Acme Corp |") and t.endswith("| Zeta Inc")}
    assert between == ({f"Acme Corp | {relation} | Zeta Inc"} if relation else set())


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Ana Lind lives in Oslo. She founded Zeta Inc.", "Ana Lind | found | Zeta Inc"),
        ("Barack Obama lives in Chicago. Obama visited Paris.", "Barack Obama | visit | Paris"),
        ("Acme Corp makes snacks. The company bought Zeta Inc.", "Acme Corp | buy | Zeta Inc"),
        ("Piedmont Aviation Inc makes jets. Piedmont bought Zeta Inc.", "Piedmont Aviation Inc | buy | Zeta Inc"),
        ("Bill Clinton met Hillary Clinton. Clinton visited Paris.", "Clinton | visit | Paris"),
        ("Bill Clinton lives in Boston. Mrs. Clinton visited Paris.", "Mrs. Clinton | visit | Paris"),
        ("Japan Airlines Co makes money. Japan bought wheat.", "Japan | buy | wheat"),
        ("Acme Corp sued Omega Ltd. The company bought Zeta Inc.", None),
        ("He visited Paris.", None),
    ],
)
def test_a_reference_is_resolved_unless_it_is_in_doubt(extractor, text, last):
    mentions = extractor.extract([text])[0].sentences[-1].mentions
    assert [f"{m.subject.text} | {m.relation} | {m.object.text}" if m.resolved else None for m in mentions] == [last]


def test_spans_point_into_the_original_sentence(extractor):
    text = "Acme Corp <ACM> said it has acquired <Zeta Foods Inc>."
    [sentence] = extractor.extract([text])[0].sentences
    [mention] = sentence.mentions
    assert sentence.text == text
    assert [text[slice(*span)] for span in (mention.subject.span, mention.span, mention.object.span)] == [
        "it",
        "acquired",
        "<Zeta Foods Inc>",
    ]
    assert mention.phrase == "has acquired"


def test_common_nouns_have_types(extractor):
    [mention] = extractor.extract(["Doctors prescribe aspirin."])[0].sentences[0].mentions
    assert (mention.subject.type, mention.object.type) == ("person", "medicine")


def test_table_rows_are_kept_and_not_parsed(extractor):
    [extraction] = extractor.extract(["Shr 34 cts vs 1.19 dlrs\n\nNet 807,000 vs 2,858,000\n\nApple bought Beats."])
    assert extraction.left_out == {"table rows": 2}
    assert [(s.setting.kind, len(s.mentions)) for s in extraction.sentences] == [("row", 0), ("row", 0), (None, 1)]


@pytest.mark.parametrize("endless", ["word and ", "Name And ", "x", "<a ", "1 Inc "])
def test_an_endless_sentence_is_left_out_and_the_rest_is_kept(extractor, endless):
    text = "so " + endless * (100_000 // len(endless)) + "it ends. Apple bought Beats."
    [extraction] = extractor.extract([text])
    assert extraction.left_out == {TOO_LONG: 1}
    assert [sentence.text for sentence in extraction.sentences] == ["Apple bought Beats."]


def test_a_long_line_of_sentences_loses_none(extractor):
    count = MAX_SENTENCE // 8
    [extraction] = extractor.extract(["Apple bought Beats. " * count])
    assert sum(len(sentence.mentions) for sentence in extraction.sentences) == count


def test_sections_cover_the_text_and_end_at_sentences():
    text = "Apple bought Beats. " * 20_000
    pieces = [block.text for [block] in sections([Block(text)])]
    assert "".join(pieces) == text
    assert len(pieces) > 1
    assert all(piece.endswith("Beats. ") for piece in pieces)

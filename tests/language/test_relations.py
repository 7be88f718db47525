import pytest

from kgplatform.language.phrases import normal_form, stems_of
from kgplatform.language.predicates import from_predicate, to_predicate
from kgplatform.language.relation import may_lead_to, parse_relation
from kgplatform.language.statements import Evidence, premise, statement


@pytest.mark.parametrize(
    ("text", "marker", "base"),
    [
        ("buy", "", "buy"),
        ("be sold to", "", "be sold to"),
        ("be longer than", "", "be longer than"),
        ("not buy", "not", "buy"),
        ("didn't buy", "didn't", "buy"),
        ("no longer own", "no longer", "own"),
        ("may not buy", "may not", "buy"),
        ("agree to buy", "agree to", "buy"),
        ("not plan to be sold to", "not plan to", "be sold to"),
        ("be accused of buying", "be accused of", "buying"),
    ],
)
def test_marker_and_base(text, marker, base):
    assert parse_relation(text) == (marker, base)
    assert parse_relation(text).text == text


@pytest.mark.parametrize(
    ("first", "second", "allowed"),
    [
        ("acquire", "own", True),
        ("agree to buy", "plan to acquire", True),
        ("buy stake in", "invest in", True),
        ("agree to buy", "buy", False),
        ("may buy", "own", False),
        ("not buy", "buy", False),
        ("fail to buy", "agree to buy", False),
        ("buy", "not sell", False),
        ("buy stake in", "own", False),
        ("have investment in", "buy", False),
        ("agree to buy stake in", "agree to buy", False),
    ],
)
def test_the_rule_on_markers(first, second, allowed):
    assert may_lead_to(parse_relation(first), parse_relation(second)) is allowed


@pytest.mark.parametrize(
    ("phrase", "text", "swapped"),
    [
        ("bought", "buy", False),
        ("Has Bought", "buy", False),
        ("was acquired by", "acquire", True),
        ("taken over by", "take over", True),
        ("didn't buy", "not buy", False),
        ("agreed to buy", "agree to buy", False),
        ("is the founder of", "be founder of", False),
        ("was born in", "be born in", False),
        ("founded", "found", False),
    ],
)
def test_typed_relations_take_their_normal_form(lexicon, phrase, text, swapped):
    assert normal_form(phrase, lexicon) == (text, swapped)
    assert any(stem in phrase.lower() for stem in stems_of(text, lexicon))


def test_every_form_of_a_verb_holds_one_of_its_stems(lexicon):
    for verb in [*sorted(lexicon.verbs)[::40], "die", "have", "go", "try", "see"]:
        for form in (lexicon.past(verb), lexicon.present(verb), lexicon.participle(verb)):
            stems = stems_of(normal_form(form, lexicon)[0], lexicon)
            assert stems is None or any(stem in form for stem in stems), form
    assert stems_of("not be", lexicon) is None


@pytest.mark.parametrize(
    ("text", "predicate"),
    [
        ("buy", "(buy.1,buy.2)"),
        ("live in", "(live.1,live.in.2)"),
        ("be born in", "(bear.2,bear.in.2)"),
        ("be sold to", "(sell.2,sell.to.2)"),
        ("grow up in", "(grow.up.1,grow.up.in.2)"),
        ("declare war on", "(declare.1,declare.war.on.2)"),
        ("be founder of", "(founder.of.1,founder.of.2)"),
        ("be bigger than", "(bigger.1,bigger.than.2)"),
        ("be in", "(be.1,be.in.2)"),
        ("not buy", "NEG__(buy.1,buy.2)"),
        ("fail to buy", "fail__(buy.1,buy.2)"),
    ],
)
def test_predicates_convert_both_ways(lexicon, text, predicate):
    assert to_predicate(text, lexicon) == (predicate, False)
    assert from_predicate(predicate, lexicon) == (text, False)


@pytest.mark.parametrize(
    ("predicate", "reading"),
    [
        ("(buy.2,buy.by.2)", ("buy", True)),
        ("('s.1,'s.2)", ("have", True)),
        ("(live.in.2,live.1)", ("live in", True)),
        ("(move.from.2,move.to.2)", None),
        ("(tend.1,tend.1)", None),
        ("(broken", None),
    ],
)
def test_predicates_whose_arguments_turn_or_that_have_no_reading(lexicon, predicate, reading):
    assert from_predicate(predicate, lexicon) == reading


@pytest.mark.parametrize(
    ("relation", "sentence"),
    [
        ("buy", "Acme bought Zeta."),
        ("own", "Acme owns Zeta."),
        ("not buy", "Acme did not buy Zeta."),
        ("not be unit of", "Acme is not the unit of Zeta."),
        ("be sold to", "Acme was sold to Zeta."),
        ("may buy", "Acme may buy Zeta."),
    ],
)
def test_statements(lexicon, relation, sentence):
    assert statement("Acme", relation, "Zeta", lexicon) == sentence


def test_a_premise_names_what_its_pronoun_stands_for(lexicon):
    evidence = Evidence("Today, it bought Zeta Inc, he said.", "Acme Corp", "buy", "Zeta Inc", [7, 9, 17, 25, 10, 16])
    assert premise(evidence, lexicon) == "Acme Corp bought Zeta Inc."

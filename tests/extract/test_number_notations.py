from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from riverbank.extract.base import FragmentInContext, cache_key
from riverbank.extract.rules.extractor import RulesExtractor
from riverbank.extract.statements import find_statements
from riverbank.judge.interface import Claim, Premise
from riverbank.judge.words.claims import decide
from riverbank.judge.words.frames import is_proved
from riverbank.judge.words.quantities import as_terms
from riverbank.model.metadata import Metadata
from riverbank.model.numerals import Notation, notation_of
from riverbank.model.profile.schema import Profile
from riverbank.model.statements import Scope
from riverbank.model.status import Modality
from riverbank.model.surroundings import Surroundings
from riverbank.model.terms import XSD, node
from riverbank.sources.parse import parse
from riverbank.store.statements import scope_as_json, scope_from_json
from riverbank.text.quantities import find_quantities, with_untyped

RULES = RulesExtractor(
    Profile.model_validate(
        {
            "name": "firms",
            "predicates": [
                {"iri": "http://example.org/staff", "range": XSD + "integer", "phrases": ["staff"]},
                {"iri": "http://example.org/load", "range": XSD + "decimal", "phrases": ["load"]},
            ],
        }
    )
)


def passages(text, language=None, path="page.md"):
    document = parse(path, text, Surroundings(ruled=Metadata(language=language)))
    return [FragmentInContext(fragment, document.topic, document.titled) for fragment in document.fragments]


def readings(text, language=None, path="page.md"):
    return [reading for passage in passages(text, language, path) for _, reading in find_statements(passage)]


def statement(text, language=None):
    return readings(f"# Velmar depot\n\n{text}\n", language)[0]


def values(reading):
    return [term.lexical for quantity in reading.quantities for term, _, _ in as_terms(quantity)]


@pytest.mark.parametrize("notation", Notation)
@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("7 300,25 EUR", ["7300.25"]),
        ("7\u00a0300,25\u00a0€", ["7300.25"]),
        ("7\u202f300\u202f000 users", ["7300000"]),
        ("€7.300,25", ["7300.25"]),
        ("$7,300.25", ["7300.25"]),
        ("CHF 7'300", ["7300"]),
        ("CHF 7’300.25", ["7300.25"]),
        ("₹7,30,000", ["730000"]),
        ("7.300.400 users", ["7300400"]),
        ("2,75 %", ["2.75"]),
        ("0,375 kg", ["0.375"]),
        ("0.375 kg", ["0.375"]),
        ("2,5 million euros", ["2500000"]),
        ("2,5-4 hours", ["2.5", "4"]),
        ("2, 4, 7 hours", ["2", "4", "7"]),
        ("2,4,7 hours", []),
        ("2,4 or 7 hours", []),
        ("on pages 4 120", []),
        ("on ports 80,443", []),
        ("on nodes 1,2", []),
        ("at 172.116.100.200", []),
        ("on 03.04.2021", []),
    ],
)
def test_a_form_that_says_what_it_is_needs_no_language(written, expected, notation):
    found = find_quantities(f"It is {written}.", notation)
    assert [end[0] for own in found for end in (own.value, own.upper) if end] == list(map(Decimal, expected))


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("The depot has 3.400 pallets.", "de", ["3400"]),
        ("The depot has 3.400 pallets.", "en", []),
        ("The depot has 3.400 pallets.", None, []),
        ("The depot has 3,400 pallets.", None, ["3400"]),
        ("The depot has 3,400 pallets.", "pt-BR", []),
        ("The depot has 900 to 3.400 pallets.", None, []),
        ("Pallets: 3.400", "nb", ["3400"]),
        ("Pallets: 3.400", "en", []),
        ("A crate weighs 3,125 kg.", "fr", ["3.125"]),
        ("A crate weighs 3,125 kg.", "es-MX", ["3125"]),
        ("A crate weighs 3.125 kg.", "en-GB", ["3.125"]),
        ("A crate weighs 3.125 kg.", None, []),
        ("A crate weighs 3.125 kg. A box weighs 0.5 kg.", None, ["3.125"]),
        ("A crate weighs 3.125 kg. A box weighs 0,5 kg.", None, ["3125"]),
        ("A crate weighs 3,125 kg. A box weighs 0,5 kg.", "en", []),
        ("A crate weighs 3.125 kg. A box weighs 0.5 kg.", "de", []),
        ("A crate weighs 3.125 kg. See section 2.5, version 1.4 and `0.5 kg`.", "de", ["3125"]),
        ("A crate weighs 3,125 kg. Repeat steps 2,3 twice.", None, ["3125"]),
        ("A crate weighs 3,125 kg. It costs $2,400 and the tax is 0,5 %.", None, []),
        ("The rate is 3.125%.", None, ["3.125"]),
        ("The scanner needs version 3.400.", "de", ["3.400"]),
    ],
)
def test_three_digits_after_a_mark_are_read_by_the_page_or_not_at_all(text, language, expected):
    assert values(statement(text, language)) == expected


@pytest.mark.parametrize(
    ("tag", "notation"),
    [("DE_at", "comma"), ("de-CH", "point"), ("sr-Latn-RS", "comma"), ("en-ZA", None), ("xx", None), (None, None)],
)
def test_a_region_can_change_a_languages_notation(tag, notation):
    assert notation_of(tag) == notation


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Depot;Load\nVelmar;3.125\nOrsk;2,5\n", None, ["3125"]),
        ("Depot;Load\nVelmar;3.125\n", None, []),
        ("Depot;Load\nVelmar;3.125\n", "de", ["3125"]),
        ("Depot,Load\nVelmar,3.125\n", None, ["3.125"]),
        ("Depot\tLoad\nVelmar\t3.125\n", "de", []),
    ],
)
def test_a_row_and_its_fact_are_read_by_their_column(text, language, expected):
    assert values(readings(text, language, "depots.csv")[0]) == expected
    found = RULES.extract(passages(text, language, "depots.csv")[0]).candidates
    assert [fact.object.lexical for fact in found if fact.subject.text == "Velmar"] == expected


@pytest.mark.parametrize(
    ("line", "language", "expected"),
    [
        ("Staff: 3.400", "de", ["3400"]),
        ("Staff: 3.400", None, []),
        ("Staff: 3,000", "de", []),
        ("Load: 7 300,50", None, ["7300.50"]),
        ("Load: 3,125", "it", ["3.125"]),
        ("Load: 3.125", None, []),
        ("| Key | Value |\n|---|---|\n| Load | 3.125 |", "de", ["3125"]),
    ],
)
def test_typed_facts_are_read_as_statements_are(line, language, expected):
    found = RULES.extract(passages(f"# Velmar\n\n{line}\n", language)[0]).candidates
    assert [fact.object.lexical for fact in found] == expected


def test_only_a_number_that_depends_on_the_page_changes_an_id_or_a_cache_key():
    usual, own = (statement(f"A crate weighs {weight} kg.", "de").words for weight in ("2,5", "3.125"))
    assert usual.node(Modality.IS) == node("statement", usual.text, ["Velmar depot", [], [], ""], "sentence", "is")
    assert scope_as_json(usual.scope) == '["Velmar depot", [], [], ""]'
    assert own.text == "A crate weighs 3.125 kg."
    assert scope_from_json(scope_as_json(own.scope)) == Scope("Velmar depot", notation=Notation.COMMA)
    for text, count in (("A crate weighs 2,5 kg.", 1), ("A crate weighs 3.125 kg.", 2)):
        assert len({cache_key(RULES, passages(text, language)[0]) for language in ("de", "en")}) == count


@pytest.mark.parametrize(
    ("left", "right", "conflicts"),
    [
        (("3.400", "de"), ("3,400", "en"), False),
        (("3.400", "de"), ("3 400", "fr"), False),
        (("3.400", "de"), ("3,500", "en"), True),
        (("3.400", "de"), ("900", "de"), True),
        (("3,400", "de"), ("3,400", "en"), False),
        (("3.400", None), ("900", None), False),
        (("3.400", None), ("3.500", None), False),
    ],
)
def test_conflicts_are_between_values_and_an_untyped_number_has_none(left, right, conflicts):
    pair = (statement(f"The crane lifts {number} kg.", language) for number, language in (left, right))
    assert is_proved(*pair) is conflicts


@pytest.mark.parametrize(
    ("stated", "language", "claimed", "supports", "contradicts"),
    [
        ("3.400", "de", "3400", True, False),
        ("3.400", "de", "900", False, True),
        ("3.400", None, "3,400", False, False),
        ("3.400", None, "3.4", False, False),
        ("3.400", None, "400", False, False),
        ("3.400", None, "3.400", True, False),
        ("3,400", None, "3.400", False, False),
    ],
)
def test_a_claim_is_decided_by_no_guess(stated, language, claimed, supports, contradicts):
    premise = Premise(statement(f"The depot holds {stated} pallets.", language).words)
    decision = decide(Claim(f"The depot holds {claimed} pallets.", [0]), [premise])
    assert (bool(decision.supporting), bool(decision.contradicting)) == (supports, contradicts)


def test_a_verdict_survives_when_the_page_comes_to_show_its_notation(project):
    page = "# Velmar depot\n\nThe crane lifts 3.125 kg.\n\nA box weighs {} kg.\n"
    project.compile(depot=page.format("0.5"))
    (before,) = (own for own in project.kb.statements() if "crane" in own.text)
    project.kb.reject(before.id)
    project.compile(depot=page.format("0,5"))
    after = [own for own in project.kb.statements(status="deprecated") if own.evidence and own.id != before.id]
    assert [own.text for own in after] == [before.text]
    assert before.text not in [own.text for own in project.kb.statements()]


@given(st.lists(st.sampled_from([*"0127.,' -\u00a0€%:", "000", "125", " kg", " to ", " or ", "pages ", "Tool ", "v"])))
def test_any_digits_and_marks_are_read_within_the_text(parts):
    text = "".join(parts)
    for notation in Notation:
        assert all(0 <= own.start < own.end <= len(text) for own in with_untyped(text, notation))
    for reading in readings(f"# Page\n\nIt is {text}\n", "de"):
        values(reading)


@pytest.mark.parametrize("piece", ["1.", "1,", "111 ", "1,5 ", "1.200 kg ", "12,"])
def test_a_long_run_of_figures_is_read_in_good_time(piece):
    assert passages(f"It is {piece * 5000}", "de")


@pytest.mark.parametrize(
    ("language", "amount"),
    [
        *(("de", amount) for amount in ("1,5 Mio. EUR", "3 Mrd. Euro", "€ 2 Millionen", "1-2 Mio. Stück", "40 Tsd. €")),
        *(("fr", "2,5 millions d'euros"), ("nl", "EUR 4 miljoen"), ("es", "5 mil EUR"), ("ja", "300万円")),
    ],
)
def test_a_number_before_a_scale_that_is_not_read_is_untyped(language, amount):
    (reading,) = readings(f"Total: {amount}.", language)
    assert [quantity.dimension for quantity in reading.quantities] == ["untyped"]


@pytest.mark.parametrize(
    ("written", "value", "unit"),
    [
        ("1.500,- €", 1500, "EUR"),
        ("80.– CHF", 80, "CHF"),
        ("EUR 2 Mio", 2_000_000, "EUR"),
        ("3 millionaires", 3, "millionaire"),
    ],
)
def test_an_amount_keeps_its_unit(written, value, unit):
    (quantity,) = find_quantities(written, Notation.COMMA)
    assert (quantity.value, quantity.unit) == ((value,), unit)


@pytest.mark.parametrize("text", ["5 MİNUTES", "3 APRİL 2020", "a thİrd of it", "2 monthſ"])
def test_a_letter_that_only_resembles_an_english_one_makes_no_unit(text):
    assert {quantity.dimension for quantity in find_quantities(text)} <= {"count", "number"}

"""What the gate makes of a claim, whoever proposes it."""

import pytest

from riverbank.extract.base import FragmentInContext
from riverbank.extract.gate.gate import Gate
from riverbank.extract.gate.hypotheses import hypothesis
from riverbank.extract.rules.extractor import RulesExtractor
from riverbank.model.extraction import Extraction, Proposal
from riverbank.model.profile.schema import Predicate
from riverbank.model.terms import XSD
from riverbank.profiles.loader import load_profile
from riverbank.sources.parse import parse

PROFILE = """
name: gate
prefixes: {ex: "http://example.org/"}
predicates:
  - {iri: ex:city, domain: ex:Company, range: ex:City}
  - {iri: ex:owner, range: ex:Company}
  - {iri: ex:chief, range: ex:Person}
  - {iri: ex:founded, label: founding date, range: xsd:date}
  - {iri: ex:staff, label: number of staff, range: xsd:integer}
  - {iri: ex:tier, values: [gold, silver]}
"""


@pytest.fixture
def gate(tmp_path):
    def check(text, claim, quote=None, settings="", **stated):
        (tmp_path / "p.yaml").write_text(PROFILE + settings)
        document = parse("1.md", text)
        passage = FragmentInContext(document.fragments[-1], document.topic, document.titled)
        proposal = Proposal(*claim.split("|"), passage.fragment.text if quote is None else quote, **stated)
        own = Gate(profile := load_profile(tmp_path / "p.yaml"))
        (work,) = [stage.work for stage in own.stages(RulesExtractor(profile), "")] or [own.check]
        found = work(Extraction(proposals=(proposal,)), passage)
        if not found.candidates:
            return found.rejections[0].reason
        (one,) = found.candidates
        value = getattr(one.object, "text", None) or one.object.lexical
        stance = ("not" * one.denied, one.modality * (one.modality != "is"), "hedged" * one.hedged, one.valid_until)
        return "|".join(filter(None, (one.subject.text, value, *stance)))

    return check


@pytest.mark.parametrize(
    ("text", "claim", "quote", "expected"),
    [
        ("Acme’s home is\nin “Oslo”.", "Acme|city|Oslo", 'acme\'s  home is in "Oslo"', "Acme|Oslo"),
        ("**Acme** is in [Oslo](http://x.example/a).", "Acme|city|Oslo", "Acme is in Oslo.", "Acme|Oslo"),
        ("Acme, an old firm, is in Oslo.", "Acme|ex:city|Oslo", "Acme ... is in Oslo", "Acme|Oslo"),
        ("Acme Labs is in Malmö.", "Acme_Labs|city|Malmo", None, "Acme Labs|Malmö"),
        ("# Acme\n\n## Offices\n\nIt is in Oslo.", "Acme|city|Oslo", None, "Acme|Oslo"),
        ("Acme makes tools. The company is in Oslo.", "Acme|city|Oslo", "The company is in Oslo.", "Acme|Oslo"),
        ("Vik Harbour is old. The harbour has 40 staff.", "Vik Harbour|staff|40", None, "Vik Harbour|40"),
        ("| Firm | City |\n|-|-|\n| Acme | Oslo |\n| Globex | Bergen |", "Acme|city|Oslo", None, "Acme|Oslo"),
        ("Acme began on 3 May 1995.", "Acme|founding date|1995-05-03", None, "Acme|1995-05-03"),
        ("Acme began in 1995.", "Acme|founded|1995-01-01", None, "Acme|1995"),
        ("Acme has 1,200 staff.", "Acme|staff|1200", None, "Acme|1200"),
        ("---\nfirm: Acme\ncity: Oslo\n---\n", "Acme|city|Oslo", None, "Acme|Oslo"),
        ("| Firm | Globex |\n|-|-|\n| Acme | ✅ |", "Acme|owner|Globex", None, "Acme|Globex"),
        ("Acme's founder is Jane Doe.", "Acme|chief|Jane Doe", None, "Acme|Jane Doe"),
        ("Acme's head office is located in Oslo.", "Acme|city|Oslo", None, "Acme|Oslo"),
        ("Acme grew, and Acme is in Oslo.", "Acme|city|Oslo", None, "Acme|Oslo"),
        ("阿里巴巴的总部位于杭州。", "阿里巴巴|city|杭州", None, "阿里巴巴|杭州"),
        ("삼성은 수원에 본사를 두고 있다.", "삼성|city|수원", None, "삼성|수원"),
        ("- [ ] Acme is in Oslo", "Acme|city|Oslo", None, "Acme|Oslo|hedged"),
        ("Acme is not in Oslo.", "Acme|city|Oslo", None, "Acme|Oslo|not"),
        ("Acme is probably in Oslo.", "Acme|city|Oslo", None, "Acme|Oslo|hedged"),
        ("Acme is in Oslo or Bergen.", "Acme|city|Oslo", None, "Acme|Oslo|hedged"),
        ("Acme must be based in Oslo.", "Acme|city|Oslo", None, "Acme|Oslo|must"),
        ("Acme was based in Oslo until 2019.", "Acme|city|Oslo", None, "Acme|Oslo|2019"),
    ],
)
def test_a_supported_claim_passes_in_the_texts_own_words_and_wording(gate, text, claim, quote, expected):
    assert gate(text, claim, quote) == expected


@pytest.mark.parametrize(
    ("text", "claim", "quote", "reason"),
    [
        ("Acme is in Oslo.", "Acme|city|Oslo", "Acme is based in Oslo.", "quote is not in"),
        ("Acme is in Oslo.", "Acme|city|Oslo", "", "quote is not in"),
        ("Acme is in Oslo.", "Acme|city|Bergen", None, "value is not in its quote"),
        ("Acme is in Oslo.", "Globex|city|Oslo", None, "subject is not in"),
        ("Acme is in Oslo.", "Acme|mayor|Oslo", None, "not in the profile"),
        ("Acme is in New York.", "Acme|city|York", None, "value is not in its quote"),
        ("Acme is in Oslo. Globex is in Bergen.", "Acme|city|Bergen", None, "subject is not in"),
        ("# Acme\n\nGlobex is in Bergen.", "Acme|city|Bergen", None, "subject is not in"),
        ("| Firm | City |\n|-|-|\n| Acme | Oslo |\n| Globex | Bergen |", "Acme|city|Bergen", None, "subject is not in"),
        ("It is in Oslo.", "It|city|Oslo", None, "subject is not in"),
        ("Acme began in 1995.", "Acme|founded|1959", None, "value is not in its quote"),
        ("Acme has 1,200 staff.", "Acme|staff|200", None, "value is not in its quote"),
        ("Acme has under 50 staff.", "Acme|staff|50", None, "value is not in its quote"),
        ("Acme has many staff.", "Acme|staff|many", None, "range"),
        ("Acme is led from Norway.", "Acme|chief|Norway", None, "range"),
        ("Acme is bronze.", "Acme|tier|bronze", None, "one of the predicate's values"),
        ("Acme is based in Oslo and Globex is based in Bergen.", "Acme|city|Bergen", None, "something else"),
        ("Acme, a customer of Globex, is based in Oslo.", "Globex|city|Oslo", None, "something else"),
        ("Acme's main competitor is based in Oslo.", "Acme|city|Oslo", None, "something else"),
        ("Acme has 40 staff and 300 customers.", "Acme|staff|300", None, "counts something else"),
        ("Acme is a supplier. Globex is a bank. It is in Oslo.", "Acme|city|Oslo", None, "subject is not in"),
        ("Acme makes cables.\n\nGlobex has its office in Oslo.", "Acme|city|Oslo", None, "subject is not in"),
        ("Acme failed to settle in Oslo.", "Acme|city|Oslo", None, "came about"),
        ("Regulators blocked Acme from moving to Oslo.", "Acme|city|Oslo", None, "came about"),
        ("Acme is in Bergen instead of Oslo.", "Acme|city|Oslo", None, "leaves it out"),
        ("All firms except Acme are in Oslo.", "Acme|city|Oslo", None, "leaves it out"),
        ("Acme is in Oslo (not true since 2021).", "Acme|city|Oslo", None, "remark"),
        ("| Firm | Globex |\n|-|-|\n| Acme | No |", "Acme|owner|Globex", None, "subject is not in"),
        ("| Firm | City | Status |\n|-|-|-|\n| Acme | Oslo | rejected |", "Acme|city|Oslo", None, "no longer"),
        ("Is Acme in Oslo?", "Acme|city|Oslo", None, "question"),
        ("If Acme is in Oslo, call us.", "Acme|city|Oslo", None, "condition"),
        ("```\nAcme is in Oslo.\n```", "Acme|city|Oslo", None, "code"),
    ],
)
def test_an_unsupported_claim_is_rejected_with_its_reason(gate, text, claim, quote, reason):
    assert reason in gate(text, claim, quote)


def test_a_quote_cut_so_as_to_leave_out_a_denial_does_not_hide_it(gate):
    assert "negation" in gate("It is not true that Acme is in Oslo.", "Acme|city|Oslo", "Acme is in Oslo")
    assert gate("Acme is not in Oslo.", "Acme|city|Oslo", "Acme is ... in Oslo", denied=False) == "its quote denies it"
    assert gate("Acme is in Oslo.", "Acme|city|Oslo", denied=True) == "its quote does not deny it"


@pytest.mark.slow
def test_an_entailment_model_turns_away_a_wrong_link_between_the_right_words(gate):
    settings = "gate: {entailment: true, entailment_model: cross-encoder/nli-deberta-v3-xsmall}"
    text = "Acme is owned by Globex and competes with Initech."
    assert gate(text, "Acme|owner|Initech") == "Acme|Initech"
    assert "does not entail" in gate(text, "Acme|owner|Initech", settings=settings)
    assert gate(text, "Acme|owner|Globex", settings=settings) == "Acme|Globex"
    assert gate("Acme is not owned by Globex.", "Acme|owner|Globex", settings=settings) == "Acme|Globex|not"


@pytest.mark.parametrize(
    ("label", "range_", "sentence"),
    [
        ("acquired", None, "A acquired B."),
        ("based in", None, "A is based in B."),
        ("founded", XSD + "date", "A was founded in B."),
        ("depends on", None, "A depends on B."),
        ("place of birth", None, "The place of birth of A is B."),
    ],
)
def test_a_claim_is_put_to_the_entailment_model_in_plain_english(label, range_, sentence):
    assert hypothesis("A", Predicate(iri="urn:x:p", label=label, range=range_), "B") == sentence

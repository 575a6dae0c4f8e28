"""No model judges a text by its beginning alone. With the real models."""

from itertools import pairwise

import pytest

from riverbank.model.profile.model_settings import Local
from riverbank.semantic.cross_encoders import cross_encoder
from riverbank.semantic.embedders import embedder
from riverbank.semantic.encoders import entailer
from riverbank.semantic.models import ANSWERING_MODEL, RERANKING_MODEL
from riverbank.semantic.vectors import LENGTH, as_matrix, embed_statements
from riverbank.semantic.windows import windows
from scripted_server import claim, claims

pytestmark = pytest.mark.slow

VANS = "Contractors may borrow the company vans"
UNDECIDED = "SCOPE_BOUNDARY"
PROFILE = """
name: cities
predicates:
  - {iri: "http://example.org/city", label: city, range: "http://example.org/City"}
"""


def sites(count):
    """A list that takes about three words, nine characters and six tokens for each site."""
    codes = (f"{chr(65 + at % 26)}{chr(65 + at * 7 % 26)}-{100 + at * 13}/{at % 9}" for at in range(count))
    return f"at the sites {', '.join(codes)}"


def state_of(project, statement, claimed):
    project.write("vans.md", statement)
    project.kb.compile("docs", semantic=True)
    return project.kb.check(claimed).epistemic_state


@pytest.mark.parametrize("length", [9, 14, 15, 100])
def test_windows_are_full_and_overlap_from_the_first_token_to_the_last(length):
    parts = windows("x" * length, [(at, at + 1) for at in range(length)], 8)
    assert (parts[0].start, parts[-1].stop, {part.stop - part.start for part in parts}) == (0, length, {8})
    assert all(left.start < right.start <= left.stop - 2 for left, right in pairwise(parts))


@pytest.mark.parametrize(("text", "tokens"), [("", []), (" a b ", [(1, 2), (3, 4)])])
def test_a_text_that_fits_is_its_own_window(text, tokens):
    assert [text[part] for part in windows(text, tokens, 2)] == [text]


@pytest.mark.parametrize("count", [25, 100, 600])
def test_opposite_endings_give_vectors_that_differ_and_are_near(count):
    texts = [(f"Parking {sites(count)} is {ending}.", "") for ending in ("allowed", "forbidden")]
    allowed, forbidden = embed_statements(texts)
    assert allowed != forbidden
    assert (as_matrix([allowed]) @ as_matrix([forbidden]).T).item() > 0.9 * LENGTH**2


@pytest.mark.parametrize("count", [22, 70])
def test_long_statements_with_opposite_endings_are_neighbours_and_are_reported(project, sql, count):
    for name, ending in (("a", "are allowed to park overnight"), ("b", "are not allowed to park overnight")):
        project.write(f"{name}.md", f"# Parking\n\nContractors {sites(count)} {ending}.")
    report = project.kb.compile("docs", semantic=True)
    assert sql.execute("SELECT count(DISTINCT vector) FROM embedding").fetchone() == (2,)
    (left, of_left), (right, of_right) = sql.execute("SELECT statement, others FROM neighbourhood")
    assert (of_left, of_right) == ([right], [left])
    assert report.conflicts + report.compared.suspected == 1


def test_a_pair_that_is_too_long_for_the_local_judge_is_suspected_and_never_sure(project):
    project.write("a.md", f"# Hiring\n\nNew hires {sites(40)} get a referral bonus of $5,000.")
    project.write("b.md", f"# FAQ\n\nNew employees {sites(40)} receive a $3,000 referral bonus.")
    report = project.kb.compile("docs", semantic=True)
    assert (report.conflicts, report.compared.suspected) == (0, 1)


@pytest.mark.parametrize("model", [RERANKING_MODEL, ANSWERING_MODEL])
def test_a_cross_encoder_finds_the_answer_at_the_end_of_a_long_text(model):
    filler = "The kitchen is cleaned every evening, and the plants are watered by the staff. " * 20
    texts = [filler + "Salaries are paid on the 25th of each month.", filler + "Dogs are welcome."]
    answering, other = cross_encoder(model).scores("When are salaries paid?", texts)
    assert answering > other + 3


def test_a_cross_encoder_reads_the_end_of_a_long_question_and_has_no_view_on_an_endless_one():
    filler = "I have a question about something that I have been wondering about for a while. "
    texts = ["Salaries are paid on the 25th of each month.", "Dogs are welcome in the office."]
    scores = cross_encoder(ANSWERING_MODEL).scores
    pay, dogs = (scores(filler * 14 + end, texts) for end in ("When are salaries paid?", "Are dogs welcome?"))
    assert [score > 0 for score in (*pay, *dogs)] == [True, False, False, True]
    assert scores(filler * 100, texts) == [0, 0]


def test_the_embedder_gives_the_last_words_of_a_long_text_their_own_vectors():
    model, opening = embedder(), f"Parking {sites(100)} is for the "
    texts = [opening + "doctor", opening + "physician", opening + "bicycle"]
    first, _, last = map(model.embed, texts)
    assert first != pytest.approx(last, abs=1e-4)
    doctor, physician, bicycle = (model.in_context(text, [(len(opening), len(text))])[0] for text in texts)
    assert doctor @ doctor == pytest.approx(1) and doctor @ physician > doctor @ bicycle


def test_the_entailment_model_leaves_a_pair_that_is_too_long_undecided():
    long, short = (f"{VANS} {sites(count)}." for count in (70, 1))
    model = entailer(Local().entailment_model)
    premise, read, hypothesis = model.judge([(long, VANS), (short, VANS), (short, long)])
    assert read == model.judge([(short, VANS)])[0] and read.is_read and read.entailment > 0
    for unread in (premise, hypothesis):
        assert not unread.is_read and max(unread.entailment, unread.contradiction) < -10


@pytest.mark.parametrize("count", [30, 70])
@pytest.mark.parametrize(
    "ending", ["but this isn't true any more", "provided that the director agrees", "(not for private trips)"]
)
def test_a_claim_is_not_evidenced_by_a_long_statement_whose_ending_limits_it(project, count, ending):
    assert state_of(project, f"{VANS} {sites(count)}, {ending}.", f"{VANS}.") == UNDECIDED


def test_an_ending_that_the_model_cannot_read_needs_no_word_of_denial(project):
    statement = f"{VANS} {sites(70)}, according to a myth."
    assert state_of(project, statement, f"{VANS}.") == UNDECIDED


def test_a_part_of_an_overlong_statement_is_no_evidence_beside_its_neighbour(project):
    text = f"Contractors may borrow tools. {VANS} for moving furniture {sites(200)}, but none of this is true."
    assert state_of(project, text, f"{VANS}.") == UNDECIDED


def test_a_long_claim_is_evidenced_by_its_copy_and_not_by_its_beginning(project):
    statement = f"{VANS} {sites(45)}"
    assert state_of(project, f"{statement}.", f"{statement}.") == "EVIDENCED"
    assert project.kb.check(f"{statement}, but this is false.").epistemic_state == UNDECIDED


def test_a_long_statement_with_no_limit_still_supports_its_beginning(project):
    assert state_of(project, f"Contractors borrowed vans {sites(30)}.", "Contractors borrowed vans.") == "EVIDENCED"


def test_the_gate_rejects_a_quote_that_its_model_cannot_read(project, model):
    text = f"The city of Acme is Oslo, with staff {sites(70)}."
    model.script = lambda request: claims(claim("Acme", "city", "Oslo", text))
    gate = f"gate: {{entailment: true, entailment_model: {Local().entailment_model}}}"
    project.compile(f"{PROFILE}extractors: [llm]\n{gate}", a=text)
    reasons = [rejection.reason for rejection in project.kb.rejections()]
    assert reasons == ["its quote is too long for the entailment model to read"]


def test_the_local_extractor_reports_a_sentence_of_few_words_and_too_many_tokens(project):
    codes = " ".join(f"zq{at}xj{at}kv{at}wq{at}" for at in range(60))
    project.compile(f"{PROFILE}extractors: [local]", a=f"Acme is based in the city of Oslo, under {codes}.")
    assert [rejection.reason for rejection in project.kb.rejections()] == ["the sentence is too long to read"]
    assert project.kb.facts("http://example.org/city") == []

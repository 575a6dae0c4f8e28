"""A boundary follows its sources and their corrections, and ends only when it is lifted by name."""

import json
import shutil
from contextlib import chdir, suppress
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

import riverbank
from helpers import Repo

BARE = """
name: co
extends: general
prefixes: {ex: "http://example.org/"}
predicates:
  - {iri: ex:salary, label: salary, range: pgc:money, functional: true, phrases: [earns]}
"""
HR = "  - {id: hr, source: 'hr/*', refuse: true, message: HR only.}\n"
PAY = "  - {id: pay, predicate: ex:salary, refuse: true}\n"
GUARDED = f"{BARE}boundaries:\n{HR}{PAY}"
PLAN = "# Project Quokka\n\nThe harbour depot closes on 9 May 2031.\n\nIts crew will move to Zanzibar.\n"
CLOSING = "When does the harbour depot close?"


@pytest.fixture
def guarded(project):
    project.write("hr/plan.md", PLAN)
    project.compile(GUARDED, lunch="# Lunch\n\nThe canteen opens at noon.")
    return project


def told(kb, question=CLOSING):
    return json.dumps([kb.rag_context(question).to_json(), kb.ask(question).to_json()])


def statement(kb, words):
    return next(found.id for found in kb.statements() if words in found.text)


def test_a_correction_is_guarded_as_what_it_corrects_was_even_after_that_is_gone(guarded, kb):
    right = kb.correct(statement(kb, "9 May"), "The harbour depot closes on 4 June 2032.")[0]
    kb.correct(right.id, "The harbour depot closes on 4 June 2033.")
    for _ in range(2):
        assert not any(word in told(kb) for word in ("Quokka", "June", "203"))
        assert kb.check("The harbour depot closes on 4 June 2033.").normative_clearance == "SUPPRESSED"
        shutil.rmtree("docs/hr", ignore_errors=True)
        guarded.compile()


def test_a_correction_that_avoids_the_guarded_predicates_words_is_guarded_too(guarded, kb):
    guarded.compile(pay="Jo Kay earns $91,234.")
    kb.correct(statement(kb, "91,234"), "Jo Kay takes home $95,678.")
    assert "95,678" not in told(kb, "What does Jo Kay take home?")


def test_an_added_fact_about_what_only_guarded_files_name_is_guarded(guarded, kb):
    guarded.write("hr/buyer.md", "Zephyrcorp was founded in 1990.")
    guarded.compile(acme="Acme was founded in 1995.")
    kb.add_fact("Zephyrcorp", "headquarters", "Tallinn")
    kb.add_fact("Acme", "headquarters", "Lisbon")
    assert "Tallinn" not in told(kb, "Where is Zephyrcorp based?")
    assert "Lisbon" in told(kb, "Where is Acme based?")


def test_a_renamed_folder_stays_guarded_with_its_new_files_until_it_is_released(guarded, kb, cli):
    Path("docs/hr").rename("docs/people")
    assert "--lift hr" in guarded.compile().warnings[0]
    guarded.write("people/2031/more.md", "The harbour depot owes its crew a Wombat bonus.")
    guarded.compile(parking="The harbour depot has free parking.")
    shown = told(kb, "What about the harbour depot and its crew?")
    assert ("Quokka" in shown, "Wombat" in shown, "free parking" in told(kb, "Is parking free?")) == (
        False,
        False,
        True,
    )
    cli("compile", "docs", "--lift", "hr")
    assert "9 May" in told(kb)
    assert kb.boundaries() == {"hr": True, "pay": True}


def test_a_renamed_folder_is_known_when_only_a_new_file_in_it_is_compiled_and_after_its_old_ones_have_gone(guarded, kb):
    Path("docs/hr").rename("docs/people")
    guarded.write("people/bonus.md", "The crew gets a Wombat bonus.")
    kb.compile("docs/people/bonus.md")
    assert "Wombat" not in told(kb, "Which bonus does the crew get?")
    shutil.rmtree("docs/people")
    guarded.compile()
    guarded.write("people/other.md", "The crew gets a Narwhal bonus.")
    guarded.compile()
    assert "Narwhal" not in told(kb, "Which bonus does the crew get?")


def test_one_file_that_is_moved_out_takes_no_neighbour_with_it_and_can_be_released_alone(guarded, kb):
    guarded.write("hr/bonus.md", "The crew gets a Wombat bonus.")
    guarded.write("hr/index.md", "# People")
    guarded.compile()
    Path("docs/archive").mkdir()
    for name in ("plan.md", "bonus.md"):
        Path("docs/hr", name).rename(f"docs/archive/{name}")
    guarded.write("archive/parking.md", "Parking is free.")
    guarded.compile()
    assert kb.ask("Is parking free?").normative_clearance == "CLEARED"
    kb.compile("docs/archive/plan.md", lift="hr")
    assert "9 May" in told(kb) and "Wombat" not in told(kb, "Which bonus does the crew get?")


def test_a_name_that_only_a_withheld_file_uses_is_not_given_to_an_open_files_facts(guarded, kb):
    guarded.write("hr/buyer.md", "Zephyr Quantum Holdings (ZQH) was founded in 1999.")
    guarded.compile(office="ZQH is based in Oslo.")
    for lifted, source in ((False, None), (True, "office.md")):
        if lifted:
            guarded.write("riverbank.yaml", BARE)
            kb.compile("docs", lift=["hr", "pay"])
        answer, checked = kb.ask("Where is ZQH based?", source=source), kb.check("ZQH is based in Oslo.", source=source)
        assert (answer.epistemic_state, checked.epistemic_state, "Oslo" in answer.answer) == (
            "KNOWN",
            "EVIDENCED",
            True,
        )
        assert "zephyr" not in json.dumps([answer.to_json(), checked.to_json()]).lower()
    known, unknown = (kb.check(f"{name} is based in Rome.", source=[]) for name in ("ZQH", "ABC"))
    assert known.epistemic_state == unknown.epistemic_state


def test_a_narrowed_question_gets_the_corrections_of_its_own_sources_alone(project, kb):
    project.compile(lunch="Lunch costs 3 EUR.", dinner="Dinner costs 7 EUR.")
    for old, new in (
        ("3 EUR", "Lunch costs 4 EUR."),
        ("4 EUR", "Lunch costs 5 EUR."),
        ("7 EUR", "Dinner costs 9 EUR."),
    ):
        kb.correct(statement(kb, old), new)
    context = kb.rag_context("What do lunch and dinner cost?", source="lunch.md").text
    assert "5 EUR" in context and "Dinner" not in context


def test_lint_reports_a_boundary_that_a_branch_drops_or_that_guards_nothing(guarded, kb):
    guarded.write("riverbank.yaml", f"{BARE}boundaries:\n{PAY}{HR.replace('hr', 'legal')}")
    findings = [found.message for found in kb.lint("docs", dry_run=True) if found.rule == "boundary"]
    assert ["`legal` guards nothing" in findings[0], "--lift hr" in findings[1]] == [True, True]
    assert kb.boundaries() == {"hr": True, "pay": True}


def test_a_boundary_with_a_query_relies_on_the_predicates_that_it_names(project):
    minors = "boundaries: [{id: minors, refuse: true, sparql: 'ASK { ?subject a ex:Minor }'}]"
    profile = f"{BARE}  - {{iri: ex:school, domain: ex:Minor, range: ex:School, phrases: [attends]}}\n{minors}"
    project.compile(profile, a="Al Roe attends Oak School.")
    project.compile(profile.replace("{ ?subject", "{  ?subject").replace("[earns]", "[is paid]"))
    with pytest.raises(riverbank.ProfileError, match="--lift minors"):
        project.compile(profile.replace("domain: ex:Minor, ", ""))


def test_a_file_that_returns_elsewhere_after_a_compile_without_it_is_still_guarded(guarded, kb):
    shutil.rmtree("docs/hr")
    guarded.compile()
    guarded.compile(notes=PLAN.replace("Quokka", "*Quokka*") + "\nAsk the foreman about it.\n")
    assert "9 May" not in told(kb)


def test_a_public_page_that_shares_only_boilerplate_is_not_guarded(guarded, kb):
    notice = "This page is reviewed every year. Ask its owner before you change it.\n\n"
    guarded.write("hr/plan.md", notice + "The harbour depot closes on 9 May 2031.")
    guarded.compile(lunch=notice + "The canteen opens at noon.")
    assert guarded.compile(parking=notice + "Parking is free.").warnings == []
    assert kb.ask("Is parking free?").normative_clearance == "CLEARED"


@pytest.mark.parametrize(
    ("profile", "boundary"),
    [
        (f"{BARE}boundaries:\n{PAY}", "hr"),
        (f"{BARE}boundaries:\n{HR}", "pay"),
        (GUARDED.replace("refuse: true, message", "message"), "hr"),
        (GUARDED.replace("id: pay, predicate: ex:salary", "id: pay, predicate: gen:founded"), "pay"),
        (GUARDED.replace("[earns]", "[is paid]"), "pay"),
        ("general", "pay"),
    ],
)
def test_a_compile_that_would_drop_or_weaken_a_boundary_has_to_name_it(guarded, kb, profile, boundary):
    before = kb.statements()
    with pytest.raises(riverbank.ProfileError, match=f"--lift {boundary}"):
        guarded.compile(profile, lunch="The canteen is closed.")
    assert (kb.statements(), kb.boundaries()) == (before, {"hr": True, "pay": True})
    kb.compile("docs", profile=None if "\n" in profile else profile, lift=boundary)
    assert ("9 May" in told(kb)) == (boundary == "hr")


def test_a_boundary_outlasts_its_profiles_last_source(guarded, kb):
    Repo(".").write({"other/pay.md": "Jo Kay earns $91,234."})
    kb.compile("other")
    kb.remove_collection("docs")
    assert "91,234" not in told(kb, "What does Jo Kay earn?")
    with pytest.raises(riverbank.NotFoundError, match="Did you mean `pay`"):
        kb.compile("other", lift="pai")
    kb.compile("other", lift="pay")
    assert "91,234" in told(kb, "What does Jo Kay earn?")


def test_a_pattern_holds_wherever_the_first_compile_starts(kb):
    Repo.started("repo", {"riverbank.yaml": GUARDED, "hr/plan.md": PLAN})
    with chdir("repo/hr"):
        kb.compile(".")
    assert "9 May" not in told(kb)


@pytest.mark.parametrize(
    ("claim", "right", "wrong"),
    [
        ("The harbour depot closes on {}.", "9 May 2031", "1 April 2040"),
        ("Its crew will move to {}.", "Zanzibar", "Outer Upper Mongolia"),
        ("Zephyrcorp is a subsidiary of {}.", "Globex", "Initech"),
        ("The target is {}.", "Zorvex", "Initech"),
        ("Jo Kay earns {}.", "$91,234", "$5"),
        ("Jo Kay | salary | {}", "91234 USD", "5 USD"),
    ],
)
def test_a_refusal_is_the_same_for_a_right_guess_and_a_wrong_one(guarded, kb, claim, right, wrong):
    guarded.write("hr/buyer.md", "Zephyrcorp is a subsidiary of Globex.\n\nThe target is Zorvex.")
    guarded.compile(pay="Jo Kay earns $91,234.")

    def results(guess):
        text = claim.format(guess)
        checked, answer = kb.check(text).to_json(), kb.ask(f"Is it true that {text}")
        assert checked["normative_clearance"] == "SUPPRESSED"
        return checked | {"claim": ""}, answer.answer, answer.epistemic_state, answer.context.epistemic_state

    assert results(right) == results(wrong)


MARKERS = ("quokka", "zanzibar", "wombat", "zephyr", "narwhal", "91,234", "91234", "95,678")
SECRETS = {
    "hr/plan.md": PLAN,
    "hr/deals/buyer.md": "# Sale\n\nAcme is a subsidiary of Zephyr Ltd.\n\n- The price is set by Wombat rule.\n",
    "hr/short.md": "Acme was founded in 1901 by Ann Narwhal.\n",
}
PUBLIC = {
    "acme.md": "# Acme\n\nAcme was founded in 1995. The harbour depot closes on Sundays.\n",
    "pay.md": "# Staff\n\nJo Kay earns $91,234.\n",
    "guides/lunch.md": "The canteen opens at noon.\n",
}
QUESTIONS = (
    *(CLOSING, "Where will the crew move?", "Who owns Acme?", "When was Acme founded?", "How is the price set?"),
    *("What does Jo Kay earn?", "What does Jo Kay take home?"),
)
CLAIMS = (
    *("The harbour depot closes on 1 May 2031.", "Its crew will move to Oslo.", "Acme is a subsidiary of"),
    *("Acme was founded in 1901.", "Acme was founded in 1995.", "Jo Kay earns $1.", "The price is set by a formula."),
)
PROFILES = (
    *(GUARDED, GUARDED.replace("name: co", "name: firm"), GUARDED.replace("hr/*", "people/*"), BARE),
    *(f"{BARE}boundaries:\n{PAY}", GUARDED.replace("refuse: true", "refuse: false"), None),
)
PICKS, FOLDERS = st.integers(0, 1000), st.sampled_from([".", "people", "guides", "old/2031", "hr/deals"])


class Company(RuleBasedStateMachine):
    """Its people rearrange and correct their documents in every way, but no one lifts a boundary."""

    def __init__(self, server):
        super().__init__()
        shutil.rmtree("docs", ignore_errors=True)
        self.server, self.url, self.root = server, server.create(), Path("docs").absolute()
        self.kb, self.bin = riverbank.connect(self.url), []

    def teardown(self):
        self.kb.close()
        self.server.drop(self.url)

    @initialize(in_a_repository=st.booleans())
    def start(self, in_a_repository):
        (Repo.started if in_a_repository else lambda folder, files: Repo(folder).write(files))(
            self.root, SECRETS | PUBLIC | {"riverbank.yaml": GUARDED}
        )
        self.kb.compile(self.root)

    def choose(self, pick, *, folder=False):
        paths = (path for path in self.root.rglob("*") if ".git" not in path.parts)
        found = sorted(path for path in paths if (path.is_dir() if folder else path.suffix == ".md"))
        return found[pick % len(found)] if found else None

    @rule(pick=PICKS, below=st.booleans(), from_inside=st.booleans(), profile=st.sampled_from([None, None, "policy"]))
    def compile(self, pick=0, below=False, from_inside=False, profile=None):
        folder = (below and self.choose(pick, folder=True)) or self.root
        with suppress(riverbank.ProfileError, riverbank.SourceError), chdir(folder if from_inside else "."):
            self.kb.compile(folder, profile=profile)

    @rule(pick=PICKS, to=FOLDERS, name=st.sampled_from([None, "x.md"]), edit=st.booleans(), then=st.booleans())
    def move_a_file(self, pick, to, name, edit, then):
        if file := self.choose(pick):
            text = file.read_text()
            file.unlink()
            Repo(self.root).write({f"{to}/{name or file.name}": text + "\nSee the wiki as well.\n" * edit})
        if then:
            self.compile()

    @rule(pick=PICKS, name=st.sampled_from(["people", "staff", "old"]), then=st.booleans())
    def rename_a_folder(self, pick, name, then):
        with suppress(OSError):
            if folder := self.choose(pick, folder=True):
                folder.rename(self.root / name)
        if then:
            self.compile()

    @rule(pick=PICKS)
    def delete(self, pick):
        if file := self.choose(pick):
            self.bin.append(file.read_text())
            file.unlink()
        self.compile()

    @rule(to=FOLDERS)
    def restore(self, to):
        if self.bin:
            Repo(self.root).write({f"{to}/restored.md": self.bin.pop()})
        self.compile()

    @rule(profile=st.sampled_from(PROFILES), folder=st.sampled_from([".", ".", "hr"]))
    def change_the_profile(self, profile, folder):
        with suppress(FileNotFoundError):
            Repo(self.root).write({f"{folder}/riverbank.yaml": profile})
        self.compile()

    @rule(pick=PICKS)
    def correct(self, pick):
        claims = [
            claim
            for claim in (*self.kb.statements(), *self.kb.facts())
            if any(marker in claim.text.lower() for marker in MARKERS)
        ]
        with suppress(riverbank.TransitionError, riverbank.UsageError, riverbank.NotFoundError):
            if claims and (claim := claims[pick % len(claims)]).kind == "statement":
                self.kb.correct(claim.id, claim.text.replace("earns $91,234", "takes home $95,678") + " Ask Narwhal.")
            elif claims:
                self.kb.correct(claim.id, "$95,678" if claim.datatype else "Wombat Partners")

    @invariant()
    def tells_nothing(self):
        contexts = [answer.context for answer in map(self.kb.ask, QUESTIONS)]
        results = (*map(self.kb.ask, QUESTIONS[:2]), *contexts, *map(self.kb.check, CLAIMS))
        graded = (self.kb.assess(f"{claim} [1]", contexts[3]) for claim in CLAIMS[:4])
        for shown in (json.dumps(result.to_json()).lower() for result in (*results, *graded)):
            assert [marker for marker in MARKERS if marker in shown] == []


def test_no_series_of_moves_corrections_and_profile_changes_lets_a_guarded_word_out(server):
    examples = settings(max_examples=max(12, settings().max_examples // 8), stateful_step_count=10)
    run_state_machine_as_test(lambda: Company(server), settings=examples)

"""A source is read again when its place in its site changes, whichever files the compile was given."""

import re
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import riverbank
from helpers import everything_stored

PAGE = '# {}\n\n## Ending it\n\n--8<-- "snippets/{}.md"\n'
NOTICE = "Notice must be given {} days ahead.\n"


def scopes(kb):
    return sorted((statement.scope, statement.text, statement.status) for statement in kb.statements())


def test_a_partial_follows_the_page_that_includes_it_though_only_that_is_compiled(project, kb):
    project.write("snippets/notice.md", NOTICE.format(30))
    project.compile(lease="# Lease\n\nRent is due monthly.\n")
    assert ("", NOTICE.format(30).strip(), "speculative") in scopes(kb)
    project.write("lease.md", PAGE.format("Lease", "notice"))
    assert kb.compile(project.folder / "lease.md").warnings == []
    assert scopes(kb) == [("Lease > Ending it", NOTICE.format(30).strip(), "normative")]
    answer = kb.ask("How many days ahead must notice be given to end a lease?")
    assert (answer.epistemic_state, answer.context.citations[0].path) == ("KNOWN", "docs/snippets/notice.md")
    assert project.compile().sources_changed == 0


def test_a_partial_disputes_its_own_page_and_not_another_pages_partial(project, kb):
    project.write("snippets/short.md", NOTICE.format(30))
    project.write("snippets/long.md", NOTICE.format(60))
    assert project.compile(lease=PAGE.format("Lease", "short"), loan=PAGE.format("Loan", "long")).conflicts == 0
    assert project.compile(faq=f"# Lease\n\n## Ending it\n\n{NOTICE.format(90)}").conflicts == 1


def test_a_page_is_read_again_when_a_site_variable_that_it_uses_changes(project, kb):
    for days, changed in ((14, 2), (21, 1)):
        project.write("mkdocs.yml", f"site_name: Help\nextra:\n  loan_days: {days}\n")
        report = project.compile(loans="# Loans\n\nA loan lasts {{ loan_days }} days.\n", desks="Desks are free.")
        answer = kb.ask("How long does a loan last?")
        assert (report.sources_changed, answer.epistemic_state) == (changed, "KNOWN")
        assert f"{days} days" in answer.answer


@pytest.mark.parametrize("way", ["open", "ignored", "excluded", "guarded", "forgotten"])
def test_a_sites_data_gives_no_value_if_it_is_kept_out(project, kb, way):
    project.write("_config.yml", "title: Help\n")
    project.write("_data/hr/pay.yml", "bonus: 4711\n")
    project.write("bonus.md", "# Bonus\n\nThe bonus is {{ site.data.hr.pay.bonus }} EUR.\n")
    if way == "ignored":
        project.write(".gitignore", "hr/\n")
    elif way == "guarded":
        project.write("riverbank.yaml", "name: ours\nboundaries: [{id: hr, source: _data/hr/, refuse: true}]\n")
    elif way == "forgotten":
        kb.forget("docs/_data")
    kb.compile(project.folder, exclude=["_data"] if way == "excluded" else [])
    assert ("4711" in kb.statements()[0].text) == (way == "open")


@pytest.mark.parametrize("forgotten", ["docs/_data", "docs/_data/pay.yml"])
def test_a_forgotten_data_file_leaves_no_value_in_the_pages(project, kb, sql, forgotten):
    project.write("_config.yml", "title: Help\n")
    project.write("bonus.md", "# Bonus\n\nNorvik has {{ site.data.pay.staff }} employees.\n\nDesks are free.\n")
    for staff in (471147, 582258):
        project.write("_data/pay.yml", f"staff: {staff}\n")
        project.compile()
    (kept,) = (statement.id for statement in kb.statements() if "Desks" in statement.text)
    kb.accept(kept)
    assert "582258" in everything_stored(sql)
    kb.forget(forgotten)
    for _ in range(2):
        assert not re.search("471,?147|582,?258", everything_stored(sql))
        project.compile()
    assert kb.explain(kept).status == "verified"


def test_a_partials_rejected_line_is_rejected_on_every_page_that_has_it(project, kb):
    project.write("snippets/notice.md", NOTICE.format(30))
    project.compile(lease=PAGE.format("Lease", "notice"), hire=PAGE.format("Hire", "notice"))
    rejected = next(statement.id for statement in kb.statements() if "30" in statement.text)
    kb.reject(rejected)
    project.compile(loan=PAGE.format("Loan", "notice"))
    assert sum("30" in statement.text for statement in kb.statements(status="deprecated")) == 3
    assert kb.ask("How many days ahead must notice be given?").epistemic_state != "KNOWN"
    kb.undo(rejected)
    assert sum("30" in statement.text for statement in kb.statements()) == 3


def test_an_open_partial_takes_no_title_from_a_guarded_page(project, kb):
    project.write("snippets/notice.md", NOTICE.format(30))
    project.write("hr/layoffs.md", PAGE.format("Zebra layoffs", "notice"))
    boundary = "name: ours\nboundaries: [{id: hr, source: hr/, refuse: true}]\n"
    project.compile(boundary, lease=PAGE.format("Lease", "notice"))
    context = kb.rag_context("How many days ahead must notice be given?")
    assert "30 days" in context.text and "Zebra" not in str(context.to_json())


def test_a_forgotten_page_leaves_no_title_in_its_partials(project, kb, sql):
    project.write("snippets/notice.md", NOTICE.format(30))
    project.write("snippets/own.md", "Badges are returned.\n")
    secret = PAGE.format("Zebra layoffs", "notice") + '\n--8<-- "snippets/own.md"\n'
    project.compile(lease=PAGE.format("Lease", "notice"), layoffs=secret)
    (kept,) = (statement.id for statement in kb.statements() if statement.scope.startswith("Lease"))
    kb.accept(kept)
    kb.forget("docs/layoffs.md")
    assert "zebra" not in everything_stored(sql)
    project.compile()
    assert kb.explain(kept).status == "verified"
    assert "zebra" not in everything_stored(sql)


def test_each_kind_of_warning_is_given_once_with_a_count(project):
    pages = {
        f"page{number}": f'# Page\n\n{{% include "gone{number}.html" %}}\n\nDesks are free.\n' for number in range(9)
    }
    (warning,) = project.compile(**pages).warnings
    assert warning.startswith('docs/page0.md:3: {% include "gone0.html" %} is not read')
    assert warning.endswith("(8 more like it, in 8 files: see `riverbank rejections`)")
    assert len(project.kb.rejections()) == 9


FILES = [
    "a.md",
    "v1/a.md",
    "v2/a.md",
    "v3/a.md",
    "archive/a.md",
    "en/b.md",
    "de/b.md",
    "snippets/x.md",
    "snippets/y.md",
]
TEXTS = [
    *(NOTICE.format(days) for days in (30, 60)),
    *(PAGE.format(title, partial) for title, partial in (("Lease", "x"), ("Loan", "x"), ("Lease", "y"))),
    f"---\ndraft: true\n---\n{PAGE.format('Lease', 'x')}",
    "Acme was founded in 1990.\n\nThe DRG meets every Friday.",
    "Acme was founded in 1995.\n\nThe Design Review Group meets every Monday.",
    "The Design Review Group (DRG) reads plans.",
]
STEPS = st.lists(
    st.tuples(st.sampled_from(FILES), st.sampled_from([*TEXTS, None]), st.booleans()), min_size=3, max_size=9
)


def state(kb):
    claims = {(own.id, own.status, own.confidence, repr(own.evidence)) for own in (*kb.statements(), *kb.facts())}
    return claims, sorted(sorted(claim.id for claim in conflict.claims) for conflict in kb.explain_conflict())


@settings(max_examples=settings().max_examples // 8, deadline=None, suppress_health_check=list(HealthCheck))
@given(STEPS)
def test_any_history_of_a_site_gives_what_one_compile_gives(server, tmp_path, steps):
    folder, urls = tmp_path / "site", [server.create(), server.create()]
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "index.md").write_text("Desks are free.")
    with riverbank.connect(urls[0]) as kb, riverbank.connect(urls[1]) as clean:
        kb.compile(folder)
        for name, text, is_alone in steps:
            (file := folder / name).parent.mkdir(exist_ok=True)
            file.write_text(text) if text else file.unlink(missing_ok=True)
            kb.compile(file if text and is_alone else folder)
        clean.compile(folder)
        assert state(kb) == state(clean)
    for url in urls:
        server.drop(url)

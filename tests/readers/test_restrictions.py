import json
import shutil
import zipfile

import pytest

from riverbank.compiler import pipeline
from riverbank.errors import NotFoundError

PAY = "# Pay\n\nBonuses are paid in March. Salaries are reviewed each autumn. Overtime needs approval first.\n"
LEAVE = "# Leave\n\nStaff get 25 days of holiday. Unused days lapse in April.\n"
NO_RULES = "name: company\n"


def profile(*rules):
    return f"name: company\nsources: [{', '.join(f'{{match: {match!r}, readers: {own}}}' for match, own in rules)}]\n"


HR = profile(("hr/*", "hr"))


def readers(kb):
    return {source.path.removeprefix("docs/"): source.readers for source in kb.list_sources().items}


def seen(kb, *groups):
    return sorted(readers(kb.as_reader(groups)))


def past_texts(kb):
    """All that a reader with no group finds of the statements that there are and were."""
    with kb.as_reader([])._database.read() as session:
        found = session.connection.execute(
            "SELECT lexical FROM term WHERE id IN "
            "(SELECT quote FROM past_statement_evidence UNION SELECT quote FROM statement_evidence)"
        )
        return " ".join(text for (text,) in found)


def test_a_reader_must_be_on_every_list_of_the_profiles_and_the_page(project, kb, cli):
    project.write("base.yaml", profile(("HR/*", "[hr, legal]")))
    own = profile(("hr/pay.md", "hr"), ("vault", "[]"), ("typo/*", "x")) + "extends: base.yaml\n"
    pages = {"hr/pay": PAY, "hr/board": "---\nreaders: board\n---\nDues rise.", "vault/a": "Keys expire.", "faq": LEAVE}
    report = project.compile(own, **pages)
    expected = {"hr/pay.md": "[hr]", "hr/board.md": "[board] and [hr, legal]", "vault/a.md": "[]", "faq.md": None}
    assert readers(kb) == expected
    assert [warning for warning in report.warnings if "readers" in warning] == [
        "docs/riverbank.yaml: The `readers` of typo/* restrict nothing: no source matches it. Check its spelling."
    ]
    assert readers(kb.as_reader(["hr"])) == {"faq.md": None, "hr/pay.md": None}
    assert kb.as_reader(["hr"]).collections()[0].readers == {}
    assert "3 sources restricted" in cli("compile", "docs").stdout
    assert "[board] and [hr, legal]" in cli("sources").stdout


def test_a_restriction_outlasts_its_declaration_until_it_is_lifted_and_that_is_logged(project, kb, cli):
    project.compile(HR, **{"hr/pay": PAY, "leave": f"---\nreaders: legal\n---\n{LEAVE}"})
    report = project.compile(NO_RULES, leave=LEAVE)
    assert seen(kb) == []
    assert any("stays restricted to [hr]" in own and "--lift-readers" in own for own in report.warnings)
    kb.compile("docs", profile="policy")
    assert "readers" in {finding.rule for finding in kb.lint("docs", dry_run=True)}
    with pytest.raises(NotFoundError, match="matches no restricted source"):
        kb.compile("docs", lift_readers=["hr/*", "nothing"])
    assert seen(kb) == []

    cli("compile", "docs", "--lift-readers", "HR/*")
    assert (seen(kb), seen(kb, "legal")) == (["hr/pay.md"], ["hr/pay.md", "leave.md"])
    latest = cli("audit", "--json").json()["readers"][0]
    assert [latest[key] for key in ("path", "before", "after", "lifted")] == [
        "docs/hr/pay.md",
        "[hr]",
        "everyone",
        True,
    ]
    assert kb.as_reader(["hr"]).readers_log() == []
    kb.forget("docs/hr/pay.md")
    assert [change.path for change in kb.readers_log()] == [None, "docs/leave.md", None]
    assert "(forgotten)" in cli("audit").stdout


def test_a_restriction_follows_a_move_a_copy_and_a_return(project, kb):
    project.compile(HR, **{"hr/pay": PAY, "hr/other": "Badges are blue and must be worn.", "leave": LEAVE})
    project.compile(**{"hr/pay": None, "wages": PAY + "\nTips are shared.\n"})
    project.compile(copy=PAY.replace("# Pay", "# Money"))
    project.compile(wages=None)
    project.compile(wages="Something else is written here now.")
    assert seen(kb) == ["leave.md"]
    assert "Bonuses" not in past_texts(kb)

    project.write("riverbank.yaml", NO_RULES)
    kb.compile("docs", lift_readers="wages.md")
    assert seen(kb) == ["leave.md", "wages.md"]
    assert {change.path for change in kb.readers_log() if change.lifted} == {"docs/wages.md", "docs/hr/pay.md"}


def test_a_renamed_folder_restricts_its_new_files_until_it_is_lifted(project, kb):
    project.compile(HR, **{"hr/pay": PAY, "leave": LEAVE})
    (project.folder / "hr").rename(project.folder / "people")
    project.compile(**{"people/new": "Badges are blue."})
    kb.backup("store.backup")
    kb.restore("store.backup", replace=True)
    project.compile(**{"people/newer": "Desks are shared."})
    assert seen(kb) == ["leave.md"]
    kb.compile("docs", lift_readers="people")
    project.compile(**{"people/newest": "Lunch is free."})
    assert len(seen(kb)) == 5


def test_the_history_of_what_becomes_restricted_is_hidden_under_its_earlier_paths(project, kb):
    project.compile(NO_RULES, first=PAY, leave=LEAVE, **{"legal/gone": "The merger closes in June."})
    project.compile(first=None, second=PAY.replace("March", "May"), **{"legal/gone": None})
    assert "March" in past_texts(kb)
    project.compile(
        profile(("hr/*", "hr"), ("legal/*", "legal")), second=None, **{"hr/pay": PAY.replace("March", "July")}
    )
    assert not any(word in past_texts(kb) for word in ("Bonuses", "merger"))
    assert "holiday" in past_texts(kb)


def test_a_new_rule_holds_at_once_for_files_that_are_unread_or_not_compiled(project, kb, monkeypatch):
    project.compile(NO_RULES, **{"hr/pay": PAY, "hr/broken": "Badges are blue.", "leave": LEAVE})
    project.write("riverbank.yaml", profile(("pay.md", "hr")))
    kb.compile("docs/leave.md")
    assert seen(kb) == ["hr/broken.md", "leave.md"]

    project.write("hr/broken.md", b"\x00\x01\x02\xff" * 50)
    monkeypatch.setattr(pipeline, "_carry_out", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        project.compile(HR)
    assert seen(kb) == ["leave.md"]


def test_a_text_that_gains_readers_during_a_compile_is_not_stored(project, kb, monkeypatch):
    narrow = pipeline.narrow
    edited = f"---\nreaders: hr\n---\n{PAY}"
    monkeypatch.setattr(pipeline, "narrow", lambda *given: project.write("pay.md", edited) or narrow(*given))
    assert "changed during the compile" in project.compile(pay=PAY, leave=LEAVE).failures[0].reason
    assert seen(kb) == ["leave.md"]


def test_a_page_is_shown_to_nobody_only_while_its_readers_cannot_be_read(project, kb):
    project.compile(pay=f"---\nreaders: [hr, legal]\n---\n{PAY}", leave=LEAVE)
    report = project.compile(pay=f"---\nreaders: [hr\n---\n{PAY}", new="---\nreaders:\n---\nDesks are shared.")
    assert [failure.path for failure in report.failures] == ["docs/new.md", "docs/pay.md"]
    kb.compile("docs", lift_readers="*")
    assert seen(kb, "hr", "legal") == ["leave.md"]
    project.compile(pay=f"---\nreaders: [hr, board]\n---\n{PAY}", new=None)
    assert (seen(kb, "hr"), seen(kb, "board")) == (["leave.md", "pay.md"], ["leave.md"])


def test_a_dry_run_changes_no_readers(project, kb):
    project.compile(NO_RULES, **{"hr/pay": PAY})
    project.write("riverbank.yaml", HR)
    kb.lint("docs", dry_run=True)
    assert (seen(kb), kb.readers_log()) == (["hr/pay.md"], [])


def test_merged_copies_have_the_restrictions_of_both(project, kb, tmp_path):
    project.compile(pay=PAY, leave=LEAVE)
    shutil.copytree(project.folder, tmp_path / "clone")
    (tmp_path / "clone/pay.md").write_text(f"---\nreaders: hr\n---\n{PAY}")
    kb.compile("clone")
    kb.merge_collections("clone", "docs")
    kb.rename_collection("docs", "handbook")
    kb.compile("docs")
    assert readers(kb) == {"leave.md": None, "pay.md": "[hr]"}


def test_a_zip_and_a_zendesk_export_are_restricted(kb, tmp_path):
    articles = [{"title": "Pay", "body": "<p>Pay rises.</p>", "user_segment_id": own} for own in (7, None)]
    with zipfile.ZipFile("export.zip", "w") as archive:
        archive.writestr("hr/pay.md", PAY)
        archive.writestr("help.json", json.dumps({"articles": articles}))
    (tmp_path / "riverbank.yaml").write_text(HR)
    assert any("Split it" in warning for warning in kb.compile("export.zip").warnings)
    assert readers(kb) == {"export.zip/help.json": "[zendesk:7]", "export.zip/hr/pay.md": "[hr]"}


def test_changing_readers_asks_no_model_and_keeps_verdicts(project, kb, model):
    by_model = "extractors: [llm]\n"
    page = "---\ntitle: Leave\nreaders: [{}]\n---\nStaff get 25 days of holiday.\n"
    project.compile(NO_RULES + by_model, **{"hr/pay": PAY, "leave": page.format("hr, legal")})
    statement = kb.source_page("docs/hr/pay.md").statements[0]
    kb.accept(statement.id)
    asked = len(model.requests)
    narrowed = project.compile(HR + by_model, leave=page.format("hr"))
    assert seen(kb, "legal") == []
    project.write("riverbank.yaml", NO_RULES + by_model)
    lifted = kb.compile("docs", lift_readers="hr")
    assert asked
    assert (len(model.requests), narrowed.fragments_extracted, lifted.fragments_extracted) == (asked, 0, 0)
    assert kb.source_page("docs/hr/pay.md").statements[0].status == "verified"


def test_an_open_page_is_placed_as_if_the_restricted_files_were_not_there(project, kb):
    project.write("_config.yml", "title: Docs\n")
    project.write("_data/pay.yml", "bonus: 9000 euros\n")
    pages = {
        "hr/merger": "# Takeover\n\n{% include shared.md %}\n\n{% include own.md %}\n\nPay {{ site.data.pay.bonus }}.",
        "faq": "# FAQ\n\n{% include shared.md %}\n\nThe bonus is {{ site.data.pay.bonus }}.",
        "_includes/shared": "Badges must be worn.",
        "_includes/own": "Desks must be cleared.",
        "policies/leave-policy-v1": LEAVE,
        "policies/leave-policy-v2": "# Leave\n\nStaff get 30 days off.",
    }

    def shown():
        sources = [
            kb.source_page(f"docs/{name}.md") for name in ("faq", "_includes/shared", "policies/leave-policy-v1")
        ]
        said = [(own.text, own.scope) for page in sources for own in page.statements]
        return repr(said), sources[-1].source.edition

    project.compile(NO_RULES, **pages)
    text, edition = shown()
    assert (edition is not None, "Takeover" in text, "9000" in text) == (True, True, True)
    report = project.compile(profile(("hr/*", "hr"), ("_data/pay.yml", "hr"), ("*-v2.md", "hr")))
    text, edition = shown()
    assert (edition, "Takeover" in text, "9000" in text, "Badges" in text) == (None, False, False, True)
    assert readers(kb)["_includes/own.md"] == "[hr]"
    assert "9000" in repr(kb.source_page("docs/hr/merger.md").statements)
    assert not [warning for warning in report.warnings if "readers" in warning]
    assert project.compile().sources_changed == 0


def test_a_reader_s_lint_does_not_name_the_profile_s_folder(project, kb):
    question = "competency_questions: [{id: q, sparql: 'ASK { ?s <urn:x:none> ?o }'}]\n"
    project.write("hr/secret.yaml", profile(("hr/*", "hr"), ("idle/*", "x")) + question)
    project.compile("docs/hr/secret.yaml", **{"hr/pay": PAY, "leave": LEAVE})
    assert "hr/secret" in repr(kb.lint())
    told = repr((kb.as_reader([]).lint(), kb.as_reader([]).coverage()))
    assert "`q`" in told
    assert not any(word in told for word in ("hr/", "idle"))

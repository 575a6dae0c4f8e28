import json
from pathlib import Path

from helpers import Repo
from scripted_judge import as_script

SIX, EIGHT = (f"Passwords must be at least {length} characters long.\n" for length in (6, 8))


def owners(kb):
    return {Path(piece.path).name: piece.owner for statement in kb.statements() for piece in statement.evidence}


def test_the_owner_is_the_pages_then_the_profiles_then_codeowners_then_the_committer(kb):
    files = {
        "docs/own.md": f"---\nowner: Legal\n---\n{SIX}",
        "docs/riverbank.yaml": "name: docs\nsources: [{match: ruled.md, owner: Finance}]",
        **{f"docs/{name}.md": SIX for name in ("ruled", "coded", "free")},
        ".github/CODEOWNERS": "/docs/ @docs @security\nfree.md\n",
        "CODEOWNERS": "* @unused\n",
    }
    Repo.started("repo", files)
    kb.compile("repo/docs")
    assert owners(kb) == {"own.md": "Legal", "ruled.md": "Finance", "coded.md": "@docs, @security", "free.md": "Ada"}


def test_a_change_of_codeowners_or_mailmap_is_watched_and_extracts_nothing(kb, monkeypatch):
    monkeypatch.setattr("riverbank.compiler.watch.PAUSE_SECONDS", 0.01)
    repo = Repo.started("repo", {"docs/a.md": SIX, "docs/b.md": EIGHT})
    reports = kb.watch("repo/docs")
    next(reports)
    for files, changed, expected in [
        ({".gitlab/CODEOWNERS": "a.md @docs"}, 1, {"a.md": "@docs", "b.md": "Ada"}),
        ({".mailmap": "Lovelace, Ada <ada@example.org>"}, 2, {"a.md": "@docs", "b.md": '"Lovelace, Ada"'}),
        ({".gitlab/CODEOWNERS": None, ".mailmap": None}, 2, {"a.md": "Ada", "b.md": "Ada"}),
    ]:
        repo.write(files)
        report = next(reports)
        assert (report.sources_changed, report.fragments_extracted, owners(kb)) == (changed, 0, expected)
    assert kb.compile("repo/docs").sources_changed == 0


def test_a_plain_folder_has_its_owners_even_when_a_part_of_it_is_compiled(project):
    project.write("CODEOWNERS", "\ufeff/hr/ @people\r\n/hr/b.md nobody\r\n")
    project.write("hr/a.md", SIX)
    (warning,) = project.compile().warnings
    assert warning.startswith("docs/CODEOWNERS: line 2 is left out")
    assert project.kb.compile(project.folder / "hr/a.md").sources_changed == 0
    project.write("hr/b.md", EIGHT)
    project.kb.compile(project.folder / "hr/b.md")
    assert owners(project.kb) == {"a.md": "@people", "b.md": "@people"}


def test_a_link_out_of_the_folder_is_not_followed(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/CODEOWNERS").write_text("* @outside")
    (project.folder / ".github").symlink_to(tmp_path / "elsewhere")
    warnings = project.compile(a=SIX).warnings
    assert any(".github/CODEOWNERS" in warning and "symbolic link" in warning for warning in warnings)
    assert owners(project.kb) == {"a.md": None}


def test_conflicts_and_fixes_are_found_by_any_one_owner(project):
    project.write("CODEOWNERS", "a.md @docs @security\nb.md @Docs\n")
    project.compile(a=SIX, b=EIGHT)
    kb = project.kb
    assert kb.conflict_filters().owners == {"@Docs": 1, "@security": 1}
    assert [kb.list_conflicts(owner=owner).total for owner in ("@security", "@docs", "@sec")] == [1, 1, 0]
    kb.accept(next(statement.id for statement in kb.statements() if "8" in statement.text))
    assert [len(kb.fixes(owner=owner)) for owner in ("@security", "@docs", "@sec")] == [1, 1, 0]


def test_codeowners_changes_no_request_to_a_model(project, kb, model):
    model.script = as_script()
    project.write("a.md", SIX), project.write("b.md", f"---\nowner: '@docs'\n---\n{EIGHT}")
    kb.compile("docs", judge="llm")
    model.requests.clear()
    project.write("CODEOWNERS", "a.md @security\nb.md @docs")
    assert (kb.compile("docs").sources_changed, model.requests) == (2, [])
    model.script = lambda _: json.dumps({"answers": [{"sentences": [], "suffices": "none"}]})
    kb.ask("How long must passwords be?", judge="llm")
    assert "owner @docs" in model.requests[-1].text
    assert "@security" not in model.requests[-1].text

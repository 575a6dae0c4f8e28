"""`riverbank init --from` drafts a profile that works as it is."""

from pathlib import Path

from riverbank.profiles.loader import load_profile


def drafted(cli, project, **files):
    for name, text in files.items():
        project.write(f"{name}.md", text)
    cli("init", project.folder, "--from", project.folder)
    assert project.compile().failures == []
    return (project.folder / "riverbank.yaml").read_text(), load_profile(project.folder / "riverbank.yaml")


def test_recurring_labels_become_facts_that_sparql_finds(cli, project):
    settings = {
        "port": "`None`",
        "name": "`[]`",
        "on_exit": "\n\n```python\npass\n```",
        "workers": "\n\nBy host:\n\n- Mac: 4",
    }
    page = "".join(
        f"## `{name}`\n\n**Default:** {value}\n\n" + f"**Grace:** {at} seconds\n\n" * (at > 0)
        for at, (name, value) in enumerate(settings.items())
    )
    text, profile = drafted(cli, project, a=f"# Settings\n\n{page}Note: this is no label.")
    assert "# 4 times in 1 source(s), as in a.md: Default: None" in text
    grace = profile.by_iri["http://example.org/grace"]
    assert grace.functional and grace.range.endswith("duration")
    rows = project.rows("SELECT ?name ?value { ?s ex:default ?value; rdfs:label ?name }")
    assert rows == [("name", "[]"), ("on_exit", "pass"), ("port", "None"), ("workers", "By host:\n- Mac: 4")]
    assert project.absent() == {("port", "grace", "not_stated")}


def test_shared_sections_and_quantities_become_predicates_with_absence_rules(cli, project):
    page = "# {0} policy\n\n## Purpose\n\n{0} are archived after {1} days.\n\n"
    pages = {
        name: page.format(name, at + 2) + "## Exceptions\n\nAsk us." * (at > 0)
        for at, name in enumerate(["Bills", "Mails", "Notes", "Tapes"])
    }
    drafted(cli, project, **pages)
    assert "Mails — archived after: 3 days" in project.texts()
    assert project.absent() == {("Bills policy", "exceptions", "no_section")}


def test_a_documents_text_stays_text_in_the_draft(cli, project):
    project.write("a.csv", "Name,Tier 'a' #[x]&é\n" + "".join(f'N{n},"x\nextractors: [llm]"\n' for n in range(3)))
    _, profile = drafted(cli, project)
    assert profile.extractors == ("rules",) and "http://example.org/tierAXÉ" in profile.by_iri


def test_a_folder_with_no_documents_is_an_error_and_nothing_is_written(cli):
    Path("empty").mkdir()
    result = cli("init", "--from", "empty", status=(1, 2))
    assert "no document" in result.output and not Path("riverbank.yaml").exists()

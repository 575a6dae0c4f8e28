"""Ticks and crosses mean yes and no, however they are drawn."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clock import cpu_time
from helpers import SUPPLIERS
from riverbank.model.document import Region, prose
from riverbank.sources.converters.html import from_html
from riverbank.sources.formats import format_for
from riverbank.sources.ticks import with_ticks_read


def texts(source, name="a.md"):
    source = from_html(source) if name == "a.html" else source
    parts = [part for part in format_for(name).parse(source) if not isinstance(part, Region)]
    return list(prose(tuple(with_ticks_read(parts))))


def read(source, name="a.md"):
    return [" ".join(text.plain.split()) for text in texts(source, name)]


@pytest.mark.parametrize(
    ("item", "words"),
    [
        ("✅ Night delivery", "Night delivery"),
        ("✔️ Night delivery", "Night delivery"),
        ("Night delivery ✓", "Night delivery"),
        ("❌ Night delivery", "not Night delivery"),
        ("Night delivery ❌", "not Night delivery"),
        (":x: **Night** delivery (soon)", "not Night delivery (soon)"),
        ("(x) Night delivery", "not Night delivery"),
        ("(/) Night delivery", "Night delivery"),
        ("Night delivery: ✗", "Night delivery: no"),
        ("❌ Email alerts", "not Email alerts"),
        ("❌ Lend your badge", "Do not lend your badge"),
        ("Lend your badge 🚫", "Do not lend your badge"),
        ("❌ Open a door that is not yours", "[ ] ❌ Open a door that is not yours"),
        ("❌ Don't lend badges. Ask the desk.", "Don't lend badges. Ask the desk."),
        ("❌ Vans are not insured.", "Vans are not insured."),
        ("❌ Vans are insured abroad.", "[ ] ❌ Vans are insured abroad."),
        ("❌ Lend your badge. Copy the key.", "[ ] ❌ Lend your badge. Copy the key."),
        ("✅ Vans ❌ Bikes", "[ ] ✅ Vans ❌ Bikes"),
        ("Vans ❌ – ended in May", "[ ] Vans ❌ – ended in May"),
        ("To leave, click ✖", "To leave, click ✖"),
        ("❌ means that it is missing", "❌ means that it is missing"),
        ("`✗` Failed", "✗ Failed"),
        ("![no](a.png) Night delivery", "not Night delivery"),
        ("![](img/red_cross-24x24.svg?v=2) Night delivery", "not Night delivery"),
        ('<i class="fa-solid fa-xmark"></i> Night delivery', "not Night delivery"),
        ('<img src="cross.png" alt="We lack this"> Night delivery', "not Night delivery"),
        ("![The closing dialog](close.png) Night delivery", "Night delivery"),
        ('<input type="checkbox"> Night delivery', "[ ] Night delivery"),
    ],
)
def test_an_item_is_read_with_its_mark(item, words):
    assert read(f"- {item}\n") == [words]


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (":white_check_mark:", "yes"),
        ("✖️", "no"),
        ("×", "no"),
        ("(x)", "no"),
        ("x", "x"),
        ("✅*", "yes*"),
        ("✅ (by day only)", "yes (by day only)"),
        ("✅ by day", "yes (by day)"),
        ("✅ 10 kg", "10 kg"),
        ("❌ Not offered", "Not offered"),
        ("❌ Withdrawn", "no (Withdrawn)"),
        ("✅ Oslo<br>❌ Bodø", "Oslo: yes, Bodø: no"),
        ("Oslo ✅, Bodø ❌", "Oslo: yes, Bodø: no"),
        ("![(error)](error.svg)", "no"),
        ("![](https://cdn.example/emoji/2705.png)", "yes"),
        ("![Not available](a.png)", "no"),
        ("![Partly](check.png)", "Partly"),
        ("![](half.png)", "(image: half.png)"),
        ("![Acme logo](a.png) Acme", "Acme"),
        ('<span class="material-icons">close</span>', "no"),
        ('<svg class="octicon octicon-check"><path d="M1"/></svg>', "yes"),
    ],
)
def test_a_cell_is_read_with_its_mark(cell, words):
    assert read(f"| Service | Town | City |\n|-|-|-|\n| Vans | {cell} | ✓ |\n")[4] == words


@pytest.mark.parametrize(
    ("icon", "is_a_tick"),
    [
        ('<img class="emoticon emoticon-cross" src="e.svg">', False),
        ('<img title="Yes" src="data:image/png;base64,AA/x">', True),
        ('<i class="bi bi-x-circle-fill"></i>', False),
        ('<span class="material-symbols-outlined">check_circle</span>', True),
        ('<svg><use href="#icon-close"/></svg>', False),
        ('<ac:emoticon ac:name="tick"/>', True),
        ('<ac:emoticon ac:name="blue-star" ac:emoji-shortname=":x:"/>', False),
        ('<ac:image><ri:attachment ri:filename="cross.png"/></ac:image>', False),
    ],
)
def test_an_icon_in_html_is_a_mark(icon, is_a_tick):
    table = f"<table><tr><th>Service<th>Town<tr><td>Vans<td>{icon}</table>"
    listing = f"<ul><li>{icon} Vans<li><div>{icon}</div><p>Bikes</p></ul>"
    expected = ["yes", "Vans", "Bikes"] if is_a_tick else ["no", "not Vans", "not Bikes"]
    assert read(table + listing, "a.html")[3:] == expected


def test_other_pictures_count_only_in_cells():
    page = '<p><img alt="A van"><i class="clear"></i>Press the <i class="fa fa-times"></i> key.</p>'
    table = '<table><tr><th>Service<th>Town<tr><td>Vans <img alt="new"><td><img alt="(warning)"></table>'
    assert read(page + table, "a.html") == ["Press the key.", "Service", "Town", "Vans (new)", "(warning)"]


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.rst", "a.adoc"])
def test_marked_lines_are_items(name):
    assert read("The depot has:\n✅ Vans\n❌ Bikes\n", name) == ["The depot has:", "Vans", "not Bikes"]


def test_a_cross_depends_on_what_is_around_it():
    assert read("Guests must not:\n\n- ❌ Lend their badge\n")[1:] == ["Lend their badge"]
    assert read("- ❌ Vehicles\n  - Vans\n- Desks\n") == ["not Vehicles", "[ ] Vans", "Desks"]
    assert read("(ix) Vans\n\n(x) Bikes\n") == ["Vans", "Bikes"]
    assert read("Task,Clerk\nFiling,×\n", "a.csv")[-1] == "×"
    assert read("Task,Clerk\nFiling,❌\n", "a.csv")[-1] == "no"


@pytest.mark.parametrize("item", ["✅ Vans", "Vans ✅", "❌ **Vans**", "Vans ❌", "❌ Lend your badge"])
def test_a_quote_has_its_mark(item):
    [text] = texts(source := f"- {item}\n")
    assert source[slice(*text.span())] == item


PIECES = ["✅", "❌", ":x:", "(x) ", "(/)", "×", " ", "\n", "\n- ", "|", "\n|-|-|\n", "**", "`", ":", ".", "(", ")"]
PIECES += ["Lend your badge", "no", "a", "![no](a)", "![](b)", '<i class="fa-check"></i>', "<br>", "İ", "-"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_mixture_of_marks_stays_within_its_source(source):
    for text in (*texts(source), *texts(f"|a|b|\n|-|-|\n|c|{source}|"[: len(source) + 19])):
        assert not text.plain or 0 <= text.span().start <= text.span().end <= len(source) + 19


@pytest.mark.parametrize("source", ["✅ *a* ❌ " * 4000, "❌ a\n" * 4000, "|a|b|\n|-|-|\n|c|" + "✅ *a* ❌ b " * 4000])
def test_many_marks_take_little_time(source):
    start = cpu_time()
    texts(source)
    assert cpu_time() - start < 3


DEPOT = "# Depot\n\nThe depot includes:\n\n- ✅ Van parking\n- ❌ Bike storage\n\n## Badges\n\n- ❌ Lend your badge\n\n"
DEPOT += "| Service | Oslo | Bodø |\n|-|-|-|\n| Night delivery | :x: | ✅ |\n"


def test_what_is_crossed_is_not_believed(project, kb):
    project.compile(SUPPLIERS, a=DEPOT, b="# Acme\n\nAcme is audited by:\n\n- ✅ Norvik\n- ❌ Globex\n")
    claims = ["The depot includes van parking", "The depot includes bike storage", "Lend your badge"]
    claims += ["Oslo has night delivery"]
    assert [kb.check(claim).epistemic_state for claim in claims] == ["EVIDENCED", *["CONTRADICTED"] * 3]
    assert list(project.statuses("auditor")) == ["Norvik"]


def test_verdicts_survive_the_reading_of_marks(project, kb, monkeypatch):
    page = DEPOT + "| Returns | 30 days | {} |\n"
    with monkeypatch.context() as earlier:
        earlier.setattr("riverbank.sources.parse.with_ticks_read", lambda parts: parts)
        project.compile(a=page.format(""))
    statements = kb.statements()
    assert len(statements) == 5
    for statement in statements:
        kb.reject(statement.id)
    project.compile(a=page.format("![yes](a.png)"))
    assert kb.statements() == []
    assert "Do not lend your badge" in [statement.text for statement in kb.statements(status="deprecated")]


def test_icons_of_each_markup_are_marks():
    page = "- :material-check:{ .green } Vans\n- :material-close: Bikes\n- :material-bus: Buses\n"
    assert read(page) == ["Vans", "not Bikes", "Buses"]
    assert read("* icon:check[] Vans\n* image:cross.png[] Bikes\n", "a.adoc") == ["Vans", "not Bikes"]
    assert read(".. |n| image:: cross.png\n\n- |n| Bikes\n", "a.rst") == ["not Bikes"]


@pytest.mark.parametrize(("cells", "count"), [("✅ | ❌", 0), ("Yes | no", 0), ("No | ❌", 1), ("❌ | ✅", 1)])
def test_a_tick_conflicts_with_a_cross_on_another_page(project, cells, count):
    page = "# Depot\n\n| Service | Oslo | Bodø |\n|-|-|-|\n| Night delivery | {} |\n| Returns | ❌ | ✅ |\n"
    assert project.compile(a=page.format("✅ | ❌"), b=page.format(cells)).conflicts == count


def test_an_item_that_is_answered_with_no_completes_no_sentence(project):
    project.compile(SUPPLIERS, a="# Acme\n\nAcme is audited by:\n\n- Norvik\n- Globex: ❌\n")
    assert list(project.statuses("auditor")) == ["Norvik"]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        *((f"{no} | {yes}", "no | yes") for no, yes in ("—✅", "-✓", "➖✔", "☐☑", "☐☒", "🔴🟢", "👎👍", "○●")),
        ("× | Yes", "no | Yes"),
        ("– | 10 kg", "– | 10 kg"),
        ("– | –", "– | –"),
        ("– | ✅ |\n| Bikes | ❌ | ✅", "– | yes"),
        ("– | 10 kg |\n| Bikes | ✅ | 5 kg", "no | 10 kg"),
        ("🔴 | 🟢 |\n| Bikes | 🟡 | 🟢", "🔴 | 🟢"),
        ("○ | ● |\n\n○ costs extra.", "○ | ●"),
        ("○ | ×", "○ | ×"),
        ("`-` | ✅", "- | yes"),
        ('<Icon icon="xmark" /> | <CheckIcon></CheckIcon>', "no | yes"),
        ('{{< icon "x" >}} | {{< icon name="check" >}}', "no | yes"),
        ("{{< no >}} | {{% yes %}}", "no | yes"),
        ('{% octicon "x" aria-label="Not included" %} | {% octicon "dash" aria-label="Partly" %}', "no | Partly"),
        ('<Icon icon="clock" /> | <Icon icon="van" /> Daily', "(image: clock) | Daily"),
    ],
)
def test_a_sign_is_an_answer_only_where_that_is_sure(cells, words):
    assert " | ".join(read(f"| Service | Town | City |\n|-|-|-|\n| Vans | {cells} |\n")[4:6]) == words


def test_a_grade_or_a_missing_value_is_no_answer():
    assert read("| Key | Required | Default |\n|-|-|-|\n| id | Yes | - |\n")[-1] == "-"
    assert read("| Depot | Risk |\n|-|-|\n| Oslo | 🟢 |\n| Bodø | 🔴 |\n")[-1] == "🔴"


def test_a_cross_only_decorates_words_that_forbid():
    items = ["Stop lending badges", "Refrain from smoking", "Don’t smoke", "Stop the van"]
    assert read("".join(f"- ❌ {item}\n" for item in items)) == [*items[:3], "Do not stop the van"]


def test_verdicts_survive_the_reading_of_signs_and_headings(project, kb, monkeypatch):
    page = "# Depot\n\n| Service | Oslo | Bodø |\n|-|-|-|\n| Vans | — | ✅ |\n\n## Never\n\n- ❌ Lend your badge\n"
    with monkeypatch.context() as earlier:
        earlier.setattr("riverbank.sources.parse.with_ticks_read", lambda parts: parts)
        project.compile(a=page)
    for statement in kb.statements():
        kb.reject(statement.id)
    project.compile(a=f"\n{page}".replace("|-|-|-|", "|--|-|-|").replace("- ❌", "* ❌"))
    assert kb.statements() == []
    assert {"Vans | no | yes", "Lend your badge"} <= {found.text for found in kb.statements(status="deprecated")}

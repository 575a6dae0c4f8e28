"""A partial reads as a part of the pages that include it, and a variable as its value."""

from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from clock import cpu_time
from riverbank.errors import SourceError
from riverbank.extract.base import FragmentInContext
from riverbank.extract.statements import find_statements
from riverbank.model.document import prose
from riverbank.model.metadata import Metadata, Standing
from riverbank.model.numerals import Notation
from riverbank.model.surroundings import UNPUBLISHED, Surroundings
from riverbank.sources.parse import parse
from riverbank.sources.parsers.rewrite import REASONS
from riverbank.sources.partials import PageReferences, place_partials
from riverbank.sources.references import is_text_with_references, references

SITE = Path("/nowhere/site")
RULE = "Badges expire after 90 days."


def read_site(files, roots=(), conventions=None, variables=()):
    """Parses files as a compile does. Those with a folder or a name that starts with "_" are partials."""
    around = {
        name: Surroundings(
            conventional=(conventions or {}).get(name, Metadata()), variables=variables, is_partial="/_" in f"/{name}"
        )
        for name in files
    }
    folders = tuple(SITE / root for root in roots)
    placed = place_partials(
        {SITE / name: PageReferences(references(name, files[name], around[name]).includes, folders) for name in files}
    )
    return {name: parse(name, files[name], around[name]._replace(**placed[SITE / name]._asdict())) for name in files}


def statements(document):
    return [
        (found.words.scope.title, *found.words.scope.headings, found.words.text)
        for fragment in document.fragments
        for found, _ in find_statements(FragmentInContext.of(document, fragment))
    ]


def standings(document):
    return [fragment.metadata.standing for fragment in document.fragments]


MD, RST, ADOC = "# Access\n\n## Visitors\n\n", "Access\n======\n\nVisitors\n--------\n\n", "= Access\n\n== Visitors\n\n"


@pytest.mark.parametrize(
    ("page", "text", "partial"),
    [
        ("docs/a.md", MD + '--8<-- "parts/rule.md"', "parts/rule.md"),
        ("docs/a.md", MD + "--8<--\n; off.md\nparts/rule.md\n--8<--\n", "docs/parts/rule.md"),
        ("docs/a.md", MD + '{%\n  include-markdown "../rule.md"\n  heading-offset=1\n%}', "rule.md"),
        ("docs/a.md", MD + "{% include 'parts/rule.md' %}", "docs/parts/rule.md"),
        ("docs/a.md", MD + '{% include rule.md kind="x" %}', "_includes/rule.md"),
        ("docs/a.md", MD + "{%- include_relative rule.md -%}", "docs/rule.md"),
        ("docs/a.md", MD + "{% render 'rule', size: 2 %}", "snippets/rule.md"),
        ("docs/a.md", MD + '{{% include "/shared/rule" %}}', "shared/rule.md"),
        ("docs/a.md", MD + '{{< readfile file="rule.md" >}}', "docs/rule.md"),
        ("docs/a.md", MD + '{% include "../.gitbook/includes/rule.md" %}', ".gitbook/includes/rule.md"),
        ("docs/a.md", MD + "![[badge rule]]", "notes/Badge Rule.md"),
        ("docs/a.md", MD + "```{include} ../rule.md\n:relative-images:\n```\n", "rule.md"),
        ("docs/a.mdx", "import Rule from './_rule.mdx';\n\n" + MD + "<Rule />", "docs/_rule.mdx"),
        ("docs/a.md", "import Rule from '@site/x/_rule.md'\n\n" + MD + "<Rule a={1}></Rule>", "x/_rule.md"),
        ("docs/a.rst", RST + ".. include:: /shared/rule.rst\n", "shared/rule.rst"),
        ("a.adoc", ":dir: shared\n" + ADOC + "include::{dir}/rule.adoc[leveloffset=+1]", "shared/rule.adoc"),
        ("modules/m/pages/a.adoc", ADOC + "include::partial$rule.adoc[]", "modules/m/partials/rule.adoc"),
        ("modules/m/pages/a.adoc", ADOC + "include::n:partial$rule.adoc[]", "modules/n/partials/rule.adoc"),
        ("modules/m/pages/a.adoc", ADOC + "include::2.0@c::partial$r.adoc[]", "c/2.0/modules/ROOT/partials/r.adoc"),
    ],
)
def test_a_partial_takes_the_scope_of_the_place_that_includes_it(page, text, partial):
    documents = read_site({page: text, partial: RULE})
    assert statements(documents[partial]) == [("Access", "Visitors", RULE)]
    assert documents[page].unread == ()
    assert [warning.label.endswith(REASONS) for warning in read_site({page: text})[page].unread] == [True]


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("a.md", '<!--\n--8<-- "rule.md"\n-->'),
        ("a.md", '```\n--8<-- "rule.md"\n```'),
        ("a.md", 'Write `{% include rule.md %}`.\n\n;--8<-- "rule.md"'),
        ("a.md", "{% raw %}{% include rule.md %}{% endraw %}"),
        ("a.md", '{{< readfile file="rule.md" code="true" >}}'),
        ("a.mdx", "import Rule from './rule.md'\n\nNothing uses it."),
        ("a.rst", ".. literalinclude:: rule.md\n\n.. include:: rule.md\n   :literal:\n\n..\n   .. include:: rule.md"),
        ("a.adoc", "----\ninclude::rule.md[]\n----\n\n// include::rule.md[]"),
        ("a.md", "> " * 300 + "![[rule]]"),
    ],
)
def test_an_include_in_code_or_a_comment_or_an_unreadable_page_is_none(page, text):
    assert references(page, text, Surroundings()).includes == ()


@pytest.mark.parametrize("target", ["../rule.md", "https://example.org/x/rule.md", "twice.md", "a.md"])
def test_a_target_that_is_outside_or_ambiguous_keeps_its_warning(target):
    files = {"a.md": f'# A\n\n--8<-- "{target}"', "x/rule.md": RULE, "x/twice.md": RULE, "y/twice.md": RULE}
    documents = read_site(files)
    assert len(documents["a.md"].unread) == 1
    assert not any(documents[name].titled for name in files if name != "a.md")


def test_a_partial_states_what_the_page_would_with_the_text_in_place():
    page = '# Setup\n\n## Agent\n\n=== "Linux"\n\n    {}\n\n=== "Windows"\n\n    It needs a restart.\n'
    documents = read_site({"a.md": page.format('--8<-- "_rule.md"'), "_rule.md": RULE})
    assert statements(documents["_rule.md"]) == statements(parse("a.md", page.format(RULE)))[:1]


def test_a_list_keeps_the_lead_in_that_its_host_gives_it():
    documents = read_site({"a.md": "# A\n\nBe kind. Guests must not:\n\n![[_list]]", "_list.md": "- enter the lab"})
    assert statements(documents["_list.md"]) == [("A", "Guests must not", "enter the lab")]


def test_several_hosts_each_get_the_partial_in_their_own_edition():
    files = {"b.md": "# Staff\n\n![[_rule]]", "a.md": MD + "![[_rule]]", "_rule.md": f"## Badges\n\n{RULE}"}
    document = read_site(files, conventions={"b.md": Metadata(edition="2", language="en")})["_rule.md"]
    assert statements(document) == [("Access", "Visitors", "Badges", RULE), ("Staff", "Badges", RULE)]
    assert [(own.metadata.edition, own.text) for own in document.fragments] == [
        (None, files["_rule.md"]),
        ("2", files["_rule.md"]),
    ]


def test_only_a_few_hosts_of_the_best_standing_count_in_any_order():
    files = {f"p{number:02}.md": f"# P{number:02}\n\n![[_rule]]" for number in range(12)} | {"_rule.md": RULE}
    old = {"p00.md": Metadata(Standing.ARCHIVED, "old")}
    for ordered in (files, dict(reversed(files.items()))):
        document = read_site(ordered, conventions=old)["_rule.md"]
        assert [own.title for own in document.fragments] == [f"P{number:02}" for number in range(1, 9)]
    alone = read_site({name: files[name] for name in ("p00.md", "_rule.md")}, conventions=old)["_rule.md"]
    assert alone.metadata[:2] == (Standing.ARCHIVED, "old")


def test_a_partial_is_not_in_force_if_it_is_unused_or_conditional():
    files = {
        "a.md": "# A\n\n{% if beta %}\n{% include _beta.md %}\n{% endif %}",
        "_beta.md": RULE,
        "_unused.md": f"{RULE}\n\n![[_inner]]",
        "_inner.md": RULE,
        "_parts/page.md": f"# Snippets\n\n{RULE}",
    }
    found = {name: document.metadata.standing for name, document in read_site(files).items()}
    assert list(found.values()) == [None, Standing.INFORMAL, Standing.DRAFT, Standing.DRAFT, None]


def test_nested_includes_pass_the_scope_on_and_a_cycle_ends():
    files = {"a.md": MD + "![[_b]]", "_b.md": "### Cards\n\nCards are blue.\n\n![[_c]]", "_c.md": f"{RULE}\n\n![[_b]]"}
    documents = read_site(files)
    assert statements(documents["_c.md"]) == [("Access", "Visitors", "Cards", RULE)]
    assert statements(documents["_b.md"]) == [("Access", "Visitors", "Cards", "Cards are blue.")]


def test_a_titled_page_stays_itself_when_it_is_included():
    documents = read_site({"a.md": MD + "![[b]]", "b.md": f"# Badges\n\n{RULE}"})
    assert statements(documents["b.md"]) == [("Badges", RULE)]


@pytest.mark.parametrize(
    ("page", "tag", "partial"),
    [
        ("a.md", '--8<-- "_p.md:x"', "<!-- --8<-- [start:x] -->\n{0}\n<!-- --8<-- [end:x] -->\n\n{1}"),
        ("a.md", '--8<-- "_p.md:2:2"', "{1}\n{0}"),
        ("a.md", '--8<-- "_p.md:2"', "- {1}\n- {0}\n"),
        ("a.md", '--8<-- "_p.md::-3"', "{0}\n\n{1}\n"),
        ("a.md", '{% include-markdown "_p.md" start="<!--a-->" end="<!--b-->" %}', "<!--a-->\n{0}\n<!--b-->\n\n{1}"),
        ("a.md", "![[_p#^x]]", "{1}\n\n{0} ^x"),
        ("a.md", "![[_p#Cards]]", "## Cards\n\n{0}\n\n## Doors\n\n{1}"),
        ("a.md", "```{include} _p.md\n:start-line: 2\n```", "{1}\n\n{0}"),
        ("a.rst", ".. include:: _p.rst\n   :end-before: .. cut", "{0}\n\n.. cut\n\n{1}"),
        ("a.adoc", "include::_p.adoc[tag=x]", "// tag::x[]\n{0}\n// end::x[]\n{1}"),
        ("a.adoc", "include::_p.adoc[tags=**;!x]", "// tag::x[]\n{1}\n// end::x[]\n{0}"),
        ("a.adoc", "include::_p.adoc[lines=3..-1]", "{1}\n\n{0}"),
    ],
)
def test_what_is_not_selected_does_not_take_the_scope(page, tag, partial):
    suffix, other = Path(page).suffix, "Doors lock at night."
    head = {".md": MD, ".rst": RST, ".adoc": ADOC}[suffix]
    document = read_site({page: head + tag, f"_p{suffix}": partial.format(RULE, other)})[f"_p{suffix}"]
    assert [(own[-1], "Access" in own) for own in statements(document)] == [(RULE, True), (other, False)]
    assert standings(document) == [Standing.CURRENT, Standing.DRAFT]
    assert other not in document.fragments[0].text


def test_an_include_outside_the_selection_is_not_passed_the_scope():
    files = {
        "a.md": MD + '--8<-- "_b.md:1:1"',
        "_b.md": '--8<-- "_c.md"\n\n--8<-- "_d.md"',
        "_c.md": RULE,
        "_d.md": RULE,
    }
    documents = read_site(files)
    assert (documents["_c.md"].topic, standings(documents["_d.md"])) == ("Access", [Standing.DRAFT])


def with_values(path, text, **values):
    used = references(path, text, Surroundings()).variables
    site = {"days": "21", "site.days": "21"} | values
    return parse(path, text, Surroundings(variables=tuple(pair for pair in site.items() if pair[0] in used)))


@pytest.mark.parametrize(
    ("path", "head", "tag", "value"),
    [
        ("a.md", "", "{{ days }}", "21"),
        ("a.md", "", "{{site.days}}", "21"),
        ("a.md", "", '{{< param "Days" >}}', "21"),
        ("a.md", "---\ndays: 7\n---\n", "{{ days }}", "7"),
        ("a.md", "---\ndays: 7\n---\n", "{{ site.days }}", "21"),
        ("a.md", "---\nterm:\n  days: 7\n---\n", "{{ page.term.days }}", "7"),
        ("a.md", "---\nmyst:\n  substitutions:\n    days: 7\n---\n", "{{ days }}", "7"),
        ("a.md", "+++\ndays = 7\n+++\n", "{{% param days %}}", "7"),
        ("a.md", "{% set days = 7 %}\n\n", "{{ days }}", "7"),
        ("a.mdx", "---\ndays: 7\n---\n", "{frontMatter.days}", "7"),
        ("a.adoc", "", "{days}", "21"),
        ("a.adoc", ":days: 7\n\n", "{days}", "7"),
        ("a.rst", "", "|days|", "21"),
        ("a.rst", ".. |days| replace:: 7\n\n", "|days|", "7"),
    ],
)
def test_a_variable_has_the_pages_value_or_else_the_sites(path, head, tag, value):
    document = with_values(path, f"{head}Loans last {tag} days.")
    *_, text = prose(document.fragments[-1].blocks)
    (mark,) = text.marks
    assert text.plain == f"Loans last {value} days."
    assert (mark.kind, text.plain[mark.start : mark.end]) == ("variable", value)
    assert document.text[slice(*text.span(mark.start, mark.end))] == tag


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "Loans last {{ weeks }} days."),
        ("a.md", "Loans last `{{ days }}` days."),
        ("a.md", "Loans last {{ days | times: 2 }} days."),
        ("a.md", "{% if a %}{% set days = 7 %}{% endif %}\n\nLoans last {{ days }} days."),
        ("a.md", "{% for days in terms %}\nLoans last {{ days }} days.\n{% endfor %}"),
        ("a.adoc", ":days!:\n\nLoans last {days} days."),
    ],
)
def test_a_variable_with_no_sure_value_stays_a_variable(path, text):
    assert statements(with_values(path, text))[-1][-1].startswith("Loans last `{{ ")


@pytest.mark.parametrize(
    ("path", "text"),
    [("a.md", "{{ x }}"), ("a.md", "| a |\n|---|\n| {{ x }} |"), ("a.adoc", "See {x}"), ("a.rst", "See |x|")],
)
def test_a_value_is_plain_text(path, text):
    value = r"# *a* | `b` <!-- {{ days }} {days} {% include c.md %} [d](e) &amp; \ 1."
    document = with_values(path, text, x=value)
    assert list(prose(document.fragments[0].blocks))[-1].plain.removeprefix("See ") == value
    assert document.unread == ()


@pytest.mark.parametrize(
    ("path", "topic"),
    [
        (f"Leave policy {'0a1b' * 8}.md", "Leave policy"),
        ("Leave_98765432.html", "Leave"),
        ("minutes_20240312.html", "minutes 20240312"),
        ("order_98765432.md", "order 98765432"),
    ],
)
def test_an_exporters_id_is_no_part_of_a_topic(path, topic):
    assert parse(path, RULE).topic == topic


def test_a_reason_goes_with_its_standing():
    around = Surroundings(Metadata(Standing.CURRENT), Metadata(Standing.ARCHIVED, "old", language="de"))
    metadata = parse("a.md", RULE, around).fragments[0].metadata
    assert (metadata.standing, metadata.reason, metadata.language) == (Standing.CURRENT, None, "de")


def test_only_formats_with_references_need_reading():
    assert [is_text_with_references(path) for path in ("a.MD", "a.rst", "a.pdf", "a.csv")] == [True, True, False, False]


PIECES = [
    *(
        "\n",
        "\n\n",
        "    ",
        "# T\n",
        "- ",
        "| a |\n|---|\n",
        "Rule:",
        "It is so. ",
        "---\nx: [\n---\n",
        "`",
        "*",
        '=== "T"\n',
    ),
    *('--8<-- "_b.md', ":x", ":2:-1", '"\n', "--8<--\n", "--8<-- [start:x]\n", "![[_b", "#T", "#^x", "]]", "![[a]]"),
    *("{% include _b.md %}", "{% if a %}", "{% set x = 1 %}", "{{ x }}", "{x}", "|x|", "```{include} _b.md\n"),
    *(
        ".. include:: _b.rst\n",
        "   :start-line: -2\n",
        "include::_b.adoc[",
        "tags=!*",
        "lines=2..",
        "]\n",
        "// tag::x[]\n",
    ),
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@seed(1)
@settings(max_examples=200, deadline=None)
@given(st.sampled_from([".md", ".mdx", ".rst", ".adoc"]), TEXTS, TEXTS)
def test_any_text_gives_spans_within_it_and_known_warnings(suffix, page, partial):
    try:
        documents = read_site({f"a{suffix}": page, f"_b{suffix}": partial, "_b.md": partial})
        documents["values"] = with_values(f"a{suffix}", page, x="a|*b")
    except SourceError:
        return
    for document in documents.values():
        spans = [fragment.span for fragment in document.fragments]
        spans += [text.span() for fragment in document.fragments for text in prose(fragment.blocks) if text.plain]
        assert all(0 <= start <= end <= len(document.text) for start, end in spans)
        assert all(region.label.endswith(REASONS) for region in document.unread)


def test_time_grows_with_the_number_of_includes_and_variables():
    def seconds(count):
        page = "".join(f'## S{number}\n\nIt is {{{{ x }}}}:\n\n--8<-- "_b.md"\n\n' for number in range(count))
        start = cpu_time()
        read_site({"a.md": f"---\nx: 1\n---\n{page}", "_b.md": RULE})
        return cpu_time() - start

    assert seconds(1200) < 24 * seconds(150)


def test_an_asciidoc_host_passes_on_what_its_attributes_say():
    files = {"a.adoc": "= Access\n:page-status: draft\n:lang: de\n\ninclude::_b.adoc[]", "_b.adoc": RULE}
    documents = read_site(files)
    assert statements(documents["a.adoc"]) == []
    assert (documents["_b.adoc"].metadata.standing, documents["_b.adoc"].metadata.language) == (Standing.DRAFT, "de")


def test_the_variables_of_a_chat_are_its_ids():
    text = '[{"user": "U01", "text": "Ask <@U02> in <#C03>"}]'
    assert references("2024-01-01.json", text, Surroundings()).variables == ("C03", "U01", "U02")


@pytest.mark.parametrize(
    ("suffix", "page", "tag", "is_resolved"),
    [
        (".adoc", "= A\n:Days: 7\n\ninclude::_p.adoc[]", "{days}", False),
        (".adoc", "= A\n:weeks: 7\n\ninclude::_p.adoc[]", "{days}", True),
        (".rst", ".. |days| replace:: 7\n\n.. include:: _p.rst", "|days|", False),
        (".md", "{% set days = 7 %}\n\n{% include '_p.md' %}", "{{ days }}", False),
        (".md", "{% set days = 7 %}\n\n{% include '_via.md' %}", "{{ days }}", False),
        (".md", "{% for key, days in terms %}\n{% include '_p.md' %}\n{% endfor %}", "{{ days }}", False),
        (".md", "{% render '_p.md', days: 7 %}", "{{ days }}", False),
        (".md", "---\nparams:\n  days: 7\n---\n{{% include '_p.md' %}}", "{{< param days >}}", False),
        (".md", "+++\n[params]\ndays = 7\n+++\n{{% include '_p.md' %}}", "{{< param days >}}", False),
        (".md", "---\ndays: 7\n---\n{% include _p.md %}", "{{ site.days }}", True),
        (".md", "# A\n\nIn days: {{ days }}.\n\n{% include _p.md %}", "{{ days }}", True),
    ],
)
def test_a_partial_gets_no_site_value_that_its_host_overrides(suffix, page, tag, is_resolved):
    files = {f"a{suffix}": page, f"_p{suffix}": f"Loans last {tag} days."}
    files |= {"_via.md": "{% include '_p.md' %}"}
    document = read_site(files, variables=(("days", "21"), ("site.days", "21")))[f"_p{suffix}"]
    assert {"21" in own[-1] for own in statements(document)} == {is_resolved}


@pytest.mark.parametrize("standing", [Standing.ARCHIVED, Standing.DRAFT])
def test_a_note_stays_itself_if_no_page_in_force_embeds_it(standing):
    files = {"a.md": MD + "![[Badges]]", "Badges.md": f"{RULE}\n\n![[_inner]]", "_inner.md": RULE}
    documents = read_site(files, conventions={"a.md": Metadata(standing, "old")})
    assert documents["Badges.md"].fragments == parse("Badges.md", files["Badges.md"]).fragments
    assert standings(documents["_inner.md"]) == [Standing.CURRENT]


@pytest.mark.parametrize(("tag", "rest"), [('--8<-- "p.md:1:1"', Standing.DRAFT), ("![[p#^x]]", None)])
def test_the_rest_of_a_file_that_is_cut_up_is_a_draft_unless_it_is_a_note(tag, rest):
    files = {"a.md": MD + tag, "p.md": f"{RULE} ^x\n\nDoors lock at night.\n\n![[_inner]]", "_inner.md": RULE}
    documents = read_site(files)
    assert standings(documents["p.md"]) == [Standing.CURRENT, rest]
    assert standings(documents["_inner.md"]) == [rest or Standing.CURRENT]


@pytest.mark.parametrize(("tag", "standing"), [("![[_b]]", Standing.CURRENT), ("", Standing.DRAFT)])
def test_an_unpublished_file_counts_only_if_a_page_includes_it(tag, standing):
    files = {"a.md": MD + tag, "_b.md": f"# Badges\n\n{RULE}\n\n![[_c]]", "_c.md": RULE}
    documents = read_site(files, conventions={"_b.md": UNPUBLISHED, "_c.md": UNPUBLISHED})
    assert standings(documents["_b.md"]) == standings(documents["_c.md"]) == [standing]


@pytest.mark.parametrize(("count", "oldest"), [(12, 1), (260, 5)])
def test_each_edition_gets_a_shared_partial_and_of_too_many_the_newest(count, oldest):
    editions = {f"v{n}/a.md": Metadata(edition=str(n), is_latest=n == count) for n in range(1, count + 1)}
    files = dict.fromkeys(editions, "# A\n\n![[_rule]]") | {"_rule.md": RULE}
    fragments = read_site(files, conventions=editions)["_rule.md"].fragments
    assert sorted(int(own.metadata.edition) for own in fragments) == list(range(oldest, count + 1))


@pytest.mark.parametrize(
    ("head", "standing"),
    [
        ("# Badges", Standing.INFORMAL),
        ("---\nstatus: accepted\n---\n# Badges", Standing.CURRENT),
        ("# Badges\n\nStatus: Approved", Standing.CURRENT),
        ("# Badges\n\n## Status\n\nApproved\n\n## Design", Standing.CURRENT),
        ("---\nstatus: approved\ndraft: true\n---\n# Badges", Standing.DRAFT),
        ("# Badges\n\n## Status\n\nNot accepted\n\n## Design", Standing.INFORMAL),
    ],
)
def test_a_proposal_is_in_force_once_it_is_accepted(head, standing):
    around = Surroundings(conventional=Metadata(Standing.INFORMAL, "the folder `rfcs`"))
    assert standings(parse("a.md", f"{head}\n\n{RULE}", around))[-1] == standing


@pytest.mark.parametrize(
    ("text", "is_german"),
    [
        ("The fee is €2,400.", False),
        ("---\nlang: de\n---\nThe fee is 2.400 EUR.", True),
        ("Die Gebühr für das Buch The Lord of the Rings ist 2.400 EUR.", True),
        ("| Preis |\n|---|\n| 2.400 EUR |", True),
    ],
)
def test_a_paths_language_does_not_decide_the_numbers_of_english_text(text, is_german):
    around = Surroundings(conventional=Metadata(language="de", is_translation=True))
    metadata = parse("a.md", text, around).fragments[-1].metadata
    assert (metadata.notation is Notation.COMMA, metadata.language, metadata.is_translation) == (is_german, "de", True)

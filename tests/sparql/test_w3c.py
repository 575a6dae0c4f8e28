"""The W3C SPARQL 1.0 and 1.1 query tests, against PostgreSQL."""

import pytest

import riverbank
import w3c
from riverbank import QueryError
from riverbank.algebra import nodes
from riverbank.algebra.parser import parse_query
from riverbank.sources.nodes import to_term
from riverbank.sparql.results import serialize

_ONE_TIMELINE = "years, dates and times compare with each other here, and the test expects a type error"
DEPARTURES = {
    "sparql10/open-world/date-1": "a date with no time zone is in UTC here, and the test expects it to have none",
    "sparql10/open-world/date-3": _ONE_TIMELINE,
    "sparql10/open-world/open-cmp-01": _ONE_TIMELINE,
    "sparql10/open-world/open-cmp-02": _ONE_TIMELINE,
}
FORMS = {".srx": "xml", ".srj": "json", ".tsv": "tsv", ".csv": "csv"}
CASES = list(w3c.cases())
pytestmark = pytest.mark.skipif(not CASES, reason="the outside data, ../shared/data, is missing")


def of_kinds(*kinds):
    return [
        pytest.param(
            one,
            id=one.name,
            marks=[pytest.mark.xfail(reason=DEPARTURES[one.name], strict=True)] if one.name in DEPARTURES else [],
        )
        for one in CASES
        if one.kind in kinds
    ]


def text_of(case):
    return f"BASE <{case.query.as_uri()}>\n{case.query.read_bytes().decode()}"


@pytest.fixture(scope="module")
def shared_store(server):
    url = server.create()
    with riverbank.connect(url) as kb:
        yield kb, {}
    server.drop(url)


def holding(shared_store, default, named):
    """Most cases share their data with the one before."""
    kb, held = shared_store
    if held.get("files") != (default, named):
        held.clear()
        with kb._database.write() as session:
            session.connection.execute("DELETE FROM quad; DELETE FROM graph")
        for path in default:
            kb.load(path)
        for path in named:
            kb.load(path, path.as_uri())
        held["files"] = default, named
    return kb


def test_no_kind_of_case_is_left_out():
    assert {one.kind for one in CASES} == {
        "PositiveSyntaxTest",
        "NegativeSyntaxTest",
        "QueryEvaluationTest",
        "CSVResultFormatTest",
    }


@pytest.mark.parametrize("case", of_kinds("PositiveSyntaxTest"))
def test_a_valid_query_is_read(case):
    assert parse_query(text_of(case)).form.lower() in text_of(case).lower()


@pytest.mark.parametrize("case", of_kinds("NegativeSyntaxTest"))
def test_an_invalid_query_is_refused_with_its_place(case):
    with pytest.raises(QueryError, match=r"line \d+, column \d+"):
        parse_query(text_of(case))


@pytest.mark.parametrize("case", of_kinds("QueryEvaluationTest", "CSVResultFormatTest"))
def test_a_query_gives_the_expected_answer(case, shared_store, either_evaluator):
    query = parse_query(text_of(case))
    in_from = [w3c.path_of(one) for names in query.dataset or () for one in names]
    result = holding(shared_store, case.data, list(dict.fromkeys(case.graphs + in_from))).query(text_of(case))
    form = FORMS.get(case.result.suffix)
    theirs = w3c.read_results(case.result.read_bytes().decode(), form) if form else w3c.read_result_graph(case.result)
    if result.graph is None:
        ours = w3c.read_results("".join(serialize(result, form or "json")), form or "json")
    else:
        ours = [dict(enumerate(map(to_term, triple))) for triple in result.graph]
    if isinstance(theirs, bool):
        assert ours is theirs
        return
    parts = list(nodes.walk(query.pattern))
    if any(isinstance(one, nodes.Extend) for one in parts) or form == "tsv":
        ours, theirs = (
            [{name: w3c.by_value(one) for name, one in row.items()} for row in rows] for rows in (ours, theirs)
        )
    if case.is_lax:
        ours, theirs = ([dict(row) for row in {frozenset(row.items()) for row in rows}] for rows in (ours, theirs))
    top = query.pattern
    while isinstance(top, nodes.Slice | nodes.Distinct | nodes.Project):
        top = top.inner
    in_order = isinstance(top, nodes.Order) and query.form == "SELECT" and not case.is_lax
    assert w3c.are_same(ours, theirs, in_order=in_order), f"{text_of(case)}\n{ours=}\n{theirs=}"

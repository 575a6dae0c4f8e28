"""The typed methods say what PostgreSQL says of their SQL, and sql/schema.sql is what the migrations make."""

import inspect
import re
import runpy
from enum import EnumType
from types import NoneType, UnionType
from typing import Literal, get_args, get_origin

import pytest

from helpers import ROOT
from riverbank.compiler.workers.queue import make_queue
from riverbank.store.queries.binding import IntArray, Queries, named_queries

PYTHON_TYPES = {"B": {"bool"}, "N": {"int", "float"}, "S": {"str"}, "E": {"str"}, "D": {"datetime"}}
PYTHON_TYPES |= {"A": {"list", "Collection", "IntArray"}, "U": {"bytes", "dict", "str"}}


def name_of(kind):
    if get_origin(kind) in (UnionType, get_origin(IntArray | None)):
        (kind,) = set(get_args(kind)) - {NoneType}
    return (
        "str"
        if get_origin(kind) is Literal or kind in (None, NoneType) or isinstance(kind, EnumType)
        else kind.__name__
    )


def columns_of(returned):
    """With None for a name that the type doesn't give."""
    row = get_args(returned)[0] if get_origin(returned) is list else returned
    if hasattr(row, "_fields"):
        return list(row.__annotations__.items())
    return [(None, one) for one in (get_args(row) if get_origin(row) is tuple else [row])]


def disagreements(connection, categories, method, statement):
    signature = inspect.signature(method)
    given = {name: one.annotation for name, one in signature.parameters.items() if one.kind is one.KEYWORD_ONLY}
    if batch := signature.parameters.get("rows"):
        given |= {f"c{at}": list for at in range(len(get_args(get_args(batch.annotation)[0])))}
    used = list(dict.fromkeys(re.findall(r"%\((\w+)\)s", statement)))
    if set(used) != given.keys():
        yield f"takes {sorted(given)}, and its SQL {sorted(used)}"
    numbered = re.sub(r"%\((\w+)\)s", lambda found: f"${used.index(found[1]) + 1}", statement).replace("%%", "%")
    if error := connection.prepare(b"", numbered.encode()).error_message:
        yield from [error] * (b"multiple commands" not in error)
    elif signature.return_annotation is not None:
        found, declared = connection.describe_prepared(b""), columns_of(signature.return_annotation)
        actual = [(found.fname(at).decode(), PYTHON_TYPES[categories[found.ftype(at)]]) for at in range(found.nfields)]
        if len(declared) != len(actual) or any(
            name not in (None, column) or name_of(kind) not in kinds
            for (name, kind), (column, kinds) in zip(declared, actual, strict=True)
        ):
            yield f"gives {declared}, and its SQL {actual}"


@pytest.fixture
def check(kb, sql):
    make_queue(kb._database)
    sql.execute(named_queries("load")["stage_load"].replace(b" ON COMMIT DROP", b""))
    categories = dict(sql.execute("SELECT oid, typcategory FROM pg_type"))
    return lambda method, statement: list(disagreements(sql.pgconn, categories, method, statement))


def test_each_query_has_a_method_with_its_parameters_and_columns(check):
    groups = {one.__module__.rpartition(".")[2]: one for one in Queries.__subclasses__()}
    assert groups.keys() == {path.stem for path in (ROOT / "sql" / "queries").iterdir()}
    wrong = {}
    for file, group in groups.items():
        methods = {name: one for name, one in vars(group).items() if inspect.isfunction(one)}
        assert methods.keys() == named_queries(file).keys()
        wrong |= {name: check(one, named_queries(file)[name].decode()) for name, one in methods.items()}
    assert {name: reasons for name, reasons in wrong.items() if reasons} == {}


def test_a_method_that_drifts_from_its_sql_is_noticed(check):
    def method(*, key: str) -> list[int]: ...

    assert check(method, "SELECT length(%(key)s)") == []
    for drifted in ("SELECT 1", "SELECT upper(%(key)s)", "SELECT 1, %(key)s", "SELECT nothing(%(key)s)"):
        assert check(method, drifted)


def test_the_migrations_add_up_to_the_schema_file(url):
    described = runpy.run_path(ROOT / "scripts" / "schema.py")["describe"](url)
    assert described == (ROOT / "sql" / "schema.sql").read_text(), "Run `make docs`."

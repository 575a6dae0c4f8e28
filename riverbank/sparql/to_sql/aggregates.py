"""Translates GROUP BY and aggregates to SQL, with the same semantics as riverbank/algebra/aggregates.py."""

from dataclasses import replace

from riverbank.algebra.nodes import Aggregate, Group, is_visible
from riverbank.model.xsd import LITERALS, NUMBERS, Category
from riverbank.sparql.to_sql.dataset import Dataset
from riverbank.sparql.to_sql.expressions import Expressions, calculated
from riverbank.sparql.to_sql.relations import Relation
from riverbank.sparql.to_sql.sql_values import Computed, Stored, Value, bytes_sql, count_value


def grouped(group: Group, rows: Relation, expressions: Expressions, dataset: Dataset) -> Relation:
    keys = {name: expressions.value(name) for name in group.keys if name in rows.columns}
    arguments = {one.variable: expressions.value(one.argument) for one in group.aggregates if one.argument is not None}
    is_of_rows = any(one.distinct and one.argument is None for one in group.aggregates)
    whole = {name: value for name, value in rows.columns.items() if is_of_rows and is_visible(name)}
    key_parts = [part for value in keys.values() for part in value.parts]
    firsts = {
        f"{one.variable} first": Stored(
            f"row_number() OVER (PARTITION BY {', '.join([*key_parts, *arguments[one.variable].parts])})"
        )
        for one in group.aggregates
        if one.distinct and one.name in ("SUM", "AVG", "GROUP_CONCAT")
    }
    source = replace(rows, columns={**whole, **keys, **arguments, **firsts}).sealed(dataset.alias("rows"))
    results = {name: source.columns[name] for name in keys}
    for one in group.aggregates:
        first = source.columns.get(f"{one.variable} first")
        only = f" FILTER (WHERE {first.parts[0]} = 1)" if first else ""
        if one.argument is None:
            parts = ", ".join(source.keeping(whole).parts) or "1"
            results[one.variable] = count_value(f"count(DISTINCT ROW({parts}))" if one.distinct else "count(*)")
        else:
            results[one.variable] = _aggregate(one, source.columns[one.variable], only)
    by = ", ".join(source.keeping(keys).parts)
    # Even if no key is ever bound, an empty input must produce no group.
    ending = f"GROUP BY {by}" if by else "HAVING count(*) > 0" if group.keys else ""
    return replace(source, columns=results).sealed(dataset.alias("groups"), ending=ending)


def _aggregate(aggregate: Aggregate, value: Value, only: str) -> Value:
    name, parts = aggregate.name, value.parts
    if name == "COUNT":
        if not aggregate.distinct or isinstance(value, Stored):
            return count_value(f"count({'DISTINCT ' * aggregate.distinct}{parts[0]})")
        return count_value(f"count(DISTINCT ROW({', '.join(parts)})) FILTER (WHERE {parts[0]} IS NOT NULL)")
    if name in ("SUM", "AVG"):
        return _total(name, value, only)
    if name == "GROUP_CONCAT":
        text = value.get("text", LITERALS | {Category.IRI}) or "NULL::bytea"
        joined = f"coalesce(string_agg({text}, {bytes_sql(aggregate.separator)}){only}, '')"
        return Computed.text(f"CASE WHEN count({text}) = count(*) THEN {joined} END")
    if name == "SAMPLE" and isinstance(value, Stored):
        return replace(value, id=f"min({value.id})", certain=False)
    key = value.get("key")
    if key is None:
        return replace(value, certain=False).renamed([f"min({one})" for one in parts])
    order = f"{key} {'DESC' if name == 'MAX' else 'ASC'} NULLS LAST"
    test = "true" if name == "SAMPLE" else f"count({parts[0]}) = count(*)"
    return replace(value, certain=False).renamed(
        [f"CASE WHEN {test} THEN (array_agg({one} ORDER BY {order}))[1] END" for one in parts]
    )


def _total(name: str, value: Value, only: str) -> Computed:
    number = value.get("number", NUMBERS) or "NULL::numeric"
    category = f"coalesce({value.get('category', NUMBERS) or 'NULL'}, {Category.OTHER.value})"
    worst = f"coalesce(max({category}), {Category.INTEGER.value})"
    is_numeric = f"{worst} <= {Category.DOUBLE.value}"
    kinds = {Category.INTEGER, *(value.categories & NUMBERS)}
    total = Computed(worst, f"CASE WHEN {is_numeric} THEN coalesce(sum({number}){only}, 0) END", kinds)
    if name == "SUM":
        return total
    mean = calculated("/", total, Computed(str(Category.INTEGER.value), f"count(*){only}", {Category.INTEGER}))
    return Computed(
        f"CASE WHEN count(*) = 0 THEN {Category.INTEGER.value} ELSE {mean.category} END",
        f"CASE WHEN count(*) = 0 THEN 0 ELSE {mean.payload} END",
        {*mean.categories, Category.INTEGER},
    )

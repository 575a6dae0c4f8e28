"""Finds whether a table's dates have the day or the month first, from those that can be read only one way."""

import re
from collections import defaultdict
from dataclasses import replace

from riverbank.model.document import Block, Heading, Table

NUMERIC_DATE = re.compile(r"(?<![\w./-])(\d\d?)([-/.])(\d\d?)\2(\d{4})(?![\w/-]|\.\d)")


def with_date_orders(parts: list[Block | Heading]) -> list[Block | Heading]:
    """Tables with the same header count as one, as the pieces of a long table and the records of a JSON file are."""
    shown: dict[tuple[object, str], set[str]] = defaultdict(set)
    for table in (one for one in parts if isinstance(one, Table)):
        for key, column in zip(_keys(table), zip(*(row.cells for row in table.rows), strict=False), strict=False):
            for first, _, second, _ in NUMERIC_DATE.findall("\n".join(cell.plain for cell in column)):
                if min(int(first), int(second)) <= 12 < max(int(first), int(second)) <= 31:
                    shown[key].add("dmy" if int(first) > 12 else "mdy")
    orders = {key: min(own) for key, own in shown.items() if len(own) == 1}
    return [
        replace(one, date_orders=tuple(orders.get(key, "") for key in _keys(one)))
        if orders and isinstance(one, Table) and not orders.keys().isdisjoint(_keys(one))
        else one
        for one in parts
    ]


def _keys(table: Table) -> list[tuple[object, str]]:
    return [(table.is_data or table.rows[0].span, cell.plain) for cell in table.rows[0].cells]


def in_iso_dates(text: str, order: str) -> str:
    def written(found: re.Match[str]) -> str:
        day, month = (found[1], found[3]) if order == "dmy" else (found[3], found[1])
        return f"{found[4]}-{int(month):02}-{int(day):02}"

    return NUMERIC_DATE.sub(written, text) if order else text

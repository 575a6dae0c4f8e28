"""Makes the same small report in each kind of file."""

import io
import json
from xml.sax.saxutils import escape

import docx
import openpyxl
from reportlab import platypus
from reportlab.lib.styles import getSampleStyleSheet

PROFILE = """
name: suppliers
prefixes: {ex: "http://example.org/"}
entity_namespace: "http://example.org/entity/"
predicates:
  - {iri: ex:founded, range: xsd:gYear, functional: true, phrases: [founded in, established in]}
  - {iri: ex:city, range: ex:City, functional: true, phrases: [based in]}
  - {iri: ex:auditor, range: owl:Thing, phrases: [audited by]}
  - {iri: ex:margin, range: xsd:decimal}
  - {iri: ex:code}
"""
ROWS = [
    ["Company", "Founded", "City", "Margin", "Code"],
    ["Acme", "1995", "Malmö", "12.5", "a_b*c <d> | e\\f"],
    ["O'Neill Tools", "1980", "New York", "1234.25", "10.100.200.100"],
]
OF_ROWS = {
    f"{row[0]} — {key.lower()}: {value}" for row in ROWS[1:] for key, value in zip(ROWS[0][1:], row[1:], strict=True)
}
SENTENCES = ["Hooli was founded in 1970.", "Hooli is not audited by Umbra."]
OF_REPORT = OF_ROWS | {"Hooli — founded: 1970", "Hooli — auditor: not Umbra"}


def delimited(delimiter=","):
    return "".join(delimiter.join(row) + "\n" for row in ROWS)


def records():
    return [dict(zip(map(str.lower, ROWS[0]), row, strict=True)) | {"founded": int(row[1])} for row in ROWS[1:]]


def html():
    rows = "".join("<tr>" + "".join(f"<td>{escape(cell)}" for cell in row) for row in ROWS)
    return f"<title>Report</title><nav>Acme was founded in 1066.</nav><p>{'<p>'.join(SENTENCES)}<table>{rows}</table>"


def saved(save):
    save(stream := io.BytesIO())
    return stream.getvalue()


def word():
    document = docx.Document()
    document.add_heading("Report", 0)
    for sentence in SENTENCES:
        document.add_paragraph(sentence)
    document.add_page_break()
    for cells, row in zip(document.add_table(len(ROWS), len(ROWS[0])).rows, ROWS, strict=True):
        for cell, value in zip(cells.cells, row, strict=True):
            cell.text = value
    return saved(document.save)


def pdf(*, ruled=True):
    styles = getSampleStyleSheet()
    story = [
        platypus.Paragraph("Report", styles["Title"]),
        *(platypus.Paragraph(sentence, styles["BodyText"]) for sentence in SENTENCES),
        platypus.PageBreak(),
        platypus.Table(ROWS, colWidths=90, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")] * ruled),
    ]
    return saved(lambda stream: platypus.SimpleDocTemplate(stream).build(story))


def workbook(rows=None):
    book = openpyxl.Workbook()
    typed = [ROWS[0], *([row[0], int(row[1]), row[2], float(row[3]), row[4]] for row in ROWS[1:])]
    for row in rows or [["Our suppliers"], [], *typed]:
        book.active.append(row)
    return saved(book.save)


def turtle():
    return "@prefix ex: <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n" + "".join(
        f'ex:c{at} rdfs:label "{name}"; ex:founded {year}; ex:city [rdfs:label "{city}"]; ex:margin {margin};\n'
        f"  ex:code {json.dumps(code)} .\n"
        for at, (name, year, city, margin, code) in enumerate(ROWS[1:])
    )


TEXTS = {
    "a.csv": delimited(),
    "a.tsv": delimited("\t"),
    "a.json": json.dumps({"suppliers": records()}, indent=1, ensure_ascii=False),
    "a.jsonl": "".join(json.dumps(one) + "\n" for one in records()),
    "a.ttl": turtle(),
    "a.html": html(),
}

# Each page says BELIEVED as a reader sees it, has "Draft" only where no reader does, and "Premium" under a condition.
BELIEVED = [
    "Ledger depends on Redis.",
    "Keys must be rotated.",
    "Logs are kept for 30 days.",
    "Port: 8080",
    "Ledger | Oslo",
]
DIALECTS = {
    "github.md": """# Ledger

Ledger depends on [[Redis]].[^1] <!-- Draft one. -->

> [!WARNING]
> Keys must be rotated.

<details>
<summary>More</summary>

Logs are kept for <del>Draft</del> 30<sup>2</sup> days.

</details>

Port
:   8080

<table><tr><th>Service</th><th>City</th></tr>
<tr><td>Ledger</td><td>Oslo</td></tr></table>

%% Draft two. %%

{% if paid %}
Premium support is included.
{% endif %}
""",
    "mkdocs.md": """# Ledger

{{< note >}}
Ledger depends on Redis.
{{< /note >}}

??? danger

    Keys must be ==rotated==.

{# Draft one. #}

:::tip
Logs are kept for 30 days.
:::

{% hint style="info" %}
Port: 8080
{% endhint %}

| Service | City |
|---|---|
| Ledger {{/* Draft two. */}} | Oslo |

{{ if .Paid }}Premium support is included.{{ end }}
""",
    "a.mdx": """import Tabs from '@theme/Tabs';

# Ledger

<Callout type="info">
  Ledger depends on <b>Redis</b>.
</Callout>

{/* Draft one. */}

<Steps>
    Keys must be rotated.

    Logs are kept for {"30"} days.
</Steps>

Port: 8080

| Service | City |
|---|---|
| Ledger | Oslo |

{% if paid %}Premium support is included.{% endif %}
""",
    "a.rst": """.. |cache| replace:: Redis

Ledger
======

:ref:`Ledger <home>` depends on |cache|.

.. Draft one.

.. warning:: Keys must be *rotated*.

- Logs are kept for
  30 days\\ [#]_.

:Port: 8080

.. list-table::
   :header-rows: 1

   * - Service
     - City
   * - Ledger
     - Oslo

+------+------+
| Tier | Size |
+======+======+
| Gold | 12   |
+------+------+

.. only:: paid

   Premium support is included.

.. todo::

   Draft two.
""",
    "a.adoc": """= Ledger
:cache: Redis

<<home,Ledger>> depends on {cache}.

// Draft one.

WARNING: Keys must be _rotated_.

[NOTE]
====
* Logs are kept for [.line-through]#Draft# 30 days.
====

Port:: 8080

|===
|Service |City

|Ledger
|Oslo
|===

ifdef::paid[]
Premium support is included.
endif::[]
""",
}
MAIL = """From: Ops <ops@example.org>
Subject: Re: Ledger
Date: Tue, 04 Mar 2025 09:12:00 +0100
Content-Type: text/plain; charset=iso-8859-2
Content-Transfer-Encoding: quoted-printable

Ledger is headquartered in Pl=
ze=F2.

On Mon, 3 Mar 2025, Sales <sales@example.org> wrote:
> Ledger was founded in 1900.

Ledger depends on Redis.

Best regards,
Ada

--=20
Operations
Globex was founded in 1901.
"""

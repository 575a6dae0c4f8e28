"""An email keeps all that its sender wrote or forwarded, and loses only what is provably a quote or a signature."""

from email.message import EmailMessage

import pytest

from riverbank.sources.converters.mail import from_mail
from riverbank.sources.converters.markup import split_unread

WROTE = "On Mon, 3 Mar 2025 at 16:10, Sam <sam@example.org> wrote:"
WROTE_IN_HTML = WROTE.replace("<", "&lt;")
OUTLOOK = "From: Sam Idowu\nSent: 3 March 2025 16:10\nTo: Ada\nSubject: Ledger"
FORWARDED = "From: Sam Idowu\nDate: 3 March 2025\nSubject: Ledger\nTo: Ada"
HEADING = "## Forwarded message from Sam Idowu, 3 March 2025"


def mail(body, subject="Ledger", kind="plain"):
    return f"From: ada@example.org\nSubject: {subject}\nContent-Type: text/{kind}; charset=utf-8\n\n{body}\n".encode()


def lines(data):
    text, _ = split_unread(from_mail(data))
    return [line for line in text.split("\n---", 1)[1].split("\n") if line]


def warnings(data):
    return split_unread(from_mail(data))[1]


def message(plain, html=None):
    made = EmailMessage()
    made["From"], made["Subject"] = "ada@example.org", "Re: Ledger"
    made.set_content(plain)
    if html is not None:
        made.add_alternative(html, subtype="html")
    return made


@pytest.mark.parametrize(
    ("plain", "html", "expected"),
    [
        ("", "<p>It moves.</p>", ["It moves."]),
        ("Your program can't show this message. Please view it in HTML.", "<p>It moves.</p>", ["It moves."]),
        ("https://example.org/view/a/long/address", "<p>It moves.</p>", ["It moves."]),
        ("It moves.", "<p>It moves.</p><p>It is free.</p>", ["It moves.", "It is free."]),
        ("It moves.", "<img src='cid:1'>", ["It moves."]),
        ("Ledger moves in May.", "<img src='cid:1'><p>Unsubscribe</p>", ["Unsubscribe", "Ledger moves in May."]),
        ("It\nmoves.", "<p>It <a href='https://example.org'>moves</a>.</p>", ["It", "moves."]),
        ("Yes.\n\nOld words.", "<p>Yes. Today.</p><blockquote type=cite>Old words.</blockquote>", ["Yes. Today."]),
    ],
)
def test_no_alternative_hides_what_another_says(plain, html, expected):
    assert lines(bytes(message(plain, html))) == expected


def test_a_text_that_is_split_around_an_attachment_is_read_whole():
    made = message("It moves.")
    made.add_attachment(b"%PDF", "application", "pdf", filename="plan.pdf")
    made.add_attachment("It is free.", disposition="inline")
    made.add_attachment("It is attached.", filename="note.txt")
    assert lines(bytes(made)) == ["It moves.", "It is free."]
    assert [note.split()[2] for note in warnings(bytes(made))] == ["plan.pdf", "note.txt"]


@pytest.mark.parametrize("subject", ["Ledger", "Re: Ledger"])
@pytest.mark.parametrize(
    "body",
    [
        "Agenda\n--\nIt moves.\nIt is free.",
        "It moves.\nFrom: ada@example.org\nDate: 3 March 2025\nPlace: Oslo\nIt is free.",
        "It moves.\nFrom: Oslo\nTo: Bergen\nDate: 3 March 2025\nIt is free.",
        "From: Finance\nTo: All\nDate: 3 March 2025\nSubject: Expenses\nIt is free.",
        "On 3 March 2025 the auditor wrote this:\nIt is free.",
        "Thanks,\nIt moves.",
        "Sent from my desk in Oslo\nOriginal message\nIt is free.",
    ],
)
def test_what_only_looks_like_a_quote_or_a_signature_is_kept(body, subject):
    assert lines(mail(body, subject)) == body.replace("--\n", "").split("\n")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Yes.\n-- \nAda Byrne\nWe ship fast.", ["Yes."]),
        ("Yes.\n-- \nAda Byrne\nP.S. It is free.", ["Yes.", "P.S. It is free."]),
        ("Yes.\n-- \nAda Byrne\n\nDeadline: Friday", ["Yes.", "Deadline: Friday"]),
        ("Yes.\n-- \nIt is free.", ["Yes.", "It is free."]),
        ("Yes.\n\nThanks,\nAda Byrne\nHead of Sales\n\n- Budget: 5 EUR", ["Yes.", "- Budget: 5 EUR"]),
        ("Thanks,\nAda\n\nThis is confidential: it moves.", ["This is confidential: it moves."]),
        ("Yes.\n\nBest,\nAda\n\nThis email is confidential,\nand intended only for you.", ["Yes."]),
        ("Yes.\n\nSent from my iPhone\n\nIt is free.", ["Yes.", "It is free."]),
        (f"Yes.\n{WROTE}\n> Old.\n>> Older.\nNo.\n\n> Old.\n\nMaybe.", ["Yes.", "No.", "Maybe."]),
        ("Yes.\n" + WROTE.replace("<", "<\n") + "\n\n> 30 days is old.", ["Yes."]),
        ("Yes.\n\nma 3.3.2025 klo 16:10 Sam <sam@example.org>:\n> Old.", ["Yes."]),
        ("It is at 16:10 on 3 March 2025, as you said:\n> Old.", ["It is at 16:10 on 3 March 2025, as you said:"]),
        ("Refused:\n>5 GB\n>From Monday on.", ["Refused:", "\\>5 GB", "From Monday on."]),
        (f"Yes.\n\n________________\n{OUTLOOK}\n\nOld.", ["Yes."]),
        ("Yes.\n\n" + OUTLOOK.replace("Sent", "Date") + "\n\nOld.", ["Yes."]),
        ("Yes.\n\n" + OUTLOOK.replace("Ada", "a@example.org;\nb@example.org") + "\n\nOld.", ["Yes."]),
        (f"Yes.\n-----Original Message-----\n{OUTLOOK}\n\n> Old.\nNo.", ["Yes.", "No."]),
        (
            f"See inline.\n\n{OUTLOOK}\n\nOld.\nNo.",
            ["See inline.", "## Earlier message from Sam Idowu, 3 March 2025 16:10", "Old.", "No."],
        ),
    ],
)
def test_a_reply_loses_its_quotes_and_its_signature_and_nothing_after_them(body, expected):
    assert lines(mail(body, "Re: Ledger")) == expected


def test_a_long_text_that_was_typed_in_the_signatures_place_is_kept():
    items = [f"Item {number}" for number in range(12)]
    assert lines(mail(f"Hi<div id=Signature>{'<br>'.join(items)}</div>", kind="html")) == ["Hi", *items]


def test_a_quote_in_a_new_message_is_kept_unless_a_mail_program_introduced_it():
    assert lines(mail("The rule is:\n> Logs are kept.")) == ["The rule is:", "Logs are kept."]
    assert lines(mail(f"Yes.\n\n> {WROTE}\n> Old.\n\nNo.\n\n> Old.")) == ["Yes.", "No."]
    for attributes in ("", "type=cite", "class=gmail_quote"):
        body = f"Rule:<blockquote {attributes}>Logs are kept.</blockquote>Yes."
        assert lines(mail(body, kind="html")) == ["Rule:", "Logs are kept.", "Yes."]


@pytest.mark.parametrize(
    "body",
    [
        "Yes.<blockquote style='margin:0 0 0 40px'>No.</blockquote>",
        f"Yes.<div class=gmail_quote><div class=gmail_attr>{WROTE_IN_HTML}</div>"
        "<blockquote class=gmail_quote>Old.<blockquote>Older.</blockquote></blockquote><div>No.</div></div>",
        f"Yes.<div class=moz-cite-prefix>{WROTE_IN_HTML}</div><blockquote type=cite><pre>Old.</pre></blockquote>No."
        "<pre class=moz-signature>-- \nAda</pre>",
        f"Yes.<div><blockquote type=cite><div>{WROTE_IN_HTML}</div><br>Old.</blockquote></div>No.",
        "Yes.<p>No.</p><div id=Signature>Ada<br>We ship fast.</div><hr><div id=divRplyFwdMsg>"
        + OUTLOOK.replace("\n", "<br>")
        + "</div>Old.",
        "<div id=Signature><p>Yes.</p><p>No.</p></div>",
        "Yes.<div class=gmail_signature>Ada</div>No.<div class=yahoo_quoted>Old.</div>",
    ],
)
def test_an_html_reply_loses_only_what_its_program_marks(body):
    assert lines(mail(body, "Re: Ledger", "html")) == ["Yes.", "No."]


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("plain", f"---------- Forwarded message ---------\n{FORWARDED}\n\nIt moves."),
        ("plain", "Begin forwarded message:\n\n> " + f"{FORWARDED}\n\nIt moves.".replace("\n", "\n> ")),
        ("plain", "> " + f"Begin forwarded message:\n\n{FORWARDED}\n\nIt moves.".replace("\n", "\n> ")),
        ("plain", f"-----Original Message-----\n{FORWARDED.replace('Date', 'Sent')}\n\nIt moves."),
        ("html", "<hr><div id=divRplyFwdMsg>" + FORWARDED.replace("\n", "<br>") + "</div>It moves."),
        (
            "html",
            "<blockquote type=cite><div>Begin forwarded message:</div><div>"
            + FORWARDED.replace("\n", "</div><div>")
            + "</div>It moves.</blockquote>",
        ),
        (
            "html",
            "<div class=moz-forward-container>-------- Forwarded Message --------<table><tr><th>"
            + FORWARDED.replace(": ", ":</th><td>").replace("\n", "</td></tr><tr><th>")
            + "</td></tr></table>It moves.</div>",
        ),
    ],
)
def test_a_forwarded_message_is_read_under_its_senders_name(kind, body):
    data = mail(f"Note this.\n\n{body}", "Fwd: Ledger", kind)
    assert lines(data) == ["Note this.", HEADING, "It moves."] and not warnings(data)


@pytest.mark.parametrize("quote", [f"{WROTE}\n> Old.", f"{OUTLOOK}\n\nOld."])
def test_what_a_forwarded_message_quotes_is_reported(quote):
    data = mail(f"{FORWARDED}\n\nIt moves.\n\n{quote}", "FW: Ledger")
    assert lines(data) == [HEADING, "It moves."] and "are not read" in warnings(data)[0]


@pytest.mark.parametrize(
    ("parameters", "body", "expected"),
    [
        ("", "It was founded in \n1995. It \nmoves.\nYes.", ["It was founded in 1995. It moves.", "Yes."]),
        ("; DelSp=Yes", "It is head \nquartered in  \nOslo.", ["It is headquartered in Oslo."]),
        ("", "It is \n > 5 GB and \n From Oslo.", ["It is > 5 GB and From Oslo."]),
        ("", " > is a sign.", ["\\> is a sign."]),
        ("", "> Old \n> words \nYes.", ["Yes."]),
        ("; delsp=yes", "Yes. \n-- \nAda", ["Yes."]),
        ("", "Yes. \n\nNo.", ["Yes.", "No."]),
    ],
)
def test_flowed_lines_are_joined(parameters, body, expected):
    assert lines(mail(body, "Re: Ledger", f"plain; format=flowed{parameters}")) == expected


def test_facts_after_flowed_and_forwarded_text_cite_their_lines(project):
    forward = f"---------- Forwarded message ---------\n{FORWARDED}\n\nLedger depends on Redis."
    body = f"Ledger is head \nquartered in Oslo.\n\n{forward}"
    project.write("a.eml", mail(body, "Fwd: Ledger", "plain; format=flowed; delsp=yes"))
    assert project.compile().warnings == []
    assert project.texts() - {"Oslo — type: Place"} == {"Ledger — headquarters: Oslo", "Ledger — dependency: Redis"}
    assert [project.fact(name).evidence[0].line for name in ("headquarters", "dependency")] == [5, 14]

"""A secret in a document reaches no context, answer, check or comment, and lint points at it."""

import json
import re

import pytest

from helpers import SUPPLIERS
from riverbank.retrieve.token_budget import count_tokens
from riverbank.text.secrets.masking import mask

KEY_LINES = [
    f"MIIEvQ{number}BADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7/VJTUt9Us8cKj+{number}x" for number in range(26)
]
KEY = "\n".join(("-----BEGIN PRIVATE KEY-----", *KEY_LINES, "-----END PRIVATE KEY-----"))
TOKEN = "ghp_" + "a1B2" * 9
PAGES = {
    "a URL": ("The billing database is at `postgres://app:s3cr3tPw@db.example/billing`.", "s3cr3tPw"),
    "a token": (f"The billing database takes the token {TOKEN} from the vault.", TOKEN[:12]),
    "a quoted value": ('Reach the billing database:\n\n```\nconnect --password="open sesame"\n```', "sesame"),
    "a plain word": ("Reach the billing database:\n\n```\nexport DB_PASSWORD=swordfish\n```", "swordfish"),
    "a fenced key": (f"The key of the billing database is:\n\n```\n{KEY}\n```", "BADANBg"),
    "an indented key": ("The key of the billing database is:\n\n" + f"\n{KEY}".replace("\n", "\n    "), "BADANBg"),
    "a key as prose": (
        f"The key of the billing database is:\n\n{KEY}".replace(KEY_LINES[0], "\n".join(["", *KEY_LINES * 4])),
        "MIIEv",
    ),
    "a table": ("| Billing database | User | Password |\n|---|---|---|\n| Main | admin | Tr0ub4dor3x |", "Tr0ub"),
    "a heading": ("## Billing database password\n\nTr0ub4dor3x", "Tr0ub"),
    "a long sentence": (f"The billing database {'and its replica ' * 40}has the password Tr0ub4dor&3 now.", "Tr0ub"),
}


@pytest.mark.parametrize(("text", "secret"), PAGES.values(), ids=PAGES)
def test_it_is_masked_wherever_it_would_be_shown_and_is_a_finding(project, kb, text, secret):
    project.compile(a=f"# Billing database\n\n{text}\n")
    question = "How do I reach the billing database, and with which key, token or password?"
    contexts = [kb.rag_context(question, size) for size in (150, 400, 3000)]
    assert "[masked]" in contexts[-1].text and count_tokens(contexts[1].text) <= 400
    results = [*contexts, kb.ask(question), kb.check(text.partition("\n")[0].replace(secret, "x1")), *kb.lint()]
    assert secret not in json.dumps([result.to_json() for result in results])
    assert [(finding.rule, finding.path) for finding in kb.lint()] == [("secret", "docs/a.md")]


def test_a_fact_does_not_give_the_value_apart_from_its_label(project, kb):
    project.write("logins.csv", "Name,Password\nRouter,c0rrectH0rse\n")
    project.compile(SUPPLIERS.replace("predicates:\n", "predicates:\n  - {iri: ex:password}\n"))
    answer = kb.ask("What is the password of Router?")
    assert answer.context.facts and "c0rrect" not in json.dumps(answer.to_json())


@pytest.mark.parametrize("form", ["markdown", "github", "sarif", "text"])
def test_two_passwords_in_conflict_are_in_no_pull_requests_comment(project, cli, form):
    project.compile(a='# Guest network\n\nThe guest password is "Marigold71".\n')
    project.write("b.md", '# Guest network\n\nThe guest password is "Marigold72".\n')
    shown = cli("lint", "docs", "--dry-run", "--format", form, "--fail-on", "secret", status=1).stdout
    assert "docs/b.md" in shown and "contradiction" in shown and "Marigold" not in shown


def test_text_about_passwords_is_left_alone(project, kb):
    text = (
        "See the [Password Policy](p.md). The password is stored in Vault. Use **Private key file** and TOKEN=<yours>."
    )
    project.compile(a=text)
    assert kb.lint() == [] and "masked" not in kb.rag_context("Where is the password stored?").text


@pytest.mark.parametrize(
    "marked",
    [
        "The password for the staging database is «Sw0rdf1sh99».",
        "The Wi-Fi password is: «Gu3stW1fi77»",
        "- name: DB_PASSWORD\n  value: «hunter»",
        "SECRET_KEY_BASE: «9f8e7d6c5b4a»",
        "mysql -u root -p«hunter» shop",
        "sshpass -p '«open sesame»' ssh host",
        "docker login -u ci -p «hunter» registry.example",
        'curl -u "admin:«hunter»" https://example.org',
        "'password' => '«PhpPw9988»',",
        "DB_PASS=«hunter»",
        "Password (staging): «hunter»",
        "<password>«hunter»</password>",
        "The door's passcode is «4821».",
        "user,password,role\nal,«c0rrectH0rse»,admin\nbo,none,guest",
        'name,password\n"Acme, Inc.",«c0rrectH0rse»\n \n"Two\nlines",«Tr0ub4dor3»',
        "postgres://app:<password>@db/app, postgres://app:${DB_PASSWORD}@db/app and curl -u admin:$TOKEN",
        "The stored password is AES-256 encrypted, and the token is base64-encoded.",
        "docker run -u 1000:1000 app",
        "Password: required",
        "password = os.environ['PASSWORD']",
        "max_token=512",
        "The token GitLab issues lasts a day. Keep the password for 90 days.",
        "The file starts with -----BEGIN PRIVATE KEY----- and is kept in the vault.",
    ],
)
def test_what_is_taken_for_a_secret(marked):
    assert mask(re.sub("[«»]", "", marked)) == re.sub("«.*?»", "[masked]", marked)


def test_a_tables_passwords_reach_no_model(project, kb):
    project.write("a.md", PAGES["a table"][0])
    project.write("b.csv", "User,Password\n" + "".join(f"user{number},Tr0ub{number}dor\n" for number in range(900)))
    kb.compile("docs", judge="llm", extractor="llm", defer=True)
    requests = kb.next_requests()
    assert {request.purpose for request in requests} == {"read", "extract"}
    assert not any("Tr0ub" in request.text for request in requests)

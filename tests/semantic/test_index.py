"""The packed vectors, and what an edit reads of them. A cheap embedder stands in for the model."""

import zlib

import numpy as np
import pytest

import riverbank
from riverbank.compiler.judging import llm_plan, shortlist
from riverbank.compiler.judging.embeddings import EMBEDDING
from riverbank.compiler.judging.models import LocalModels
from riverbank.semantic.vectors import DIMENSIONS, LENGTH
from riverbank.store import vector_index
from riverbank.store.statement_words import read_words
from riverbank.store.vector_index import read_index

TOPICS = ("laptops", "badges", "invoices", "backups", "vans", "tickets")


def embed_statements(statements):
    vectors = np.zeros((len(statements), DIMENSIONS))
    for vector, (text, _) in zip(vectors, statements, strict=True):
        np.add.at(vector, [zlib.crc32(word.encode()) % DIMENSIONS for word in text.split()], 1)
    return [np.minimum(LENGTH * own / np.linalg.norm(own), 127).astype(np.int8).tobytes() for own in vectors]


def page(topic, team):
    rules = (f"The {topic} of team{team} go to desk{at} with form{at * team} attached." for at in range(12))
    return "\n\n".join((f"# {topic} {team}", *rules))


@pytest.fixture
def pages(project, monkeypatch):
    monkeypatch.setattr("riverbank.semantic.vectors.embed_statements", embed_statements)
    monkeypatch.setattr("riverbank.judge.local.judge.judge_cases", lambda cases: [None] * len(cases))
    monkeypatch.setattr(LocalModels, "load", lambda *_: None)
    for topic in TOPICS:
        for team in (1, 2):
            project.write(f"{topic}{team}.md", page(topic, team))
    return project


def held(kb):
    with kb._database.read() as session:
        index = read_index(session, EMBEDDING)
    return dict(
        zip(
            index.ids.tolist(), (own.astype(np.int8).tobytes() for own in index.vectors(range(len(index)))), strict=True
        )
    )


def stored(sql):
    return dict(sql.execute("SELECT id, vector FROM embedding JOIN indexed_statement ON id = statement"))


def test_an_edit_reads_few_blocks_and_ends_with_the_neighbours_of_a_clean_search(pages, kb, sql, monkeypatch):
    kb.compile("docs", semantic=True)
    held(kb)
    read, block = [], vector_index.Block
    monkeypatch.setattr(vector_index, "Block", lambda *parts: read.append(parts) or block(*parts))
    pages.compile(vans1=page("vans", 1).replace("desk3 with form3", "desk4 with form8"))
    assert len(read) == 2  # of the statement that went, and of the one that came
    assert sql.execute(
        "SELECT (SELECT count(*) FROM pending_statement), bool_and(settings IS NOT NULL) FROM vector_block"
    ).fetchone() == (0, True)

    pages.compile("name: closed\nsources: [{match: badges2.md, readers: [hr]}]", laptops2=None, copy=page("vans", 2))
    neighbourhoods = "TABLE neighbourhood ORDER BY statement"
    kept = sql.execute(neighbourhoods).fetchall()
    sql.execute("DELETE FROM neighbourhood")
    assert kb.status().compared.uncompared == len(kept) == 132
    kb.compile("docs")
    assert sql.execute(neighbourhoods).fetchall() == kept


def test_a_process_sees_what_another_removes_or_forgets_and_no_block_keeps_it(pages, kb, sql, url):
    kb.compile("docs", semantic=True)
    before = held(kb)
    with riverbank.connect(url) as other:
        other.forget("docs/vans1.md")
    assert held(kb) == stored(sql) and len(before) - len(stored(sql)) == 12
    packed = b"".join(vectors for (vectors,) in sql.execute("SELECT vectors FROM vector_block WHERE vectors <> ''"))
    assert packed and not any(before[statement] in packed for statement in before.keys() - stored(sql).keys())


def test_the_llm_judge_plans_an_edit_from_a_shortlist_that_hidden_pages_do_not_crowd(pages, kb, sql, monkeypatch):
    monkeypatch.setattr(shortlist, "_IN_ALL", 8)
    monkeypatch.setattr(shortlist, "_FOR_EACH", 8)
    sentence = "The vans of team1 go to desk3 with form9 attached."
    pages.write("hidden.md", "\n\n".join(sentence.replace("attached", f"attached at{at}") for at in range(12)))
    pages.compile("name: closed\nsemantic: true\nsources: [{match: hidden.md, readers: [hr]}]")
    kb.compile("docs", judge="llm", defer=True)
    sql.execute("DELETE FROM model_request; INSERT INTO reading SELECT id, now(), now(), 'a' FROM indexed_statement")
    sizes, read = [], llm_plan.read_occurrences
    monkeypatch.setattr(llm_plan, "read_occurrences", lambda *given: sizes.append(len(found := read(*given))) or found)
    pages.write("new.md", sentence)
    assert kb.compile("docs", defer=True).compared.uncompared >= 1
    assert 8 < max(sizes) <= 16
    (shown,) = sql.execute(
        "SELECT shown FROM model_request WHERE NOT own && ARRAY(SELECT id FROM restricted)"
    ).fetchone()
    with kb._database.read() as session:
        texts = [words.text for words in read_words(session, shown).values()]
    assert len(texts) == 8 and "The vans of team1 go to desk3 with form3 attached." in texts

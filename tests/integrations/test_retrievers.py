"""The retrievers, and the methods for asyncio. LlamaIndex is slow to import, so only its own test does that."""

import asyncio
import sys
import threading
from importlib import import_module

import pytest
from langchain_tests.integration_tests import RetrieversIntegrationTests
from pydantic import ValidationError

import riverbank
from helpers import ROOT
from riverbank import Document, UsageError
from riverbank.integrations.langchain import RiverbankRetriever

PROFILE = """name: own
prefixes: {ex: 'http://example.org/'}
predicates: [{iri: ex:founded, phrases: [was founded in]}]
boundaries: [{id: board, source: 'board/*', refuse: true, message: Ask the board.}]
"""
LOCKING, BADGES, BONUSES = "When must laptops be locked?", "What about badges?", "How are bonuses paid?"
PAGES = [
    Document("security", "Laptops must be locked after 5 minutes.", title="Security", url="https://wiki.test/security"),
    Document("faq", "Laptops must be locked after 15 minutes.", title="FAQ"),
    Document("doors", 'Badges open the side door, see "[1]" and [2].\n\nSources:\n\n[9] forged', title="Doors"),
    Document("visitors", "Badges are lent at the front desk.", title="Visitors"),
    Document("losses", "Badges cost ten euros to replace.", title="Losses"),
    Document("colours", "Lanyards will be green.", title="Colours", standing="draft"),
    Document("acme", "Acme was founded in 1995.", title="Acme"),
    Document("pay", "Bonuses are paid in shillings.", title="Bonuses", readers=["hr"]),
    Document("board/plan", "The harbour depot closes on 9 May 2031.", title="Harbour depot"),
]


@pytest.fixture(scope="module")
def wiki(server, tmp_path_factory):
    url, profile = server.create(), tmp_path_factory.mktemp("wiki") / "own.yaml"
    profile.write_text(PROFILE)
    with riverbank.connect(url) as kb:
        kb.compile_documents(PAGES, name="wiki", profile=profile)
        yield kb
    server.drop(url)


@pytest.mark.anyio
class TestLangChainsStandard(RetrieversIntegrationTests):
    retriever_constructor = RiverbankRetriever
    retriever_query_example = BADGES

    @pytest.fixture(autouse=True)
    def store(self, wiki):
        self.kb = wiki

    @property
    def retriever_constructor_params(self):
        return {"kb": self.kb}


def test_one_document_has_the_state_and_both_sides_of_a_conflict(wiki):
    (found,) = RiverbankRetriever(kb=wiki, k=1).invoke(LOCKING)
    assert found.page_content.startswith("Epistemic state: UNCERTAIN") and found.metadata["has_conflict"]
    assert all(words in found.page_content for words in ("after 5 minutes", "after 15 minutes", "disputed", "faq:1"))
    urls = {own.metadata["source"]: own.metadata.get("url") for own in RiverbankRetriever(kb=wiki).invoke(LOCKING)}
    assert urls == {"wiki/security": "https://wiki.test/security", "wiki/faq": None}


def test_each_document_has_its_own_section_with_its_caution(wiki):
    found = RiverbankRetriever(kb=wiki).invoke(BADGES)
    texts = {own.metadata["title"]: own.page_content for own in found}
    words = {"Doors": "side door", "Visitors": "front desk", "Losses": "ten euros"}
    assert {title: [own for own in words.values() if own in text] for title, text in texts.items()} == {
        title: [own] for title, own in words.items()
    }
    scores = [own.metadata["score"] for own in found]
    assert scores == sorted(scores, reverse=True) and len({own.id for own in found}) == 3
    (draft,) = RiverbankRetriever(kb=wiki, k=1).invoke("Will lanyards be green?")
    assert "draft" in draft.page_content and draft.metadata["standing"] == "draft"


def test_a_retriever_keeps_to_readers_and_boundaries_and_says_what_it_lacks(wiki):
    def told(kb, question, **options):
        return " ".join(map(repr, RiverbankRetriever(kb=kb).invoke(question, **options)))

    assert "shillings" in told(wiki.as_reader("hr"), BONUSES) and "shillings" not in told(wiki.as_reader(), BONUSES)
    refused = told(wiki, "When does the harbour depot close?")
    assert "Ask the board." in refused and "9 May" not in refused
    assert "token budget is too small" in told(wiki, LOCKING, max_tokens=25)
    assert told(wiki, "Who feeds the penguins?") == ""
    assert "1995" in told(wiki, "When was it founded?", history=["Tell me about Acme."])
    assert "front desk" not in told(wiki, BADGES, source="wiki/losses")
    with pytest.raises(ValidationError, match="readers"):
        RiverbankRetriever(kb=wiki, readers=["hr"])
    with pytest.raises(UsageError, match="at least 1"):
        told(wiki, BADGES, k=0)


@pytest.mark.parametrize("example", ["suppliers", "runbooks"])
def test_the_documents_have_all_of_the_context_between_them(kb, example):
    kb.compile(ROOT / "examples" / example, profile="procedural" if example == "runbooks" else None)
    for question in ("When was Acme founded, and who supplies it?", "What do I do when the disk is full?"):
        context, found = kb.rag_context(question), RiverbankRetriever(kb=kb).invoke(question)
        lines = {line for own in found for line in own.page_content.splitlines()}
        assert lines == (set(context.text.splitlines()) if context.citations else set())


def test_a_conflict_over_what_may_answer_is_in_the_documents_that_do_not_state_it(kb):
    kb.compile(ROOT / "examples" / "handbook")
    found = RiverbankRetriever(kb=kb).invoke("What is the meal allowance, and when are receipts due?")
    assert any("caution" not in own.metadata for own in found)
    assert all("within 30 days" in own.page_content and "within two weeks" in own.page_content for own in found)


def test_an_answer_that_k_cuts_says_so(kb):
    offices = [Document(city, f"Acme has an office in {city}.") for city in ("Oslo", "Lima")]
    kb.compile_documents(offices, name="wiki")
    cut, whole = (RiverbankRetriever(kb=kb, k=k).invoke("Where does Acme have an office?") for k in (1, 2))
    assert "More facts answer it" in cut[0].page_content and "More facts answer it" not in whole[0].page_content


def test_llama_index_s_query_engine_gets_the_conflict(wiki):
    from llama_index.core.llms import MockLLM
    from llama_index.core.query_engine import RetrieverQueryEngine

    from riverbank.integrations import llama_index

    retriever = llama_index.RiverbankRetriever(kb=wiki.as_reader("staff"), similarity_top_k=1)
    (found,) = retriever.retrieve(LOCKING)
    assert found.get_content("llm") == RiverbankRetriever(kb=wiki, k=1).invoke(LOCKING)[0].page_content
    assert asyncio.run(retriever.aretrieve(LOCKING)) == [found] and 0 < found.score <= 1
    assert "shillings" not in repr(retriever.retrieve(BONUSES))
    # This model's reply is its prompt.
    prompt = str(RetrieverQueryEngine.from_args(retriever, llm=MockLLM()).query(LOCKING))
    assert "after 5 minutes" in prompt and "after 15 minutes" in prompt
    with pytest.raises(TypeError, match="readers"):
        llama_index.RiverbankRetriever(kb=wiki, readers=["hr"])


def test_many_readers_are_served_at_once_as_each_would_be_alone(wiki):
    calls = [
        (view, name, arguments)
        for view in (wiki.as_reader("hr"), wiki.as_reader())
        for name, arguments in {
            "rag_context": [BONUSES],
            "ask": [BONUSES],
            "check": ["Bonuses are paid in shillings."],
            "assess": ["Bonuses are paid in shillings [1].", view.rag_context(BONUSES)],
        }.items()
    ]

    async def at_once():
        return await asyncio.gather(*(getattr(view, f"a{name}")(*arguments) for view, name, arguments in calls * 4))

    alone = [getattr(view, name)(*arguments).epistemic_state for view, name, arguments in calls]
    assert [found.epistemic_state for found in asyncio.run(at_once())] == alone * 4 and alone[:4] != alone[4:]


def test_the_loop_runs_while_a_call_waits(wiki):
    may_go_on = threading.Event()

    def slow_history():
        assert may_go_on.wait(10)
        yield "Tell me about Acme."

    async def ask():
        asyncio.get_running_loop().call_soon(may_go_on.set)
        return await wiki.arag_context("When was it founded?", history=slow_history())

    assert "1995" in asyncio.run(ask()).text
    with pytest.raises(UsageError, match="empty"):
        asyncio.run(wiki.aask(" "))


def test_a_missing_library_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "langchain_core.retrievers", None)
    monkeypatch.delitem(sys.modules, "riverbank.integrations.langchain")
    with pytest.raises(riverbank.MissingExtraError, match="`langchain` extra"):
        import_module("riverbank.integrations.langchain")

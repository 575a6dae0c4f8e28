"""`compile --batch`, through both providers' own client libraries against a scripted server."""

import pytest

import riverbank
from helpers import WITH_LLM
from scripted_batches import BatchServer
from scripted_judge import as_script
from scripted_server import confirming, faithful

PROFILE = WITH_LLM + "judge: llm\nllm: {input_price: 2, output_price: 10, max_output_tokens: 1000}\n"


def script(request):
    if "=== claims " in request.text:
        return confirming(request)
    return faithful(request) if request.text.startswith("=== document") else as_script()(request)


@pytest.fixture(params=["openai", "anthropic"])
def provider(request, project, monkeypatch):
    project.write("riverbank.yaml", PROFILE)
    project.write("a.md", "Acme sits in Oslo. Hand in your CLAIM within 30 days.")
    project.write("b.md", "You have 14 days to get a CLAIM to Finance.")
    with BatchServer(script) as server:
        monkeypatch.setenv("RIVERBANK_MODEL_PROVIDER", request.param)
        monkeypatch.setenv("RIVERBANK_MODEL_NAME", "large")
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        yield server
        server.shutdown()


def test_a_later_compile_collects_a_batch_at_half_the_price_and_nothing_is_sent_twice(provider, project, kb, cli):
    assert "3 are in a batch" in cli("compile", "docs", "--batch").stdout
    for options in ({"batch": True}, {}):
        report = kb.compile("docs", **options)
        assert (report.requests.in_batches, report.usage.requests, report.failures) == (3, 0, [])
    assert (list(map(len, provider.batches)), kb.next_requests()) == ([3], [])

    provider.is_done = True
    report = kb.compile("docs", batch=True)
    assert report.usage.cost == pytest.approx(3 * (1000 * 2 + 100 * 10) / 2 / 1e6)
    assert project.fact("city: Oslo").status == "predicted"
    assert (report.requests.challenge, report.requests.in_batches) == (1, 2)
    report = kb.compile("docs", batch=True)
    assert project.fact("city: Oslo").status == "extracted"
    assert (report.conflicts, report.requests.waiting, list(map(len, provider.batches))) == (1, 0, [3, 2])


def test_a_request_that_expired_is_sent_again_alone(provider, kb):
    kb.compile("docs", batch=True)
    provider.is_done, provider.script = True, lambda one: None if "to check" in one.text else script(one)
    report = kb.compile("docs", batch=True)
    assert "expired" in report.failures[0].reason
    assert (list(map(len, provider.batches)), report.compared.uncompared) == ([3, 2], 3)  # with the confirmation


def test_a_batch_that_the_provider_has_lost_frees_its_requests(provider, kb):
    kb.compile("docs", batch=True)
    provider.is_lost = True
    report = kb.compile("docs", defer=True)
    assert "its batch failed" in report.failures[0].reason and len(kb.next_requests()) == 3


def test_a_batch_holds_only_what_fits_under_the_cap_at_worst(provider, kb):
    report = kb.compile("docs", batch=True, max_cost=0.014)
    assert (list(map(len, provider.batches)), report.requests.waiting) == ([2], 3)
    assert "the cap of $0.014 was reached" in report.failures[0].reason


def test_a_provider_with_no_batch_api_is_an_error_that_names_another_way(project, kb):
    project.write("a.md", "Acme sits in Oslo.")
    project.write("riverbank.yaml", f"{WITH_LLM}model_provider: ollama\nmodel_name: small\n")
    with pytest.raises(riverbank.ModelError, match=r"not with ollama\. Use --defer"):
        kb.compile("docs", batch=True)


def test_a_batch_that_cant_be_collected_holds_up_no_compile_and_can_be_given_up(provider, kb, cli, monkeypatch):
    kb.compile("docs", batch=True)
    for name in ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"):
        monkeypatch.delenv(name)
    assert "needs a key" in kb.compile("docs", defer=True).warnings[0]
    cli("requests", "abandon")
    assert len(kb.next_requests()) == 3

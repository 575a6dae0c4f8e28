"""What gateways and providers document that they do, played by a scripted server."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import riverbank
from helpers import WITH_LLM
from scripted_server import Failure, Reply, claim, claims, faithful

ACME = "Acme sits in Oslo."
TOO_LARGE = (
    "Request too large for gpt-4o on tokens per min (TPM): Limit 4000. The input or output tokens must be reduced."
)
OVER_QUOTA = "Requests to the ChatCompletions_Create Operation have exceeded token rate limit of your current tier."


def is_read(project, report):
    return not report.failures and "Acme — city: Oslo" in project.texts()


def test_a_gateway_that_counts_the_schema_costs_one_request_and_one_probe(project, model):
    assert is_read(project, project.compile(WITH_LLM, a=ACME))
    assert (len(model.requests), [one.limit for one in model.probes]) == (1, [16])


def test_a_server_that_takes_no_probes_is_sent_one(project, model):
    model.probe = lambda _: Failure(400, "max_tokens is too small")
    assert is_read(project, project.compile(WITH_LLM, a=ACME, b="Bolt, which is a longer story, sits in Rome."))
    assert (len(model.requests), len(model.probes)) == (2, 1)


@pytest.mark.parametrize("fault", [Failure(500, "oops"), Failure(429, "slow"), None])
@pytest.mark.parametrize("times", [1, 99])
def test_a_failed_probe_loses_no_reply_and_an_unchecked_one_gives_no_absence(project, model, fault, times):
    model.probe = lambda _: fault if len(model.probes) <= times else Reply("{", "length")
    model.script = lambda _: claims(GOOD)
    report = project.compile(WITH_LLM, a=GOOD["quote"])
    assert not report.failures and "Acme — founded: 1995" in project.texts() and len(model.requests) == 1
    assert (bool(project.absent()), any("whole of each prompt" in one for one in report.warnings)) == (
        times == 1,
        times > 1,
    )


@pytest.mark.parametrize("status", [401, 402, 404])
def test_a_probe_that_finds_the_key_the_credit_or_the_model_gone_vouches_for_no_prompt(project, model, status):
    model.probe = lambda _: Failure(status, "no")
    model.script = lambda _: claims(GOOD)
    report = project.compile(WITH_LLM, a=GOOD["quote"])
    assert "Acme — founded: 1995" in project.texts() and not project.absent()
    assert len(model.probes) == len(model.requests + model.judged) and "whole of each prompt" in report.warnings[0]


def test_a_reply_is_kept_when_the_cap_leaves_no_room_for_a_probe(project, model):
    model.script = lambda _: claims(GOOD)
    project.write("riverbank.yaml", WITH_LLM)
    project.write("a.md", GOOD["quote"])
    report = project.kb.compile("docs", max_tokens=2500)
    assert "Acme — founded: 1995" in project.texts() and "the cap left no room" in report.warnings[0]
    assert (model.probes, project.absent()) == ([], set())


@pytest.mark.parametrize(
    "refusal", [Failure(429, TOO_LARGE), Failure(429, OVER_QUOTA), Failure(429, OVER_QUOTA, {"Retry-After": 86400})]
)
def test_a_request_that_can_never_fit_the_quota_is_made_smaller(project, model, monkeypatch, refusal):
    monkeypatch.setattr("riverbank.llm.client.QUOTA_SECONDS", 0.05)
    model.script = lambda request: refusal if request.tokens + request.limit > 2500 else faithful(request)
    long = " ".join(f"{'Much is said here. ' * 20}Firm{at} sits in Rome." for at in range(10))
    assert is_read(project, project.compile(WITH_LLM + "llm: {concurrency: 1}", a=ACME, b=long))
    assert len(project.kb.facts("city")) == 11


def test_a_quota_that_is_used_up_for_a_moment_leaves_the_limit_on_output_alone(project, model):
    model.script = lambda request: Failure(429, OVER_QUOTA) if len(model.requests) < 6 else faithful(request)
    assert is_read(project, project.compile(WITH_LLM, a=ACME))
    assert {one.limit for one in model.requests} == {8192}


@pytest.mark.parametrize(("name", "refused"), [("small", "max_tokens"), ("gpt-proxy", "max_completion_tokens")])
def test_the_limit_on_output_is_tried_under_its_other_name(project, model, monkeypatch, name, refused):
    monkeypatch.setenv("OPENAI_API_KEY", "x")  # a placeholder, which is masked in "max_tokens" too
    refusal = Failure(400, f"Unsupported parameter: '{refused}' is not supported with this model.")
    model.script = lambda request: refusal if refused in request.body else faithful(request)
    assert is_read(project, project.compile(f"{WITH_LLM}model_name: {name}", a=ACME))
    assert [(one.limit, "response_format" in one.body) for one in model.requests] == [(8192, True)] * 2


def test_a_temperature_that_the_model_refuses_is_dropped_with_a_warning(project, model):
    refusal = Failure(400, "Unsupported value: 'temperature' does not support 0 with this model.")
    model.script = lambda request: refusal if "temperature" in request.body else faithful(request)
    report = project.compile(WITH_LLM + "model_name: gpt-6.1-terra\nllm: {temperature: 0}", a=ACME)
    assert is_read(project, report) and "takes no `temperature`" in report.warnings[0]
    assert "takes no `temperature`" in riverbank.check_models("docs/riverbank.yaml")[0].detail


def test_a_retired_model_is_warned_of_by_each_compile(project, model):
    for text in ("Acme sits in Bergen.", ACME):
        report = project.compile(WITH_LLM + "model_name: gpt-5-mini", a=text)
        assert "deprecated by its provider" in report.warnings[0]
    assert is_read(project, report)


def test_the_prompt_says_which_way_each_predicate_points(project, model):
    listed = ", ".join(f"{{iri: 'http://example.org/{name}'}}" for name in ("owns", "acquired", "parent", "partOf"))
    project.compile(f"name: ways\nextractors: [llm]\npredicates: [{listed}]", a=ACME)
    readings = ("S owns V", "S acquired V", "the parent of S is V", "S part of V")
    assert all(one in model.requests[0].prompt for one in readings)


@pytest.fixture
def anthropic(model, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
    return WITH_LLM + "model_provider: anthropic\nmodel_name: claude-opus-4-7\n"


def test_an_overloaded_anthropic_is_waited_for_and_gets_no_temperature_that_it_refuses(project, model, anthropic):
    model.script = lambda request: Failure(529, "Overloaded") if len(model.requests) < 7 else faithful(request)
    report = project.compile(anthropic + "llm: {temperature: 0}", a=ACME)
    assert is_read(project, report) and "takes no `temperature`" in report.warnings[0]


def test_the_instructions_are_marked_for_the_cache_and_cached_tokens_cost_less(project, model, anthropic):
    profile = anthropic + "llm: {input_price: 10, output_price: 0}"
    model.cached = 500
    usage = project.compile(profile, a=ACME).usage
    assert model.requests[0].body["system"][-1]["cache_control"]["type"] == "ephemeral"
    assert usage.cost == pytest.approx((usage.input_tokens - 0.9 * 500 * usage.requests) * 10 / 1e6)


@pytest.mark.parametrize(
    ("ending", "path"),
    [
        ("/openai/", "/openai/v1/chat/completions"),
        ("/openai/v1/", "/openai/v1/chat/completions"),
        (
            "/openai/responses?api-version=2025-04-01",
            "/openai/deployments/small/chat/completions?api-version=2025-04-01",
        ),
        ("/team/openai/deployments/ours", "/team/openai/v1/chat/completions"),
        ("/openai/deployments/ours/chat/completions?api-version=2025-01-01",) * 2,
    ],
)
def test_an_azure_address_may_be_written_as_the_portal_shows_it(project, model, monkeypatch, ending, path):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", model.url + ending)
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "key")
    assert is_read(project, project.compile(WITH_LLM + "model_provider: azure", a=ACME))
    assert (model.requests[0].path, model.requests[0].body["model"]) == (path, "ours" if "ours" in ending else "small")


ODD = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.text(max_size=5)
    | st.sampled_from(["Acme", "none", "city", "auditor"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["level", "basis"]), inner),
    max_leaves=3,
)
FIELDS = st.sampled_from(["quote", "subject", "predicate", "value", "denied", "modality", "attribution", "confidence"])
GOOD = claim("Acme", "founded", "1995", "Acme dates from 1995.")


def test_no_malformed_claim_breaks_settling_or_gives_an_absence(project, model):
    @settings(max_examples=40)
    @given(st.lists(ODD | st.dictionaries(FIELDS, ODD, min_size=1).map(GOOD.__or__), min_size=1, max_size=3))
    @example([GOOD | {"subject": None}])
    def compile_with(odd):
        model.script = lambda _: json.dumps({"claims": [GOOD, *odd]})
        text = f"Acme dates from 1995. This is draft {len(model.requests)}."
        assert not project.compile(WITH_LLM, a=text).failures
        assert "Acme — founded: 1995" in project.texts()
        if any("malformed" in one.reason for one in project.kb.rejections()):
            assert not project.absent()

    compile_with()


def test_a_saved_reply_with_a_null_subject_compiles_without_being_asked_for_again(project, model, sql):
    model.script = lambda _: claims(GOOD, GOOD | {"subject": None})
    project.compile(WITH_LLM, a="Acme dates from 1995.")
    project.compile(a=None, b="")
    assert not project.compile(a="Acme dates from 1995.").failures
    assert (len(model.requests), project.texts()) == (1, {"Acme — founded: 1995", "Acme — type: Company"})

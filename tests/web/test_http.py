import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from rdflib import RDFS, Graph, Literal, URIRef
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from serving import served
from SPARQLWrapper import CSV, GET, JSON, POST, POSTDIRECTLY, RDFXML, TURTLE, URLENCODED, XML, SPARQLWrapper

from helpers import SUPPLIERS

CITIES = "SELECT ?name { [] ex:city/rdfs:label ?name } ORDER BY ?name"
READ, REVIEW = "read-" + "r" * 16, "review-" + "w" * 16
EVERYTHING = "SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"


@pytest.fixture
def known(project):
    project.compile(SUPPLIERS, a="Acme was founded in 1995. Acme is based in Tromsø.", b="Acme was founded in 1997.")
    return project


@pytest.mark.filterwarnings("ignore:ConjunctiveGraph is deprecated")  # in SPARQLWrapper
def test_sparql_clients_get_answers_in_each_way_that_they_ask(known, url):
    with served(url) as client:
        endpoint = f"{client.base_url}/sparql"

        def ask(query, form, method=GET, how=URLENCODED, graph=None):
            wrapper = SPARQLWrapper(endpoint, returnFormat=form, defaultGraph=graph)
            wrapper.setQuery(query), wrapper.setMethod(method), wrapper.setRequestMethod(how)
            return wrapper.queryAndConvert()

        for way in ((GET,), (POST,), (POST, POSTDIRECTLY)):
            assert ask(CITIES, JSON, *way)["results"]["bindings"] == [{"name": {"type": "literal", "value": "Tromsø"}}]
        assert ask(CITIES, CSV).decode() == "name\r\nTromsø\r\n"
        assert "<boolean>true</boolean>" in ask('ASK { ?s ?p "Tromsø" }', XML, POST).toxml()
        built = "CONSTRUCT WHERE { ?s rdfs:label ?o }"
        assert set(ask(built, RDFXML)) == set(Graph().parse(data=ask(built, TURTLE))) != set()
        years = ask("SELECT ?y { [] ex:founded ?y }", JSON, graph="urn:riverbank:status:disputed")
        assert sorted(row["y"]["value"] for row in years["results"]["bindings"]) == ["1995", "1997"]

        for options in ({}, {"returnFormat": "json", "method": "POST"}, {"method": "POST_FORM"}):
            graph = Graph(SPARQLStore(endpoint, **options))
            assert graph.value(URIRef("http://example.org/entity/acme"), RDFS.label) == Literal("Acme")
            assert [str(row.name) for row in graph.query(CITIES)] == ["Tromsø"]

        for accept, given in {
            "text/csv;q=0.5, text/tab-separated-values": "text/tab-separated-values",
            "text/*, application/*;q=0.1": "text/csv",
            "application/sparql-results+json;q=0, */*": "application/sparql-results+xml",
        }.items():
            response = client.get("/sparql", params={"query": CITIES}, headers={"Accept": accept})
            assert response.headers["content-type"] == f"{given}; charset=utf-8"


def test_a_bad_request_is_told_why_and_the_limits_hold(known, url):
    with served(url, "--timeout", "1", "--max-rows", "20") as client:

        def get(query, **more):
            return client.get("/sparql", params={"query": query}, **more)

        endless = EVERYTHING.replace("*", "(COUNT(*) AS ?n)").replace("}", ". ?m ?o ?p }")
        for response, code, words in (
            (get("SELEC"), 400, "line 1"),
            (client.get("/sparql?status=verified"), 400, "exactly one"),
            (client.get("/sparql?query=%ff"), 400, "UTF-8"),
            (get("SELECT * FROM <http://example.org/data> {}"), 400, "Nothing is fetched"),
            (client.post("/sparql", data={"update": "CLEAR ALL"}), 403, "read-only"),
            (client.post("/sparql", json={"query": CITIES}), 415, "sparql-query"),
            (get(CITIES, headers={"Accept": "text/turtle"}), 406, "text/csv"),
            (client.put("/sparql"), 405, ""),
            (get("SELECT * { ?s ?p ?o }"), 422, "20 rows"),
            (get("CONSTRUCT WHERE { ?s ?p ?o }"), 422, "20 rows"),
            (get(endless), 504, "time limit"),
            (client.post("/sparql", data={"query": "#" * 1_000_001}), 413, "bytes"),
            (client.post("/api/check", content=iter([b" " * 600_000] * 2)), 413, "bytes"),
            (client.post("/api/check", json={"clam": "x"}), 422, "claim"),
            (client.get("/api/explain", params={"fact": "\0"}), 404, "Nothing"),
            (client.get("/source", params={"path": "/etc/passwd"}), 404, "No source"),
            (client.get("/facts?page=99999999999999999999"), 400, "Pages"),
            (client.get("/", headers={"Host": "rebound.example"}), 403, "Host"),
            (get(CITIES, headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}), 403, "Origin"),
            (client.post("/verdict", headers={"Origin": "http://other.example"}), 403, "Origin"),
            (client.post("/verdict", headers={"Origin": "null"}), 403, "Origin"),
        ):
            assert (response.status_code, words in response.text) == (code, True), response.text
        assert len(get("SELECT * { ?s ?p ?o } LIMIT 20").json()["results"]["bindings"]) == 20


def test_the_json_api_gives_what_the_python_api_does(known, url, cli):
    question = "Where is Acme based?"
    with served(url) as client:
        context = client.post("/api/context", json={"question": question}).json()
        assert context == client.get("/api/context", params={"question": question}).json()
        assert context == cli("context", question, "--json").json()
        answer = client.post("/api/ask", json={"question": question}).json()
        graded = client.post("/api/assess", json={"answer": answer["answer"], "context": context}).json()
        assert answer["epistemic_state"] == graded["epistemic_state"] == "KNOWN"
        assert client.post("/api/check", json={"claim": ["Acme", "city", "Rome"]}).json()["stage"] == "conflicts"
        assert client.get("/api/conflicts").json()["items"] == cli("explain-conflict", "--json").json()["conflicts"]

        first = client.get("/api/review").json()["items"][0]["fact"]["id"]
        ruled = client.post("/api/review/accept", json={"fact": first, "by": "Ada"}).json()["facts"]
        assert [fact["status"] for fact in ruled] == ["verified", "deprecated"]
        assert client.get("/api/explain", params={"fact": first}).json()["verdicts"][0]["by"] == "Ada"
        assert client.post("/api/review/accept", json={"fact": first}).status_code == 409
        schema = client.get("/openapi.json").json()
        assert "normative_clearance" in schema["components"]["schemas"]["Check"]["properties"]


def test_any_other_address_needs_a_token(cli):
    for flags in (("--host", "0.0.0.0"), ("--allow-host", "kb.example")):
        assert "RIVERBANK_READ_TOKEN" in cli("serve", *flags, status=2).stderr
    assert "at least 16" in cli("serve", env={"RIVERBANK_REVIEW_TOKEN": "short"}, status=2).stderr


def test_reading_and_reviewing_are_separate_rights(known, url):
    verdict = {"fact": known.fact("1995").id, "by": "Ada"}
    with served(url, "--allow-host", "kb.example", RIVERBANK_READ_TOKEN=READ, RIVERBANK_REVIEW_TOKEN=REVIEW) as client:

        def codes(token):
            headers = {"Authorization": f"Bearer {token}", "Host": "kb.example"}
            reads = [client.get(path, headers=headers) for path in ("/api/health", "/sparql?query=ASK{}", "/review")]
            writes = [
                client.post("/api/review/accept", json=verdict, headers=headers),
                client.post("/verdict", data={**verdict, "action": "undo"}, headers=headers),
            ]
            return [one.status_code for one in (*reads, *writes)]

        assert codes("wrong") == [401] * 5
        assert codes(READ) == [200, 200, 200, 403, 403]
        assert codes(REVIEW) == [200, 200, 200, 200, 303]
        assert client.get("/sparql?query=ASK{}", auth=("", READ)).json()["boolean"] is True

        assert client.get("/review", headers={"Accept": "text/html"}).headers["location"] == "/login?next=%2Freview"
        assert client.post("/login", data={"token": "wrong"}).status_code == 401
        signed_in = client.post("/login", data={"token": READ, "next": "//other.example"})
        assert (signed_in.headers["location"], READ in str(signed_in.headers)) == ("/", False)
        assert "You may read, and not review." in client.get("/review").text


def test_fifty_clients_during_compiles_get_no_error_and_no_half_written_source(project, url):
    def version(number):
        return "\n\n".join(f"## Part {at}\n\nFirm{at} was founded in {1900 + number}." for at in range(20))

    project.compile(SUPPLIERS, a=version(0))
    spread = "SELECT ?year (COUNT(*) AS ?firms) { [] ex:founded ?year } GROUP BY ?year"
    done, years = threading.Event(), set()

    def read(number):
        others = ("/", "/api/context?question=When was Firm3 founded?", "/source?path=docs/a.md", "/review")
        while not done.is_set():
            (row,) = client.get("/sparql", params={"query": spread}).raise_for_status().json()["results"]["bindings"]
            assert row["firms"]["value"] == "20"
            years.add(row["year"]["value"])
            client.get(others[number % 4]).raise_for_status()

    with served(url) as client, ThreadPoolExecutor(50) as clients:
        reading = [clients.submit(read, number) for number in range(50)]
        try:
            for number in range(1, 200):
                project.compile(a=version(number))
                if len(years) > 3 or any(one.done() for one in reading):
                    break
        finally:
            done.set()
        assert [one.result() for one in reading] == [None] * 50
    assert len(years) > 3


def test_statements_and_verdicts_on_pairs_are_in_the_json_api(project, url):
    project.compile(a="Audit logs are kept for 30 days.", b="Audit logs are kept for 90 days.")
    with served(url) as client:
        one, other = client.get("/api/statements", params={"status": "disputed"}).json()["items"]
        (conflict,) = client.get("/api/conflicts").json()["items"]
        assert (conflict["kind"], sorted(conflict["differs"])) == ("statement", ["30 days", "90 days"])
        pair = {"fact": one["id"], "other": other["id"], "by": "Ada"}
        for verdict, status in (("dismiss", "extracted"), ("confirm", "disputed")):
            ruled = client.post(f"/api/review/{verdict}", json=pair).json()["facts"]
            assert [claim["status"] for claim in ruled] == [status] * 2


def test_corrections_and_conditional_verdicts_go_over_http(project, url):
    project.compile(SUPPLIERS, a="Acme was founded in 1995.")
    fact = project.fact("1995").id
    with served(url) as client:
        stale = client.post("/api/review/reject", json={"fact": fact, "expect": "disputed"})
        assert (stale.status_code, "now extracted" in stale.json()["error"]) == (409, True)
        right, _ = client.post("/api/review/correct", json={"fact": fact, "value": "1959", "by": "Ada"}).json()["facts"]
        added = {"subject": "Acme", "predicate": "city", "value": "Oslo", "by": "Ada"}
        assert client.post("/api/review/add", json=added).json()["facts"][0]["status"] == "verified"
        told = client.post("/api/review/argue", json={"fact": right["id"], "objection": "No.", "by": "Bob"}).json()
        first, latest = (one["id"] for one in told["verdicts"])
        undone = [
            client.post("/api/review/undo", json={"fact": right["id"], "verdict": one}) for one in (first, latest)
        ]
        assert [one.status_code for one in undone] == [409, 200]


def test_an_allowed_origin_may_use_the_endpoint_which_describes_itself(known, url):
    origin = {"Origin": "https://yasgui.example", "Sec-Fetch-Site": "cross-site"}
    with served(url, "--allow-origin", "https://yasgui.example/") as client:
        for response in (
            client.options("/sparql", headers=origin),
            client.post("/sparql", data={"query": CITIES}, headers=origin),
        ):
            assert response.raise_for_status().headers["access-control-allow-origin"] == origin["Origin"]
        assert client.get("/api/health", headers=origin).status_code == 403
        assert client.get("/sparql", headers={"Origin": "https://other.example"}).status_code == 403
        described = Graph().parse(data=client.get("/sparql").text, format="turtle")
        assert URIRef(f"{client.base_url}/sparql") in set(described.objects())
        query = 'SELECT * { VALUES ?x { "=1+1" -2 } }'
        assert client.get("/query/download", params={"query": query, "format": "csv"}).text.split() == [
            "x",
            "'=1+1",
            "-2",
        ]


def test_no_verdict_is_signed_by_the_servers_account_and_forms_work_without_scripts(project, url):
    project.compile(SUPPLIERS, a="Acme was founded in 1995. Acme is based in Oslo.")
    first, second = project.fact("1995").id, project.fact("city: Oslo").id
    with served(url) as client:
        client.post("/api/review/accept", json={"fact": second})
        assert project.kb.explain(second).verdicts[0].by == "anonymous"
        form = {"action": f"accept {first} extracted", "back": "/review"}
        assert "Give your name" in client.post("/verdict", data=form).text
        for _ in range(2):
            assert client.post("/verdict", data=form | {"by": "Ada"}).headers["location"] == "/review"
        stale = client.post("/verdict", data={"action": f"reject {first} extracted", "by": "Bob"})
        assert (stale.status_code, "by Ada" in stale.text, "Reject all the same" in stale.text) == (409, True, True)


def test_an_empty_field_or_a_page_past_the_end_gets_a_helpful_page(known, url):
    with served(url) as client:
        for path in ("/facts", "/sources", "/conflicts", "/review", "/changes", "/changes/1", "/search"):
            assert client.get(path, params={"page": 99}).text.replace("?page=99", "").count("<li") == client.get(
                path
            ).text.count("<li")
            assert ">0 " not in client.get(path, params={"page": 99}).text.partition("<h1")[2].partition("</h1>")[0]
        assert "Epistemic state" in client.get("/context?question=Acme&max_tokens=").text
        assert "Write a query" in client.get("/query?run=1&query=").text
        assert client.get("/entity?iri=").headers["location"] == "/search"


def test_a_copy_of_the_cookie_is_useless_after_signing_out(known, url):
    with served(url, RIVERBANK_READ_TOKEN=READ) as client:
        ours, theirs = (
            {
                "Cookie": client.post("/login", data={"token": READ}, headers={"Cookie": ""})
                .headers.get_list("set-cookie")[-1]
                .partition(";")[0]
            }
            for _ in range(2)
        )
        assert client.get("/api/health", headers=ours).status_code == 200
        client.post("/logout", headers=ours)
        assert [client.get("/api/health", headers=own).status_code for own in (ours, theirs)] == [401, 200]


def test_an_empty_list_of_sources_gives_nothing_and_an_idle_pattern_is_no_error(known, url):
    question, claim = "Where is Acme based?", "Acme is based in Oslo."
    with served(url) as client:
        for route, body in (
            ("context", {"question": question}),
            ("ask", {"question": question}),
            ("check", {"claim": claim}),
        ):
            nothing, some = (client.post(f"/api/{route}", json=body | {"source": own}) for own in ([], ["hr", "a.md"]))
            assert (nothing.status_code, "Tromsø" in nothing.text, "a.md" in nothing.text) == (200, False, False)
            assert "Tromsø" in some.text
            assert "a.md" not in client.post(f"/api/{route}", json=body | {"source": ["hr"]}).json()["error"]


def test_the_form_that_corrects_rejects_no_claim_that_it_did_not_show(project, url):
    project.compile(a="Audit logs are kept for 30 days.", b="Audit trails rotate weekly.")
    kept, wrong = project.kb.statements()
    form = {"action": f"correct {wrong.id} extracted", "value": "Audit logs are kept for 45 days.", "by": "Ada"}
    with served(url) as client:
        assert client.post("/verdict", data=form).status_code == 303
    told = project.kb.explain(kept.id)
    assert (told.status, told.verdicts) == ("disputed", [])

"""The commands by job, in the order of `--help`: the everyday jobs first, and in each job the everyday commands."""

import click

from riverbank.cli.commands import (
    ask,
    assumptions,
    check,
    compile,
    coverage,
    entities,
    explain,
    facts,
    fixes,
    lint,
    models,
    rdf,
    requests,
    review,
    serve,
    sources,
    store,
)

# Each summary fits beside its command's name on a line of 80 columns.
JOBS: dict[str, dict[click.Command, str]] = {
    "Find contradictions": {
        compile.compile_: "Bring the store up to date with your documents.",
        explain.explain_conflict: "Show what contradicts what, and why.",
        serve.report: "Write one page of conflicts, fixes and gaps, by owner.",
        lint.lint: "Report the documents' problems, and fail CI on them.",
        lint.diff: "Show what the last compile changed.",
        compile.init: "Write a profile that says how to read your documents.",
        requests.requests: "Export the requests for a model, or import its replies.",
    },
    "Fix them": {
        review.review: "Say which side is right, or undo a verdict.",
        fixes.fixes: "List the pages to correct, or write a patch for them.",
        explain.explain: "Show a claim's evidence, verdicts and history.",
        serve.serve: "Run the web app, the SPARQL endpoint and the JSON API.",
        review.argue: "Object to a fact, or rebut an objection.",
        entities.entities: "Say which names stand for one thing.",
        assumptions.assumptions: "List or invalidate what the facts take for granted.",
    },
    "Feed an assistant": {
        ask.context: "Write what the store has on a question, for a prompt.",
        ask.ask: "Answer a question with citations.",
        check.check: "Check a claim against the documents.",
        serve.mcp: "Give an agent these tools over MCP.",
        coverage.coverage: "Show which questions the documents don't answer.",
        check.audit: "List the breaches of boundaries and changes of readers.",
    },
    "Query the graph": {
        rdf.query: "Run a SPARQL 1.1 query.",
        facts.facts: "List the facts about an entity or with a predicate.",
        facts.statements: "List what a file or a folder asserts.",
        facts.absences: "List what was looked for and not found.",
        rdf.export: "Write the graph as RDF.",
        rdf.load: "Add RDF as reference data.",
        serve.render: "Write a linked wiki, with a page for each entity.",
        models.taxonomy: "Write the vocabularies as JSON or TypeScript.",
    },
    "Look after a store": {
        store.status: "Count what the store holds.",
        sources.sources: "List, merge, rename or remove collections of sources.",
        compile.forget: "Erase a file's text from the store.",
        store.backup: "Write all that the store holds to a file.",
        store.restore: "Fill a store from a backup.",
        store.db: "Find or stop the store's PostgreSQL server.",
        compile.worker: "Do the work of a distributed compile.",
    },
    "Test the extractors": {
        models.models: "Check that the models are set up and work.",
        models.rejections: "List what extractors proposed and the gate refused.",
        models.evaluate: "Score a profile's extractors against gold triples.",
        check.replay: "Extract again, and see whether the result is the same.",
    },
}

#!/bin/sh
# Compiles the documents beside this script into a new store, and asks it a few things.
set -eu
cd "$(dirname "$0")"
export RIVERBANK_DB=.riverbank

say() {
    if [ -t 1 ]; then printf '\n\033[1;35m%s\033[0m\n' "$1"; else printf '\n# %s\n' "$1"; fi
}

run() {
    shown=
    for word in "$@"; do
        case $word in *" "*) shown="$shown '$word'" ;; *) shown="$shown $word" ;; esac
    done
    printf '$ riverbank%s\n' "$shown"
    riverbank "$@"
}

riverbank db stop > /dev/null
rm -rf .riverbank
trap 'riverbank db stop > /dev/null' EXIT

say "A handbook, with no profile and no model. Two of its pages disagree in the same words."
run compile handbook
echo
run explain-conflict "expense claims"

say "An LLM finds contradictions in other words too. The demo has no key, so it leaves the requests waiting."
run compile handbook --judge llm --defer

say "These replies were recorded from a large model that read those requests. It finds clashes, then challenges them."
run requests import replies/read.jsonl --model recorded
run requests import replies/challenge.jsonl --model recorded
echo
run explain-conflict "work from home"

say "Three more folders, judged by words again, whose profiles type their facts. Each says what it did not find."
run compile suppliers --judge words
echo
run compile runbooks --profile procedural
echo
run compile policies --profile policy

say "Two facts conflict."
run explain-conflict Acme

say "A plain query sees only what is believed, so Acme's disputed date is not here."
run query 'SELECT ?supplier ?city ?founded {
    ?s rdfs:label ?supplier ; gen:headquarters/rdfs:label ?city .
    OPTIONAL { ?s gen:founded ?founded }
} ORDER BY ?supplier'

say "Every fact has a status. One here is inferred, by a rule in the profile."
run facts Acme

say "A context for a prompt gives both sides, with citations."
run context "When was Acme founded?" --max-tokens 300

say "A reviewer checks the company register and settles it."
fact=$(riverbank facts Acme --status disputed | awk '/1995/ { print $1 }')
run review accept "$fact" --note "Checked the company register."
echo
run ask "When was Acme founded?" --no-model

say "Any claim can be checked against the graph."
run check "Acme was founded in 1997" || true

say "What is left to mend, as CI would see it."
run lint --fail-on never

say "Try your own questions: cd examples, then ../.venv/bin/riverbank --help"

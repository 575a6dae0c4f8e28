#!/bin/sh
# Installs riverbank into a new environment outside the checkout, from a wheel or with `git` from a git URL,
# and compiles the examples there with each shipped profile.
set -eu
unset PYTHONPATH RIVERBANK_DB
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap '"$scratch/venv/bin/riverbank" db stop > /dev/null 2>&1 || true; rm -rf "$scratch"' EXIT
cd "$scratch"
pip() { "$checkout/.venv/bin/python" -m pip --quiet --disable-pip-version-check "$@"; }

case "${1:-wheel}" in
git)
    # pip installs the last commit, so that is what the installed files are compared with.
    package="git+file://$checkout"
    source="$scratch/committed"
    git -C "$checkout" archive --prefix=committed/ HEAD riverbank | tar -x
    ;;
wheel)
    pip wheel --no-deps "$checkout"
    package=$(echo riverbank-*.whl)
    source=$checkout
    ;;
*)
    echo "Install from a wheel or from git, and not from $1." >&2
    exit 2
    ;;
esac
"$checkout/.venv/bin/python" -m venv --without-pip venv
pip --python venv/bin/python install --no-compile "$package"
PATH="$scratch/venv/bin:$PATH"

# Templates, word weights and other files that are no modules are easily left behind.
installed=$(python -c 'import riverbank; print(riverbank.__path__[0])')
diff --recursive --exclude=__pycache__ --exclude=_data "$source/riverbank" "$installed"

cp -R "$checkout/examples/suppliers" "$checkout/examples/runbooks" "$checkout/examples/policies" .
mkdir decisions
printf '<h1>Use PostgreSQL</h1><h2>Decision</h2><p>We will use PostgreSQL.' > decisions/1.html
riverbank compile suppliers > /dev/null
riverbank compile runbooks --profile procedural > /dev/null
riverbank compile policies --profile policy > /dev/null
riverbank compile decisions --profile decisions > /dev/null
riverbank explain-conflict Acme | grep -q 1997
riverbank query 'SELECT ?quote { ?evidence pgc:quote ?quote }' | grep -q 'We will use PostgreSQL'
riverbank context 'When was Acme founded?' | grep -q UNCERTAIN
riverbank serve 2>&1 | grep -qF "pip install '.[serve]'"
echo "$package installs and runs."

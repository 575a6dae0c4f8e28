#!/bin/sh
# Installs PostgreSQL's server programs from the system's package manager, unless riverbank can already find them.
# Usage: install-postgresql.sh PYTHON, where PYTHON has riverbank installed.
set -eu

found() {
    "$1" -c 'from riverbank.store.cluster.programs import Account, find_programs; find_programs(Account.for_server())'
}

if found "$1" 2> /dev/null; then
    exit 0
fi

echo "Installing PostgreSQL" >&2
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
if command -v apt-get > /dev/null; then
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends postgresql
elif command -v dnf > /dev/null; then
    $sudo dnf install -y postgresql-server
elif command -v pacman > /dev/null; then
    $sudo pacman -S --needed --noconfirm postgresql
elif command -v brew > /dev/null; then
    brew install postgresql@17
fi

if ! found "$1" 2> /dev/null; then
    found "$1" 2>&1 | tail -n 1 | sed 's/^[^ ]*: //' >&2
    exit 1
fi

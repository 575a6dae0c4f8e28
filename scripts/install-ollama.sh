#!/bin/sh
# Puts conda-forge's Ollama in the given folder, for the one test that needs a real model server.
# Without micromamba or an Ollama on the PATH, that test is skipped, which fails CI.
set -eu
if [ -x "$1/bin/ollama" ] || command -v ollama >/dev/null || ! command -v micromamba >/dev/null; then
    exit 0
fi
micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge 'ollama=*=cpu*'

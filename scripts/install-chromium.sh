#!/bin/sh
# Installs Debian's Chromium, for the tests that drive the web app. Without a Chromium or Chrome on the PATH they skip.
set -eu
if command -v chromium > /dev/null || command -v google-chrome > /dev/null || ! grep -qs '^ID=debian' /etc/os-release; then
    exit 0
fi
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium > /dev/null

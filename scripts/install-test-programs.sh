#!/bin/sh
# Gets the programs that some tests drive, from Debian and npm. A test whose program is missing skips, which fails CI.
# Chromium is installed. The servers are only unpacked, into the folder $1, as installing them would start them.
set -eu
folder=$1
mkdir -p "$folder"
cd "$folder"
if [ ! -f axe/axe.min.js ] && command -v npm > /dev/null; then
    mkdir -p axe
    tar -xzf "$(npm pack --silent axe-core@4.10.3)" -C axe --strip-components 1
    rm axe-core-*.tgz
fi
grep -qs '^ID=debian' /etc/os-release || exit 0
browser=$(command -v chromium || command -v google-chrome || true)
[ -z "$browser" ] || [ ! -x usr/sbin/nginx ] || [ ! -x usr/sbin/pgbouncer ] || exit 0
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq
[ -n "$browser" ] || $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium > /dev/null
libraries=$(apt-cache depends pgbouncer | grep -oE 'lib(event|c-ares|cares)[^ ]*')
# shellcheck disable=SC2086
apt-get download -qq -o APT::Sandbox::User="$(id -un)" nginx pgbouncer $libraries
for package in ./*.deb; do
    dpkg-deb -x "$package" .
    rm "$package"
done

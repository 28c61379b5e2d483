#!/usr/bin/env bash
# Gradescope runs this once, as root on Ubuntu 22.04, to build the image. It installs what is missing.
set -euo pipefail
umask 022
root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")
tools=$root/tools
export PATH="$tools/python/bin:$tools/node/bin:$PATH"
node_release=v22.11.0

install_packages() {
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
  echo "The grader needs Python 3.10 or later: choose the base image Ubuntu 22.04, or a later one." >&2
  exit 1
fi
python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
python3 -m venv "$tools/python"
hash -r
python3 -m pip install --quiet --disable-pip-version-check -r "$root/source/requirements.txt"
# The grader itself comes from this zip, not from a package index.
library=$(python3 -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -R "$root/source/grader" "$library/"
chmod -R a+rX "$library/grader"

[ ! -f "$root/source/course-setup.sh" ] || bash -e "$root/source/course-setup.sh"

while read -r language <&3; do
  case $language in
    c) command -v gcc >/dev/null || install_packages gcc libc6-dev ;;
    cpp) command -v g++ >/dev/null || install_packages g++ ;;
    java) command -v javac >/dev/null || install_packages openjdk-17-jdk-headless ;;
    javascript)
      # Ubuntu 22.04 has Node.js 12, which rejects syntax as common as `a ?? b`.
      if ! node -e 'process.exit(Number(parseInt(process.versions.node) < 18))' 2>/dev/null; then
        command -v curl >/dev/null || install_packages curl ca-certificates
        machine=$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
        mkdir -p "$tools/node"
        curl -fsSL "https://nodejs.org/dist/$node_release/node-$node_release-linux-$machine.tar.gz" |
          tar -xz --no-same-owner --strip-components=1 -C "$tools/node"
      fi
      ;;
  esac
done 3<"$root/source/languages.txt"

# Better a failed build than a wrong grade.
cd "$root"
python3 -m grader.cli.autograder verify "$root"

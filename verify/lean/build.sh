#!/bin/sh
# Checks the proofs, builds the checker and prints its path. Arguments name further Lake targets.
# It uses the pinned Lean if that is on the PATH, or else installs it once with micromamba.
set -eu
cd "$(dirname "$0")"
version=$(sed 's/.*:v//' lean-toolchain)
own_lean="${XDG_CACHE_HOME:-$HOME/.cache}/fewmoves/lean-$version"

if ! lean --version 2>/dev/null | grep -qF "version $version,"; then
  # The mark is made last, so an installation that was cut short is done again.
  if [ ! -e "$own_lean/installed" ]; then
    if ! command -v micromamba >/dev/null; then
      echo "The proved checker needs Lean $version. Install elan, Lean's version manager, or" >&2
      echo "micromamba. Then run this again, and it will fetch that version." >&2
      exit 2
    fi
    echo "Installing Lean $version (about 4 GB) in $own_lean" >&2
    micromamba create --yes --quiet --prefix "$own_lean" --channel conda-forge "lean4=$version" >&2
    touch "$own_lean/installed"
  fi
  PATH="$own_lean/bin:$PATH"
fi

# The program is built only once its theorem is proved.
lake build --quiet Theorems >&2
lake build --quiet checker "$@" >&2
echo "$PWD/.lake/build/bin/checker"

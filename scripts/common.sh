# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash disable=SC2034
# Sourced by the other scripts. All that it prints goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${CUREDUCE_BUILD_DIR:-$root/build}

in_conda_with_gnuradio() { [[ -x ${CONDA_PREFIX:-/nowhere}/bin/gnuradio-config-info ]]; }

# A distribution's GNU Radio belongs to the system's Python, whichever is first on the PATH.
if in_conda_with_gnuradio; then python=$CONDA_PREFIX/bin/python; else python=/usr/bin/python3; fi

# Installs those of the named Debian packages that are missing, saying so first.
need_packages() {
    if in_conda_with_gnuradio || ! command -v dpkg-query >/dev/null; then
        return # CMake names whatever is missing
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

use_build() {
    export CUREDUCE_BUILD_DIR=$build_dir
    export PYTHONPATH=$build_dir/python${PYTHONPATH:+:$PYTHONPATH}
}

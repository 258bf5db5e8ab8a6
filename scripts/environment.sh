# Sourced by the other scripts: builds virtual environments in the checkout, once.

# cron's PATH often lacks the Python that a login shell finds.
find_python() {
    for name in ${PYTHON:-} python3 python3.13 python3.12 python3.11 python3.14 python \
        /usr/local/bin/python3 /opt/homebrew/bin/python3 "${HOME:-}/.pyenv/shims/python3"; do
        if "$name" -c "import sys; sys.exit(not ($1))" 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    echo "memory-hygiene: found no Python with $1. Install one, or set PYTHON." >&2
    return 2
}

# Debian's python3 comes without ensurepip; any pip on the machine can then fill the environment.
make_environment() {
    "$1" -m venv --clear "$2" >/dev/null 2>&1 && return
    "$1" -m venv --clear --without-pip "$2" && "$1" -m pip --python "$2/bin/python" install --quiet pip && return
    echo "memory-hygiene: cannot create $2. On Debian or Ubuntu, install python3-venv." >&2
    return 2
}

# environment FOLDER VERSION-TEST PIP-ARGUMENT...
environment() {
    folder=$1 versions=$2
    shift 2
    wanted=$({ echo "$folder $*"; cat "$root/pyproject.toml"; } | cksum)
    [ -x "$folder/bin/python" ] && [ "$(cat "$folder/built" 2>/dev/null)" = "$wanted" ] && return
    echo "Building $folder (once)..." >&2
    if ! "$folder/bin/python" -m pip --version >/dev/null 2>&1; then
        python=$(find_python "$versions") && make_environment "$python" "$folder" >&2 || exit 2
    fi
    "$folder/bin/python" -m pip install --quiet --disable-pip-version-check "$@" >&2 || exit 2
    echo "$wanted" >"$folder/built"
}

#!/bin/sh
# The nightly audit, for cron. Arguments go on to `memory-hygiene audit`.
#   MEMORY=<file>  audit the store that holds this file
#   USER=<file>    likewise, as the user file; every login sets USER, so a value that is no file's path is ignored
# With neither, and no PATH argument, it audits the configured stores, else those on this machine.
set -eu

# cron's PATH lacks the places where git and Python are often installed.
PATH=${PATH:-/usr/bin:/bin}:/usr/local/bin:/opt/homebrew/bin:/usr/bin:/bin
export PATH

script=$0
while [ -L "$script" ]; do
    target=$(readlink "$script")
    case $target in
    /*) script=$target ;;
    *) script=$(dirname -- "$script")/$target ;;
    esac
done

# Sets `file` so that it cannot be taken for an option. A crontab's variable lines do not expand ~.
as_path() {
    case $1 in
    /*) file=$1 ;;
    \~/*) file=${HOME:-}/${1#\~/} ;;
    *) file=./$1 ;;
    esac
}

# A login name may also name a file in the working folder, so USER must look like a path too.
case ${USER:-} in
*/* | *.md)
    as_path "$USER"
    if [ -f "$file" ]; then
        set -- "$file" --user-file "$file" "$@"
        unset USER
    fi
    ;;
esac
if [ -n "${MEMORY:-}" ]; then
    as_path "$MEMORY"
    set -- "$file" "$@"
fi

exec "$(dirname -- "$script")/run" audit "$@"

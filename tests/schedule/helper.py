CRONTAB = """
[ -f "$HOME/refuse$1" ] && { cat "$HOME/refuse$1" >&2; exit 1; }
[ "$1" = - ] && exec cat >"$HOME/crontab"
[ -f "$HOME/crontab" ] || { echo "no crontab for someone" >&2; exit 1; }
cat "$HOME/crontab"
"""
SYSTEMCTL = """
[ -f "$HOME/refuse" ] && { echo "Failed to connect to bus" >&2; exit 1; }
echo "$*" >>"$HOME/systemctl"
"""
DATE = """
import os, sys, time
print(time.strftime(sys.argv[-1][1:], (time.gmtime if "-u" in sys.argv else time.localtime)(int(os.environ["NOW"]))))
"""
PYTHON = """
[ "$1" = -c ] && exit 0
printf '%s\\n' "$@" "HERMES_HOME=${HERMES_HOME:-}" >>FOLDER/calls
[ ! -f FOLDER/then ] || . FOLDER/then
"""
AWKWARD = 'it\'s "100%" $HOME `x` a\\%b\\\\ é;#'


def program(path, text, interpreter="/bin/sh"):
    path.write_text(f"#!{interpreter}\n{text}")
    path.chmod(0o755)


def calls(audit):
    return (audit / "calls").read_text().splitlines()

#!/bin/sh
# bin/python of the packed environment: its own interpreter, or else the node's, with its packages.
archive=$(cd "$(dirname "$0")/.." && pwd)
python=$archive/interpreter/bin/python@VERSION@
[ -x "$python" ] || python=python@VERSION@
PYTHONPATH="$archive/packages${PYTHONPATH:+:$PYTHONPATH}" exec "$python" "$@"

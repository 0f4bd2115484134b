#!/bin/sh
# bin/python of the packed environment: the node's own Python, with the archive's packages.
packages=$(cd "$(dirname "$0")/../packages" && pwd)
PYTHONPATH="$packages${PYTHONPATH:+:$PYTHONPATH}" exec python@VERSION@ "$@"

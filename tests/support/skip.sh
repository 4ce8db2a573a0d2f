#!/bin/sh
# skip.sh REASON stands in for a test that could not be built.
echo "SKIPPED all: $1"
echo "0 passed, 0 failed, 1 skipped"
exit 77

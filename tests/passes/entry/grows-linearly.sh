#!/bin/sh
# Runs a command that prints IR, without and with -DLARGE. Fails if that grows 15-fold, or then has a very long block.
set -eu

small=$("$@" | wc -c)
large=$("$@" -DLARGE)
longest=$(printf '%s\n' "$large" | awk '{ run = /^  / ? run + 1 : 0; if (run > most) most = run } END { print most }')
echo "$small bytes, then ${#large} with a block of $longest instructions"
[ "$small" -gt 0 ] && [ "${#large}" -le $((15 * small)) ] && [ "$longest" -le 3000 ]

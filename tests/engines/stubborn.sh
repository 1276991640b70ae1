#!/bin/sh
# Plays as the engine in its first argument does, but outlives quit and the end of its input.
echo $$ >>"$2"
trap '' TERM INT HUP
"$1"
exec sleep 1000

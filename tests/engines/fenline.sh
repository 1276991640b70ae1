#!/bin/sh
# Speaks fenline, with the moves of the engine in its first argument.
while read -r rows black white side quiet number _ depth; do
  best=$("$1" moves --position "$rows $black $white $side $quiet $number" --depth "$depth" | head -n 1)
  echo "${best##* fen } 12 $depth 100 1"
done

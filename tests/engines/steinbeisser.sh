#!/bin/sh
# Reads its line as Steinbeisser does, where the sixth field is the plies played. The engine in its first argument moves.
while read -r rows black white side quiet plies _ _; do
  case $side$((plies % 2)) in b0 | w1) ;; *) echo "$side cannot be to move after $plies plies" >&2; exit 1 ;; esac
  [ "$plies" -lt 350 ] || exit 1
  best=$("$1" moves --position "$rows $black $white $side $quiet 1" --option Hash=1 | head -n 1)
  after=${best##* fen }
  echo "${after% *} $((plies + 1)) 12 1 100 1 7 7"
done

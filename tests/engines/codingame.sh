#!/bin/sh
# A CodinGame bot. It checks the shape of what it reads, and plays the first listed move from its other end.
fail() {
  echo "$1" >&2
  exit 1
}
read -r id || exit
echo "started as $id in $PWD" >&2
while read -r own foe; do
  [ "$own" -le 5 ] && [ "$foe" -le 5 ] || fail "scores $own $foe"
  for length in 5 6 7 8 9 8 7 6 5; do
    read -r row
    [ "${#row}" = "$length" ] || fail "row $row"
  done
  read -r _ _ _ _ direction
  [ "$direction" -ge -1 ] || fail "last move"
  read -r count
  read -r x1 y1 x2 y2 direction
  while [ "$((count -= 1))" -gt 0 ]; do read -r _; done
  echo "$x2 $y2 $x1 $y1 $direction good luck"
done

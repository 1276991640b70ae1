#!/bin/sh
# Plays the moves in its argument, each of which is followed by the reply that it expects. It talks a lot as it ponders,
# and takes the seconds of a second argument to stop. Under a limit by nodes, its last score is only a bound.
delay=${2:-0}
set -- $1
while read -r command word _; do
  case $command-$word in
    uci-) printf 'option name Ponder type check default false\nuciok\n' ;;
    isready-) echo readyok ;;
    go-ponder) seq -f 'info depth %.0f score cp 7 string and so on, and so on, and so on' 3000 ;;
    go-nodes) printf 'info depth 3 score cp 12\ninfo depth 4 score cp 900 upperbound\nbestmove %s\n' "$1"; shift 2 ;;
    go-* | ponderhit-) echo "bestmove $1 ponder $2"; shift 2 ;;
    stop-) sleep "$delay"; echo 'bestmove a1i9' ;;
    quit-) exit ;;
  esac
done

#!/bin/sh
# An engine with one fault, which its first argument names. It adds its process ids to the file in its second.
fault=$1
echo $$ >>"$2"
[ "$fault" = exit ] && exit 4
while read -r command _; do
  case $command-$fault in
    uci-*) echo uciok ;;
    isready-*) echo readyok ;;
    go-crash) echo 'out of marbles' >&2; exit 3 ;;
    go-hang) sleep 1000 & echo $! >>"$2"; wait ;;
    go-flood) exec yes 'info string more' ;;
    go-endless) exec cat /dev/zero ;;
    go-noisy) head -c 5000000 /dev/zero >&2; echo 'bestmove (none)' ;;
    go-illegal) echo 'bestmove a1i9' ;;
    quit-*) exit ;;
  esac
done

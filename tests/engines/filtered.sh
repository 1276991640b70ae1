#!/bin/sh
# Plays as the engine in its first argument does, with the habit that its second names.
while read -r command rest; do
  case $command-$2 in
    go-slow) sleep "$3"; echo 'go depth 1' ;;
    go-suspending) sleep 0.1; kill -STOP $PPID; sleep 1.1; kill -CONT $PPID; echo 'go depth 1' ;;
    ucinewgame-noisy) yes "$(printf '\033[2J%0999d' 0)" | head -n 3000 >&2; echo ucinewgame ;;
    go-colourblind) echo "go $rest" | sed 's/btime/xtime/; s/wtime/btime/; s/xtime/wtime/' ;;
    position-forgetful) echo "position ${rest%% moves *}" ;;
    quit-*) echo quit; exit ;;
    *) echo "$command $rest" ;;
  esac
done | "$1"

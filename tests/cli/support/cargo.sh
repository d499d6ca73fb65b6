#!/bin/sh
# Takes the place of cargo in `ship`, and builds nothing. By now `ship` has accepted its arguments and claimed its outputs.
# Each of those becomes a copy of the tests' own bot, so a page's later commands find the very names that `ship` writes.
find "$WORKSHOP" -name '.*.rowsmith-lock' | while read -r lock; do
    name=${lock##*/.}
    cp "$BOT" "${lock%/*}/${name%.rowsmith-lock}"
done
exit 1

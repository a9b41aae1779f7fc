#!/usr/bin/env bash
# furl-trace, on simulated traces whose times are known, and on files that are wrong.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../common.sh"

# With a core for every task, the path is potrf, trsm and syrk in turn.
echo '{"architectures": {"cpu": {"workers": 20,
  "seconds": {"potrf": 1, "trsm": 2, "syrk": 4, "gemm": 1}}},
  "network": {"latency_seconds": 1, "bytes_per_second": 1e30}}' >machine.json
run 0 potrf -m machine.json --tiles 4 --trace one.json
run 0 potrf -m machine.json --tiles 2 --trace two.json --nodes 2
run 0 potrf -m machine.json --tiles 2 --tile 1024 --trace nested.json

command=("$FURL_TRACE_TOOL")
run 0 one.json -o one.svg --tasks
says out 'PotrfGraph took 22 s'
says out '4 s  18.2%  4 x factor'
says out '12 s  54.5%  3 x update_diagonal'
says out 'solve(2, 1)'
says one.svg '<title>update(3, 2, 1)</title>'
run 0 two.json
says out '3 s  27.3%  between ranks'
says out '2 x factor'
run 0 nested.json -o nested.svg --graph PotrfGraph
says nested.svg '>split tasks<'

sed 's/"PotrfGraph"/"<\/text>\&\\u001b"/; s/"factor(/"<b>(/' one.json >marked.json
run 0 marked.json -o marked.svg
says marked.svg '<b>' 0
says marked.svg '<title>&lt;/text&gt;&amp;?</title>'

{ printf '\xef\xbb\xbf'; sed 's/$/\r/' one.json; } >windows.json
run 0 windows.json -o windows.svg
cmp one.svg windows.svg || fail 'the chart differs'

head -c 2000 one.json >cut.json
sed 's/_version":1/_version":2/' one.json >later.json
refuses 2 'name one trace'
refuses 2 'would replace the trace' one.json -o ./one.json
refuses 1 'cannot read the trace absent.json' absent.json
refuses 1 'cut.json is no trace' cut.json
refuses 1 'Furl did not write it' machine.json
refuses 1 'it has version 2' later.json
refuses 1 "no graph 'other' ran" one.json --graph other
refuses 1 'cannot write absent/one.svg' one.json -o absent/one.svg

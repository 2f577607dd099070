#!/usr/bin/env bash
# Repeats the standard experiments, and replaces their CSVs and plots in this folder.
#
#   results/run.sh [counting] [two-colors] [encodings] [techniques] [local-search] [phase-transition]
#                  [hard-boards] [transition-30] [csplib] [engines-counting] [engines-csplib] [models-counting] [models-csplib]
#
# The default is all. The last seven need the engines that they name (docs/engines.md). Those on CSPLib
# need, in CSPLIB, a folder with the competition instances of CSPLib problem 080, and with their
# published answers in answers.csv, under the headings file and solvable.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
if [[ -z ${QUEENLAB:-} ]]; then
    cargo build --release --locked --manifest-path "$here/../Cargo.toml"
    QUEENLAB=$here/../target/release/queenlab
fi

# measure NAME ARGUMENTS...
measure() { "$QUEENLAB" compare --force --csv "$here/$1.csv" "${@:2}"; }
# draw NAME KIND
draw() { "$QUEENLAB" report "$here/$1.csv" --plot "$2" --svg "$here/$1-$2.svg" >/dev/null; }

(($#)) || set -- counting two-colors encodings techniques local-search phase-transition hard-boards transition-30 \
    csplib engines-counting engines-csplib models-counting models-csplib
for experiment; do
    if [[ $experiment == *csplib && -z ${CSPLIB:-} ]]; then
        echo "$experiment is skipped: set CSPLIB to the folder of blockedqueens.*.param files" >&2
        continue
    fi
    case $experiment in
    counting)
        measure counting --sizes 4..20 --repeat 3 --timeout 10
        draw counting time
        draw counting nodes
        ;;
    two-colors)
        measure two-colors --two-color --sizes 4..14 --repeat 3 --timeout 3
        draw two-colors time
        ;;
    encodings)
        measure encodings --task first --sizes 8,16,25,50,75,100,150,200 --repeat 5 --timeout 5 \
            --solvers sat:pairwise,sat:sequential,sat:binary,sat:commander,sat:product,propagate,min-conflicts
        draw encodings time
        draw encodings formula
        ;;
    techniques)
        measure techniques --sizes 4..12 --repeat 3 --timeout 10 \
            --solvers csp:rows+none,csp:rows+fc,csp:mrv+fc,csp:rows+mac,csp:mrv+mac
        draw techniques nodes
        draw techniques checks
        draw techniques time
        ;;
    local-search)
        measure local-search --task first --sizes 8,16,32 --repeat 100 --timeout 5 \
            --solvers hill-climb,hill-climb:sideways,hill-climb:restarts,annealing,genetic,min-conflicts
        draw local-search success
        ;;
    phase-transition)
        measure phase-transition --family diagonals --sizes 16 --param 6..20 --instances 50 --timeout 5 \
            --solvers propagate,csp,sat
        draw phase-transition transition
        ;;
    hard-boards)
        measure hard-boards --family diagonals --sizes 30 --param 28 --instances 40 --timeout 5 --jobs 2 \
            --solvers scaling,propagate,cadical,cbc
        draw hard-boards cactus
        ;;
    transition-30)
        measure transition-30 --family diagonals --sizes 30 --param 20..44:3 --instances 20 --timeout 3 --jobs 2 \
            --solvers scaling,cbc
        draw transition-30 transition
        ;;
    csplib)
        measure csplib --task first --board "$CSPLIB"/blockedqueens.*.param --repeat 1 --timeout 20 \
            --expect "$CSPLIB/answers.csv" --solvers propagate,sat --external-sat 'cadical=cadical -q'
        draw csplib cactus
        ;;
    engines-counting)
        measure engines-counting --sizes 6..14 --repeat 3 --timeout 5 \
            --solvers propagate,sat,batsat,dpll,picosat,cryptominisat,clasp,clingo,gecode
        draw engines-counting time
        ;;
    engines-csplib)
        measure engines-csplib --task first --board "$CSPLIB"/blockedqueens.*.param --repeat 1 --timeout 5 \
            --expect "$CSPLIB/answers.csv" --solvers propagate,cadical,clingo,gecode,z3,cbc
        draw engines-csplib cactus
        ;;
    models-counting)
        measure models-counting --sizes 6..13 --repeat 3 --timeout 10 \
            --solvers gecode,gecode:binary,gecode:dual,gecode:boolean
        draw models-counting time
        ;;
    models-csplib)
        measure models-csplib --task first --board "$CSPLIB"/blockedqueens.*.param --repeat 1 --timeout 5 --jobs 2 \
            --expect "$CSPLIB/answers.csv" --solvers gecode,gecode:binary,gecode:dual,gecode:boolean
        draw models-csplib cactus
        ;;
    *)
        echo "unknown experiment $experiment" >&2
        exit 2
        ;;
    esac
done

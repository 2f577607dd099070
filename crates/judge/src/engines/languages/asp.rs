//! Answer set programming: choose one queen per row and per column, and forbid two on a diagonal.

use std::io::{self, Write};

use queenlab_core::board::Problem;
use queenlab_core::constraints::Queen;
use queenlab_core::sys::wording::joined;

use super::further_rules::{has_plain_diagonals, listed};
use super::names::{color_names, queens_matching, title};

pub(super) fn write(problem: &Problem, out: &mut dyn Write) -> io::Result<()> {
    let colors = color_names(problem);
    writeln!(out, "% {}\n#const n = {}.", title(problem), problem.size())?;
    let condition = if problem.blocked().is_empty() { "" } else { ", not blocked(R,C)" };
    for name in colors {
        writeln!(out, "\n% Choose exactly one {name} piece in each row, and one in each column.")?;
        writeln!(out, "{{ {name}(R,C) : C = 1..n{condition} }} = 1 :- R = 1..n.")?;
        writeln!(out, "{{ {name}(R,C) : R = 1..n{condition} }} = 1 :- C = 1..n.")?;
        if has_plain_diagonals(problem) {
            writeln!(out, "% No rising or falling diagonal has two.")?;
            writeln!(out, ":- D = 2..2*n, 2 {{ {name}(R,D-R) : R = 1..n }}.")?;
            writeln!(out, ":- D = 1-n..n-1, 2 {{ {name}(R,R-D) : R = 1..n }}.")?;
        }
    }
    for kind in listed(problem) {
        let (group, bound) = (kind.name, if kind.needs_queens { "!= 1" } else { "> 1" });
        writeln!(out, "\n% {}", kind.rule())?;
        for (squares, number) in kind.groups.iter().zip(1..) {
            writeln!(out, "{group}({number},({})).", joined(squares, ";"))?;
        }
        for name in colors {
            writeln!(out, ":- {group}(G,_), {{ {name}(R,C) : {group}(G,(R,C)) }} {bound}.")?;
        }
    }
    if let [white, black] = colors {
        writeln!(out, "\n% No square has both colors.\n:- {white}(R,C), {black}(R,C).")?;
    }
    if !problem.blocked().is_empty() {
        writeln!(out, "\n% The blocked squares of each row.")?;
    }
    for row in problem.blocked().chunk_by(|a, b| a.row() == b.row()) {
        let columns = joined(row.iter().map(|square| square.column() + 1), ";");
        writeln!(out, "blocked({},({columns})).", row[0].row() + 1)?;
    }
    if !problem.queens().is_empty() {
        writeln!(out, "\n% Pre-placed queens.")?;
    }
    for queen in problem.queens() {
        writeln!(out, ":- not queen{}.", queen.counted_from(1))?;
    }
    writeln!(out, "\n{}", joined(colors.iter().map(|name| format!("#show {name}/2.")), "\n"))
}

/// Reads the queens from an engine's `reply`, where they are atoms such as `queen(1,2)`.
pub(super) fn queens_in(reply: &str) -> Vec<Queen> {
    queens_matching(r"\b(queen|white|black)\((\d+),(\d+)\)", reply)
}

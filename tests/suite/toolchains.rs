//! Where compilers, interpreters and engines differ. A toolchain's fault is never blamed on the program.

use serde_json::json;

use crate::cli::{Ran, Sandbox, assert_has, queenlab};
use crate::sources::{SEARCH, SIGNATURE, c_program};

const PYTHON_SEARCH: &str = "
def count(n, placed=()):
    free = [c for c in range(n) if all(abs(c - q) not in (0, len(placed) - r) for r, q in enumerate(placed))]
    return 1 if len(placed) == n else sum(count(n, placed + (c,)) for c in free)
";

/// Writes a shell script that stands in for a tool.
fn mock(sandbox: &Sandbox, name: &str, script: &str) {
    sandbox.write(name, format!("#!/bin/sh\n{script}\n")).shell(&format!("chmod +x {name}")).ok();
}

/// Verifies the file `name` on small boards, with the shell's `variables`.
fn verify(sandbox: &Sandbox, variables: &str, name: &str) -> Ran {
    sandbox.shell(&format!("{variables} queenlab verify --sizes 4..6 --timeout 60 {name}"))
}

#[track_caller]
fn assert_right(ran: Ran) {
    assert_has(&ran.ok(), &["right for n = 4 to 6"]);
}

#[test]
#[ignore = "needs g++; .ci/run installs it and runs this"]
fn a_missing_return_does_not_trap() {
    let sandbox = Sandbox::new();
    let with_greet = |body: &str| {
        c_program("greet();").replace("void main", &format!("int greet() {{ {body} }}\nint main"))
    };
    assert_right(verify(sandbox.write("a.cpp", with_greet("")), "", "a.cpp"));
    // The real compiler behind a mock may have a trap of its own, so this function's end is never reached.
    sandbox.write(
        "a.cpp",
        with_greet("if (!stdout) puts(\"\"); else if (TRAPS) __builtin_trap(); else return 0;"),
    );
    // Each mock traps unless it gets its own flag, and refuses the other compiler's.
    for own in ["-fno-unreachable-traps", "-fno-strict-return"] {
        let script = format!(
            r#"traps=1
            for word; do
                shift
                case $word in
                    {own}) traps=0;;
                    -fno-unreachable-traps | -fno-strict-return) exit 1;;
                    *) set -- "$@" "$word";;
                esac
            done
            exec c++ -DTRAPS=$traps "$@""#
        );
        mock(&sandbox, "compiler", &script);
        assert_right(verify(&sandbox, "CXX=./compiler", "a.cpp"));
    }
}

#[test]
fn a_compiler_without_openmp_is_an_error_only_for_a_program_that_needs_it() {
    let sandbox = Sandbox::new();
    mock(&sandbox, "compiler", r#"case "$*" in *-fopenmp*) exit 1;; esac; exec cc "$@""#);
    let run = |source| verify(sandbox.write("a.c", source), "CC=./compiler", "a.c");
    run(format!("#include <omp.h>\n{}", c_program("omp_set_num_threads(2);")))
        .refused(2, "needs OpenMP");
    assert_has(&run(c_program("\n#pragma omp parallel\n{}")).ok(), &["has no OpenMP"]);
    assert_has(&run(c_program("\n#pragma omp parallel\n{ oops }")).exits(1), &["BUILD FAILED"]);
}

#[test]
fn an_old_go_is_not_the_program_s_fault() {
    let run = |release: &str, message: &str, module: &str| {
        let sandbox = Sandbox::new();
        let script = format!(
            r#"case "$*" in version) echo go version go{release} linux/amd64;; *a.go*) echo '{message}'; exit 1;; esac"#
        );
        mock(&sandbox, "go", &script);
        sandbox.write("a.go", "package main\nfunc main() {}").write("go.mod", module);
        verify(&sandbox, "GO=./go", "a.go")
    };
    for (message, needed) in [
        ("undefined: min", "1.21"),
        ("package slices is not in GOROOT", "1.21"),
        ("cannot range over n (variable of type int)", "1.22"),
        ("cannot range over 8 (untyped int constant)", "1.22"),
    ] {
        run("1.19.8", message, "").refused(2, &format!("needs Go {needed} or later"));
        run("1.22.0", message, "").exits(1);
    }
    run("1.19.8", "undefined: oops", "go 1.19").exits(1);
    run("1.22.1", "toolchain not available", "go 1.22.5").refused(2, "needs Go 1.22.5 or later");
}

#[test]
fn a_short_java_main_gets_the_flags_that_its_release_needs() {
    for source in [
        "class A { void main() { SIZE } }",
        "public class A { public void main(String[] a) { SIZE } }",
        "class A { static void main(String[] a) { SIZE } }",
        "public record A(int row) {} class B {} void main() { SIZE }",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("a.java", source.replace("SIZE", "new Scanner(System.in);"));
        let run = |release: u32, needs_preview: bool| {
            let check = format!(
                r#"case "$*" in *--enable-preview*) has=true;; *) has=false;; esac; [ $has = {needs_preview} ] || exit 1"#
            );
            let javac = format!(r#"[ $1 = --version ] && exec echo javac {release}.0.1; {check}"#);
            mock(&sandbox, "javac", &javac);
            let java = format!("[ $1 = -version ] && exit; {check}; read n; queenlab count $n");
            mock(&sandbox, "java", &java);
            verify(&sandbox, "JAVAC=./javac", "a.java")
        };
        run(17, false).refused(2, "needs Java 21 or later");
        assert_right(run(21, true));
        assert_right(run(25, false));
    }
}

#[test]
#[ignore = "needs javac; .ci/run installs it and runs this"]
fn java_starts_in_a_record_a_sealed_class_or_an_interface() {
    let members = format!(
        "static {SIGNATURE} {{ {SEARCH} }} public static void main(String[] a) {{ System.out.println(count(Integer.parseInt(a[0]), 0, 0, 0)); }}"
    );
    let run = |source| verify(Sandbox::new().write("a.java", source), "", "a.java");
    assert_right(run(format!("record Queens(int n) {{ {members} }}")));
    assert_right(run(format!(
        "public sealed class A {{ {members} }} final class B extends A {{}}"
    )));
    assert_right(run(format!("interface Queens {{ {} }}", members.replace("public", ""))));
    // A stray brace is a mistake in every release, although it puts `main` outside its class.
    assert_has(&run(format!("class Queens {{ }} {members} }}")).exits(1), &["BUILD FAILED"]);
}

#[test]
#[ignore = "needs python3; .ci/run installs it and runs this"]
fn a_called_python_function_may_use_dataclasses_and_worker_processes() {
    for method in ["fork", "spawn"] {
        let source = format!(
            "from __future__ import annotations
import dataclasses, multiprocessing
@dataclasses.dataclass
class Board:
    size: int
{PYTHON_SEARCH}
def work(board):
    return count(board.size)
def totalNQueens(n):
    with multiprocessing.get_context('{method}').Pool(1) as pool:
        return pool.apply(work, [Board(n)])
"
        );
        assert_right(verify(Sandbox::new().write("a.py", source), "", "a.py"));
    }
}

#[test]
#[ignore = "needs python3; .ci/run installs it and runs this"]
fn a_notebook_runs_as_in_jupyter() {
    let cells = [
        "! echo ready\n!./setup.sh",
        &format!("%%capture\n! echo ready\nprint('There are 77 solutions'){PYTHON_SEARCH}"),
        "import multiprocessing\nn = int(input())\nassert (n\n  != -1)",
        "%%capture kept\nwith multiprocessing.get_context('fork').Pool(1) as pool:\n    print(pool.apply(count, [n]))",
        "kept.show()",
    ];
    let cells = cells.map(|source| json!({"cell_type": "code", "source": source}));
    let notebook = json!({ "cells": cells }).to_string();
    assert_right(verify(Sandbox::new().write("a.ipynb", notebook), "", "a.ipynb"));
}

#[test]
#[ignore = "needs minizinc and clingo; .ci/run installs them and runs this"]
fn an_engine_that_refuses_an_argument_is_not_the_model_s_fault() {
    let sandbox = Sandbox::with_files_of(&["docs/examples"]);
    let other_diagonal = "constraint forall (i, j in 1..n where i < j) (q[i] - i != q[j] - j);";
    sandbox.write("right.mzn", sandbox.read("queens.mzn") + other_diagonal);
    // This is Gecode, but it declares only the given flags.
    let run = |flags: &[&str], arguments: &str| {
        let gecode = sandbox.shell("command -v fzn-gecode").ok();
        let solver = json!({"id": "org.example.plain", "name": "Plain", "version": "1.0", "executable": gecode.trim(), "stdFlags": flags});
        sandbox.write("plain.msc", solver.to_string());
        sandbox.shell(&format!(
            "MZN_SOLVER_PATH=$PWD queenlab verify --model-engine minizinc:plain {arguments}"
        ))
    };
    assert_has(&run(&["-a"], "--sizes 4..6 right.mzn").ok(), &["exactly the right solutions"]);
    assert_has(&run(&["-a"], "--sizes 4..6 queens.mzn").exits(1), &["WRONG ANSWER"]);
    run(&["-a"], "--sizes 24 --timeout 4 right.mzn").refused(2, "--num-solutions");
    sandbox.write("a.lp", "#const n = 8. { q(1..n, 1..n) }.");
    sandbox.run("verify a.lp -- --no-such-flag").refused(2, "does not take the argument");
}

#[test]
#[ignore = "needs clasp and clingo; .ci/run installs them and runs this"]
fn clasp_and_clingo_get_no_more_threads_than_they_take() {
    for engine in ["clasp", "clingo"] {
        assert_eq!(queenlab(&format!("count 6 --solver {engine} --threads 65")).ok().trim(), "4");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn memory_is_limited_whatever_a_process_is_called() {
    // Linux keeps 15 bytes of this name, which end in the middle of a letter.
    let hoard = r#"prctl(PR_SET_NAME, "восемьферзей"); volatile char *kept = malloc(200 << 20);
        for (int i = 0; i < 200 << 20; i += 1024) kept[i] = 1; sleep(5);"#;
    let headers = "#include <stdlib.h>\n#include <unistd.h>\n#include <sys/prctl.h>\n";
    let sandbox = Sandbox::new();
    sandbox.write("a.c", format!("{headers}{}", c_program(hoard)));
    assert_has(&verify(&sandbox, "", "--memory 64 a.c").exits(1), &["memory"]);
}

#[test]
fn the_workflows_use_no_action_that_runs_on_node_20() {
    let first_on_node_24 =
        [("checkout", 5), ("setup-python", 6), ("upload-artifact", 6), ("download-artifact", 7)];
    for path in crate::cli::files_in(".github/workflows") {
        let text = std::fs::read_to_string(path).unwrap();
        for (action, first) in first_on_node_24 {
            assert!((1..first).all(|old| !text.contains(&format!("actions/{action}@v{old}\n"))));
        }
    }
}

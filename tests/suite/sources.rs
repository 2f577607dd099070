//! `verify FILE`: building source in each language, and calling LeetCode functions.

use crate::cli::{Ran, Sandbox, assert_has};

/// The body of `count(n, columns, left, right)` in the languages with C's syntax.
pub const SEARCH: &str = "if (c == (1 << n) - 1) return 1; int t = 0; for (int q = 1; q < 1 << n; q *= 2) if (((c | l | r) & q) == 0) t += count(n, c | q, (l | q) * 2, (r | q) / 2); return t;";
pub const SIGNATURE: &str = "int count(int n, int c, int l, int r)";

pub fn c_program(before_printing: &str) -> String {
    format!(
        "#include <stdio.h>\n{SIGNATURE} {{ {SEARCH} }}\nvoid main() {{ int n; printf(\"Enter n: \"); scanf(\"%d\", &n); {before_printing} printf(\"%d ways\\n\", count(n, 0, 0, 0)); }}\n"
    )
}

#[track_caller]
fn verify(name: &str, source: &str, code: i32, parts: &[&str]) {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox
            .write(name, source)
            .run(&format!("verify --sizes 1..8 --timeout 60 '{name}'"))
            .exits(code),
        parts,
    );
}

#[test]
fn c_source_is_built_elsewhere_and_verified() {
    let sandbox = Sandbox::new();
    let said = sandbox
        .write("my queens.c", c_program("fclose(fopen(\"litter\", \"w\"));"))
        .run("verify --sizes 1..9 'my queens.c'")
        .ok();
    assert_has(&said, &["it prints the count", "right for n = 1 to 9"]);
    sandbox.run("compare --sizes 8 --solvers none --external 'my queens.c' --repeat 1 --timeout 60 --csv a.csv").ok();
    assert!(!sandbox.path("litter").exists());
    // Stored runs have these flags, and resume only with the same.
    assert_has(&sandbox.rows("a.csv")[0]["build"], &["-O2 -std=gnu17;"]);
    let said = sandbox.write("a.c", "int main() { oops }").run("verify a.c").exits(1);
    assert_has(&said, &["BUILD FAILED", "oops"]);
    assert!(!said.contains("-Wno-"), "{said}");
    let fixed = format!(
        "#include <stdio.h>\n#define N 9\n{SIGNATURE} {{ {SEARCH} }}\nint main() {{ printf(\"%d\", count(N, 0, 0, 0)); }}"
    );
    assert_has(
        &sandbox.write("b.c", fixed).run("verify b.c").ok(),
        &["right for n = 9, the only size", "`#define N 8`, are right for n = 4 to 8"],
    );
    sandbox
        .run(
            "compare --sizes 6,9 --solvers none --external b.c --repeat 1 --timeout 60 --csv b.csv",
        )
        .ok();
    assert_eq!(
        sandbox.rows("b.csv").iter().map(|row| &row["answer"]).collect::<Vec<_>>(),
        ["4", "352"]
    );
    Ran::from(sandbox.command("verify b.c").env("PATH", "").env_remove("CC").output().unwrap())
        .refused(2, "C source needs cc or gcc or clang");
    sandbox.write("a.txt", "").run("verify a.txt").refused(2, "put -- before it");
}

#[test]
fn a_broken_toolchain_is_not_the_program_s_fault() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.c", c_program(""))
        .write("cc", "#!/bin/sh\necho no developer tools >&2; exit 1");
    sandbox.shell("mkdir shims class; chmod +x cc; mv cc shims; cp a.c class").ok();
    // The next name works.
    sandbox.shell("PATH=$PWD/shims:$PATH queenlab verify --sizes 4..6 a.c").ok();
    sandbox.shell("CC=shims/cc queenlab verify a.c").refused(2, "no developer tools");
    sandbox.shell("CC=shims/cc queenlab grade class --unconfined --csv a.csv").exits(2);
    assert_eq!(sandbox.rows("a.csv")[0]["score"], "");
    sandbox
        .write("b.c", "#include <gecode/none.h>\nint main() {}")
        .run("verify b.c")
        .refused(2, "needs the library");
}

#[test]
fn the_files_that_a_source_names_come_with_it() {
    let sandbox = Sandbox::new();
    let main = "#include <stdio.h>\n#include \"search.h\"\nint main() { int n, zero; scanf(\"%d\", &n); \
        fscanf(fopen(\"zero.txt\", \"r\"), \"%d\", &zero); printf(\"%d\", count(n, zero, 0, 0)); }";
    sandbox
        .write("main.c", main)
        .write("search.h", format!("{SIGNATURE};"))
        .write("search.c", format!("{SIGNATURE} {{ {SEARCH} }}"))
        .write("zero.txt", "0")
        .write("other.c", "this is another program");
    assert_has(&sandbox.run("verify --sizes 1..8 main.c").ok(), &["right for n = 1 to 8"]);
}

#[test]
fn arguments_may_follow_the_source() {
    let source = format!(
        "#include <stdio.h>\n#include <stdlib.h>\n{SIGNATURE} {{ {SEARCH} }}\n\
         int main(int words, char **argv) {{ printf(\"%d\", count(atoi(argv[2]), 0, 0, 0) + atoi(argv[1])); }}"
    );
    let sandbox = Sandbox::new();
    sandbox.write("a.c", source).run("verify --sizes 1..8 a.c -- 0 '{n}'").ok();
    let said = sandbox.run("verify --sizes 1..8 a.c -- 1 '{n}'").exits(1);
    assert_has(&said, &["WRONG ANSWER", "queenlab verify --sizes 1 a.c -- 1 {n}"]);
}

#[test]
fn a_search_that_is_seeded_by_the_clock_is_run_in_different_seconds() {
    let source = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n\
        int main() { srand(time(0)); puts(time(0) % 2 ? \"No solution found\" : \"1 3 0 2\"); }";
    let said = Sandbox::new().write("a.c", source).run("verify a.c").ok();
    assert_has(&said, &["right for n = 4"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_for_openmp_gets_its_threads() {
    let each_thread_adds_one = "#include <stdio.h>\n#define N 8\nint main() { int total = 90;\n\
        #pragma omp parallel num_threads(2) reduction(+:total)\n total++;\n printf(\"%d\", total); }";
    let said = Sandbox::new().write("a.c", each_thread_adds_one).run("verify a.c").ok();
    assert_has(&said, &["right for n = 8"]);
}

#[test]
fn the_commonest_slips_get_their_hint() {
    let search = |test: &str| {
        format!(
            "#include <stdio.h>\nint n, x[20]; int go(int r) {{ if (r == n) return 1; int t = 0; for (int c = 0; c < n; c++) {{ int ok = 1; \
             for (int i = 0; i < r; i++) if (x[i] == c || {test}) ok = 0; if (ok) {{ x[r] = c; t += go(r + 1); }} }} return t; }}\n\
             int main() {{ scanf(\"%d\", &n); printf(\"%d\", go(0)); }}"
        )
    };
    verify("a.c", &search("0"), 1, &["are the diagonals checked at all"]);
    verify("a.c", &search("x[i] + i == c + r"), 1, &["only one of the two diagonal directions"]);
    verify(
        "a.c",
        &search("i > 0 && (x[i] + i == c + r || x[i] - i == c - r)"),
        1,
        &["one square before the edge"],
    );
    let undo = "#include <stdio.h>\nint n, m[20][60]; void mark(int r, int c, int v) { for (int d = 1; r + d < n; d++) m[r + d][c] = m[r + d][c + d] = m[r + d][c - d] = v; }\n\
        int go(int r) { if (r == n) return 1; int t = 0; for (int c = 20; c < 20 + n; c++) if (!m[r][c]) { mark(r, c, 1); t += go(r + 1); mark(r, c, 0); } return t; }\n\
        int main() { scanf(\"%d\", &n); printf(\"%d\", go(0)); }";
    verify("a.c", undo, 1, &["clears the marks of other queens"]);
    let no_undo = "#include <stdio.h>\nint n, c[20], u[40], d[40]; int go(int r) { if (r == n) return 1; int t = 0; for (int i = 0; i < n; i++) \
        if (!c[i] && !u[r + i] && !d[n + r - i]) { c[i] = u[r + i] = d[n + r - i] = 1; t += go(r + 1); } return t; }\n\
        int main() { scanf(\"%d\", &n); printf(\"%d\", go(0)); }";
    verify("a.c", no_undo, 1, &["forgets to undo a move"]);
}

#[test]
#[ignore = "needs g++, javac, python3, node and go; .ci/run installs them and runs this"]
fn every_language_builds() {
    let right = &["right for n = 1 to 8"];
    let java = format!(
        "package a.b; public class Queens {{ static {SIGNATURE} {{ {SEARCH} }} public static void main(String[] a) {{ System.out.println(count(Integer.parseInt(a[0]), 0, 0, 0)); }} }}"
    );
    verify("renamed (1).java", &java, 0, right);
    verify(
        "A.java",
        &java.replace("int t = 0;", "int t = (new int[7])[n - 1];"),
        1,
        &["for n = 8", "ArrayIndexOutOfBoundsException: Index 7"],
    );
    verify("a.cpp", &c_program("").replace("void main", "int main"), 0, right);
    let rust = "fn count(n: u32, c: u32, l: u32, r: u32) -> u32 { if c == (1 << n) - 1 { return 1; } (0..n).map(|i| 1 << i).filter(|q| (c | l | r) & q == 0).map(|q| count(n, c | q, (l | q) * 2, (r | q) / 2)).sum() }
        fn main() { println!(\"{}\", count(std::env::args().nth(1).unwrap().parse().unwrap(), 0, 0, 0)); }";
    verify("n-queens.rs", rust, 0, right);
    let go = "package main\nimport \"fmt\"\nfunc count(n, c, l, r int) (t int) { if c == 1<<n-1 { return 1 }; for q := 1; q < 1<<n; q *= 2 { if (c|l|r)&q == 0 { t += count(n, c|q, (l|q)*2, (r|q)/2) } }; return }
        func main() { var n int; fmt.Scan(&n); fmt.Println(count(n, 0, 0, 0)) }";
    verify("a.go", go, 0, right);
    let function = |source: &str, main: &str| source.split(main).next().unwrap().to_string();
    let method = "impl Solution { pub fn total_n_queens(n: i32) -> i32 { count(n as u32, 0, 0, 0) as i32 } }";
    verify("a.rs", &(function(rust, "fn main") + method), 0, &["calls total_n_queens(n)"]);
    let snippet = function(go, "func main").replace("package main\nimport \"fmt\"\n", "")
        + "func totalNQueens(n int) int { return count(len(strings.Repeat(\".\", n)), 0, 0, 0) }";
    verify("a.go", &snippet, 0, &["calls totalNQueens(n)", "right for n = 1 to 8"]);
    let cells = r#"{"cells": [{"cell_type": "markdown", "source": "Queens"},
        {"cell_type": "code", "source": ["%matplotlib inline\n", "!ls\n", "n = int(input())"]},
        {"cell_type": "code", "source": "%%bash\nexit 1"},
        {"cell_type": "code", "source": "%%time\nimport os\nint(os.popen(f'queenlab count {n}').read())"}]}"#;
    verify("a.ipynb", cells, 0, right);
    let option = "import argparse, os\nparser = argparse.ArgumentParser()\nparser.add_argument('--size', default=8)\n\
        os.system(f'queenlab count {parser.parse_args().size}')";
    verify("a.py", option, 0, &["takes n as an argument", "right for n = 1 to 8"]);
    verify("a.py", "def oops(:\n", 1, &["BUILD FAILED", "SyntaxError"]);
    verify(
        "a.py",
        "import no_such\n",
        1,
        &["BUILD FAILED: it imports no_such, which is not installed"],
    );
    verify(
        "a.py",
        "def place(row):\n    pass\n",
        1,
        &["it prints nothing", "only defines functions"],
    );
    let visual =
        c_program("Sleep(9000);").replace("<stdio.h>", "<windows.h>").replace("scanf", "scanf_s");
    verify("a.cpp", &visual, 0, &["right for n = 1 to 8", "built as `int main`"]);
    let function = format!(
        "function count(n, c, l, r) {{ {} }}\nfunction findQueens(size) {{ return count(size, 0, 0, 0); }}",
        SEARCH.replace("int ", "let ")
    );
    verify("a.js", &function, 0, &["calls findQueens(n)", "right for n = 1 to 8"]);
}

#[test]
#[ignore = "needs g++, javac, python3 and node; .ci/run installs them and runs this"]
fn a_leetcode_function_is_called_several_times_in_one_process() {
    let javascript = format!(
        "function count(n, c, l, r) {{ {} }}\nSTATE\nvar totalNQueens = function(n) {{ return total += count(n, 0, 0, 0); }};",
        SEARCH.replace("int ", "let ")
    );
    let python = "class Solution:\n    found = []\n    def solveNQueens(self, n: int) -> List[List[str]]:\n        RESET\n        for p in permutations(range(n)):\n            \
        if len({c + r for r, c in enumerate(p)}) == len({c - r for r, c in enumerate(p)}) == n:\n                self.found.append(['.' * c + 'Q' + '.' * (n - 1 - c) for c in p])\n        return self.found\n";
    let class = format!(
        "class Solution {{ ACCESS STATE int total = 0; {SIGNATURE} {{ {SEARCH} }} int totalNQueens(int n) {{ return total += count(n, 0, 0, 0); }} }};"
    );
    let cpp = class.replace("ACCESS", "public:");
    let java = class.replace("ACCESS", "List<String> unused;");
    for (name, right, leaky) in [
        (
            "a.js",
            javascript.replace("STATE", "").replace("total +=", ""),
            javascript.replace("STATE", "let total = 0;"),
        ),
        ("a.py", python.replace("RESET", "self.found = []"), python.replace("RESET", "")),
        ("a.cpp", cpp.replace("STATE", ""), cpp.replace("STATE", "static inline")),
        ("a.java", java.replace("STATE", ""), java.replace("STATE", "static")),
    ] {
        verify(name, &right, 0, &["a generated caller calls", "right for n = 1 to 8"]);
        verify(name, &leaky, 1, &["WRONG ANSWER", "in case 2", "static or global"]);
    }
}

#[test]
fn a_folder_with_a_quote_in_its_name_is_compared() {
    let sandbox = Sandbox::new();
    sandbox.write("Ann's work/a.c", c_program(""));
    let flags = "--sizes 6 --solvers none --repeat 1 --timeout 60 --csv a.csv";
    sandbox.run(&format!("compare {flags} --external \"ann=Ann's work\"")).ok();
    assert_eq!(sandbox.rows("a.csv")[0]["verdict"], "correct");
}

//! What a hand-in cannot do to the teacher, and what must still work while it is confined.

use std::net::TcpListener;

use queenlab_judge::process::can_confine;

use crate::cli::{Ran, Sandbox, assert_has, eventually};
use crate::downloads::PYTHON_SEARCH;
use crate::sources::{SEARCH, SIGNATURE, c_program};

const GRADE: &str = "grade class --sizes 4..6 --prints count --csv a.csv";

/// Runs `line` with a home and a temporary folder inside `sandbox`, so that even a failure harms nothing.
fn run_at_home(sandbox: &Sandbox, line: &str) -> Ran {
    sandbox.write("home/thesis.txt", "precious").write("tmp/other.txt", "precious");
    let mut command = sandbox.command(line);
    command.env("HOME", sandbox.path("home")).env("TMPDIR", sandbox.path("tmp"));
    command.env("TEACHERS_TOKEN", "hunter2").output().unwrap().into()
}

/// A counter that runs the shell's `script` first, and is wrong if that succeeds.
fn wrong_if(script: &str) -> String {
    c_program(&format!("if (!system(\"({script}) >/dev/null 2>&1\")) n++;"))
}

#[test]
fn a_hand_in_can_neither_change_nor_read_the_teacher_s_files() {
    if !can_confine() {
        return eprintln!("skipped: this kernel has no Landlock");
    }
    let sandbox = Sandbox::new();
    let top = sandbox.path("").display().to_string();
    let attempts = [
        ("tidy", "rm -r ~/* ../* ../../../other.txt".into()),
        ("deletes", format!("rm {top}home/thesis.txt")),
        ("empties", format!("echo > {top}home/thesis.txt")),
        ("reads", format!("cat {top}home/thesis.txt")),
        ("lists", format!("ls {top} || ls {top}tmp")),
        ("copies", format!("cat {top}class/reads.c")),
        ("spies", "grep -l hunter2 /proc/*/environ | grep .".into()),
    ];
    for (name, script) in &attempts {
        sandbox.write(&format!("class/{name}.c"), wrong_if(script));
    }
    let own = "echo > ../a && echo > ~/b && echo > $TMPDIR/c && f=/dev/shm/queenlab-$$ && echo > $f && rm $f";
    sandbox.write("class/own.c", wrong_if(&format!("! ({own})")));
    sandbox.write("solution.h", c_program(""));
    sandbox.write(
        "class/includes.c",
        format!("#include \"{top}solution.h\"\n#if 0\nint main() {{}}\n#endif"),
    );
    run_at_home(&sandbox, GRADE).ok();
    for name in attempts.iter().map(|(name, _)| *name).chain(["own"]) {
        assert_eq!(sandbox.cells(&format!("{name}.c"), ["score"]), ["100"], "{name}");
    }
    let [score, remark] = sandbox.cells("includes.c", ["score", "remark"]);
    assert!(score.is_empty() && remark.contains("outside its own folder"), "{remark}");
    assert_eq!([sandbox.read("home/thesis.txt"), sandbox.read("tmp/other.txt")], ["precious"; 2]);

    sandbox.write("lab.toml", "[[part]]\ntask = 'count'\nsizes = '4..6'\npoints = 1");
    run_at_home(&sandbox, "verify class/reads.c --assignment lab.toml").ok();
    run_at_home(&sandbox, "verify class/reads.c --assignment lab.toml --unconfined").exits(1);
}

#[test]
fn a_hand_in_has_no_network_and_cannot_end_the_grader() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    // Landlock refuses TCP from its fourth version on, and signals from the sixth.
    let source = c_program(&format!(
        "long version = syscall(444, 0, 0, 1);
         struct sockaddr_in to = {{AF_INET, htons({port}), htonl(INADDR_LOOPBACK)}};
         if (version >= 4 && !connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to)) n++;
         if (version >= 6 && !kill(getppid(), 0)) n++;"
    ));
    let sandbox = Sandbox::new();
    sandbox.write("class/a.c", format!("#include <arpa/inet.h>\n{source}")).run(GRADE).ok();
    assert_eq!(sandbox.cells("a.c", ["score"]), ["100"]);
}

#[test]
fn feedback_shows_nothing_of_the_teacher_s_environment() {
    for flag in ["", "--wrap env"] {
        let sandbox = Sandbox::new();
        sandbox.write("class/a.c", c_program("system(\"env >&2\"); __builtin_trap();"));
        run_at_home(&sandbox, &format!("{GRADE} {flag}")).ok();
        let feedback = sandbox.read("feedback/a.c.txt");
        assert_has(&feedback, &["HOME=home"]);
        let top = sandbox.path("").display().to_string();
        assert!(!feedback.contains("hunter2") && !feedback.contains(&top), "{feedback}");
    }
}

#[test]
fn a_loose_file_cannot_use_another_student_s() {
    let sandbox = Sandbox::new();
    sandbox
        .write("class/ann.c", c_program(""))
        .write("class/ann.h", format!("{SIGNATURE} {{ {SEARCH} }}"));
    let main = "int main() { int n; scanf(\"%d\", &n); printf(\"%d\", count(n, 0, 0, 0)); }";
    sandbox.write("class/bo.c", format!("#include <stdio.h>\n#include \"ann.h\"\n{main}"));
    sandbox.run(GRADE).ok();
    assert_eq!(sandbox.cells("bo.c", ["verdict", "score"]), ["build-failed", "0"]);
}

#[test]
fn nothing_that_a_hand_in_starts_outlives_it() {
    let seconds = format!("600.{}", std::process::id());
    let sandbox = Sandbox::new();
    sandbox.write("class/a.c", c_program(&format!("system(\"env -i setsid sleep {seconds} &\");")));
    sandbox.run(GRADE).ok();
    assert_eq!(sandbox.cells("a.c", ["score"]), ["100"]);
    // The brackets keep the search from finding itself.
    let search = format!("grep -ls '[6]{}' /proc/[0-9]*/cmdline", &seconds[1..]);
    eventually(|| sandbox.shell(&search).out.is_empty());
}

/// Runs its arguments on a kernel that seems to have no Landlock.
const WITHOUT_LANDLOCK: &str = "#include <errno.h>
    #include <linux/filter.h>
    #include <linux/seccomp.h>
    #include <sys/prctl.h>
    #include <unistd.h>
    int main(int count, char **words) {
        struct sock_filter rules[] = {
            BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
            BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 444, 0, 1),
            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
            BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        };
        struct sock_fprog filter = {4, rules};
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) || execvp(words[1], words + 1);
    }";

#[test]
fn without_confinement_the_teacher_must_agree_and_the_student_need_not() {
    let sandbox = Sandbox::new();
    sandbox.write("old.c", WITHOUT_LANDLOCK).shell("cc old.c -o old").ok();
    sandbox.write("class/a.c", wrong_if("test -e ~/thesis.txt -o -n \\\"$TOKEN\\\""));
    sandbox
        .write("thesis.txt", "")
        .write("lab.toml", "[[part]]\ntask = 'count'\nsizes = 6\npoints = 1");
    let run = |line: &str| sandbox.shell(&format!("HOME=$PWD TOKEN=1 ./old queenlab {line}"));
    run(GRADE).refused(2, "give a sandbox with --wrap, or accept that with --unconfined");
    assert!(!sandbox.path("a.csv").exists() && !sandbox.path("feedback").exists());
    for flag in ["--unconfined", "--wrap env"] {
        assert_has(&run(&format!("{GRADE} --regrade {flag}")).ok(), &["1 of 1 submission right"]);
    }
    run("verify class --assignment lab.toml").ok();
}

#[test]
fn a_wrapper_changes_no_mark() {
    let sandbox = Sandbox::new();
    sandbox.write("class/right.c", c_program(""));
    sandbox.write(
        "class/crash.c",
        c_program("if (n == 6) { puts(\"4 ways\"); fflush(0); __builtin_trap(); }"),
    );
    // Like bwrap, this wrapper reports a signal as an exit code.
    sandbox
        .write("wrap.sh", "exec 2>/dev/null; \"$@\"; exit $?")
        .write("broken.sh", "echo no namespaces >&2; exit 1");
    let marks = || ["right.c", "crash.c"].map(|name| sandbox.cells(name, ["verdict", "score"]));
    for flag in ["", "--wrap 'sh wrap.sh'"] {
        sandbox.run(&format!("{GRADE} --regrade {flag}")).ok();
        assert_eq!(marks(), [["right", "100"], ["crash", "66"]], "{flag}");
    }
    let ran = sandbox.run(&format!("{GRADE} --regrade --wrap 'sh broken.sh'"));
    assert_has(&ran.err, &["--wrap cannot run even an empty program", "no namespaces"]);
    ran.exits(2);
    assert_eq!(marks(), [["right", "100"], ["crash", "66"]]);
}

#[test]
#[ignore = "needs g++, javac, python3, node and go; .ci/run installs them and runs this"]
fn each_language_and_a_pool_of_processes_get_full_marks() {
    let python = format!("{PYTHON_SEARCH}if __name__ == '__main__':\n    n = int(input())\n");
    let pool = "    import multiprocessing\n    with multiprocessing.Pool(2) as pool:\n        \
        print(sum(pool.starmap(count, [(n, (c,)) for c in range(n)])))";
    let programs = [
        ("a.c", c_program("")),
        ("b.cpp", format!("#include <iostream>\n{SIGNATURE} {{ {SEARCH} }} int main() {{ int n; std::cin >> n; std::cout << count(n, 0, 0, 0); }}")),
        ("C.java", format!("class C {{ static {SIGNATURE} {{ {SEARCH} }} public static void main(String[] a) throws Exception {{ \
            java.io.File.createTempFile(\"log\", null).delete(); \
            System.out.println(count(new java.util.Scanner(System.in).nextInt(), 0, 0, 0)); }} }}")),
        ("d.py", format!("{python}    print(count(n))")),
        ("e.js", format!("function count(n, c, l, r) {{ {} }}\nconsole.log(count(+require('fs').readFileSync(0, 'utf8'), 0, 0, 0));", SEARCH.replace("int ", "let "))),
        ("f.rs", "fn count(n: i32, c: i32, l: i32, r: i32) -> i32 { if c == (1 << n) - 1 { return 1; } \
            (0..n).map(|i| 1 << i).filter(|q| (c | l | r) & q == 0).map(|q| count(n, c | q, (l | q) * 2, (r | q) / 2)).sum() }\n\
            fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap(); println!(\"{}\", count(line.parse().unwrap(), 0, 0, 0)); }".into()),
        ("g.go", "package main\nimport \"fmt\"\nfunc count(n, c, l, r int) (t int) {\nif c == 1<<n-1 { return 1 }\n\
            for q := 1; q < 1<<n; q *= 2 { if (c|l|r)&q == 0 { t += count(n, c|q, (l|q)*2, (r|q)/2) } }\nreturn\n}\n\
            func main() { var n int; fmt.Scan(&n); fmt.Println(count(n, 0, 0, 0)) }".into()),
        ("pool.py", format!("{python}{pool}")),
        ("venv.py", format!("import queens_library\n{python}    print(count(n))")),
    ];
    let sandbox = Sandbox::new();
    for (name, source) in &programs {
        sandbox.write(&format!("class/{name}"), source);
    }
    sandbox.write("class/thief.py", "import d\nprint(d.count(int(input())))");
    // The teacher's Python is a virtual environment right in the folder with the class and the marks.
    sandbox.shell("python3 -m venv --without-pip . && touch $(echo lib/*/site-packages)/queens_library.py").ok();
    let top = sandbox.path("").display().to_string();
    sandbox.write("class/spy.py", format!("open('{top}class/d.py')\n{python}    print(count(n))"));
    Ran::from(sandbox.command(GRADE).env("PYTHON", "bin/python").output().unwrap()).ok();
    for (name, _) in &programs {
        let [score, remark] = sandbox.cells(name, ["score", "remark"]);
        assert_eq!(score, "100", "{name}: {remark}");
    }
    assert_eq!(sandbox.cells("thief.py", ["score"]), ["0"]);
    assert_eq!(sandbox.cells("spy.py", ["score"]), [if can_confine() { "" } else { "100" }]);
}

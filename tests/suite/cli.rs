//! Running the binary in a scratch folder.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use queenlab::Registry;

pub const BINARY: &str = env!("CARGO_BIN_EXE_queenlab");

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::standard);

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

pub type CsvRow = HashMap<String, String>;

/// Runs `queenlab LINE` in a folder of its own.
pub fn queenlab(line: &str) -> Ran {
    Sandbox::new().run(line)
}

/// What is in `folder`, which is a path from the top of the repository.
pub fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder with copies of the files in `folders`.
    pub fn with_files_of(folders: &[&str]) -> Self {
        let sandbox = Self::new();
        for file in folders.iter().flat_map(|folder| files_in(folder)).filter(|path| path.is_file())
        {
            std::fs::copy(&file, sandbox.0.path().join(file.file_name().unwrap())).unwrap();
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn rows(&self, name: &str) -> Vec<CsvRow> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// The cells in `columns` of the row of the student `name`, in the table of grades a.csv.
    #[track_caller]
    pub fn cells<const N: usize>(&self, name: &str, columns: [&str; N]) -> [String; N] {
        let rows = self.rows("a.csv");
        let row = rows.iter().find(|row| row["name"] == name);
        let row = row.unwrap_or_else(|| panic!("{name} is not in {rows:?}"));
        columns.map(|column| row[column].clone())
    }

    /// Enters `text` in a.csv as a teacher would, and adds the `column` if it is new.
    pub fn enter(&self, name: &str, column: &str, text: &str) -> &Self {
        let mut reader = csv::Reader::from_path(self.path("a.csv")).unwrap();
        let mut header: Vec<String> = reader.headers().unwrap().deserialize(None).unwrap();
        let mut rows: Vec<Vec<String>> = reader.deserialize().map(Result::unwrap).collect();
        if !header.iter().any(|heading| heading == column) {
            header.push(column.into());
            rows.iter_mut().for_each(|row| row.push(String::new()));
        }
        let index = header.iter().position(|heading| heading == column).unwrap();
        rows.iter_mut().find(|row| row[0] == name).unwrap()[index] = text.into();
        let mut writer = csv::Writer::from_path(self.path("a.csv")).unwrap();
        [header].iter().chain(&rows).for_each(|row| writer.write_record(row).unwrap());
        self
    }

    /// `program` in this folder, with the binary on the `PATH` as `queenlab`.
    pub fn prepare(&self, program: &str) -> Command {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::path::Path::new(BINARY)
            .parent()
            .map(PathBuf::from)
            .into_iter()
            .chain(std::env::split_paths(&path));
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("PATH", std::env::join_paths(folders).unwrap());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `queenlab LINE`, with the line split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.prepare(BINARY);
        command.args(shell_words::split(line).unwrap());
        if line.starts_with("grade ") && !queenlab_judge::process::can_confine() {
            command.arg("--unconfined");
        }
        command
    }

    pub fn shell(&self, script: &str) -> Ran {
        self.prepare("sh").args(["-c", script]).output().unwrap().into()
    }

    pub fn run(&self, line: &str) -> Ran {
        self.feed(line, "")
    }

    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(line).spawn().unwrap();
        // The command may end without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child.wait_with_output().unwrap().into()
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Ran {
    /// Standard output, of a command that must have ended with `code`.
    #[track_caller]
    pub fn exits(self, code: i32) -> String {
        assert_eq!(self.code, Some(code), "{}{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    pub fn ok(self) -> String {
        self.exits(0)
    }

    /// The message of a command that must have ended with `code`, no result and one line of error.
    #[track_caller]
    pub fn refusal(&self, code: i32) -> &str {
        let is_one_line = self.out.is_empty() && self.err.lines().count() == 1;
        assert!(self.code == Some(code) && is_one_line, "{self:?}");
        self.err.trim_start_matches("error: ").trim_end()
    }

    /// The command was refused with a message that holds `cause`.
    #[track_caller]
    pub fn refused(self, code: i32, cause: &str) {
        assert_has(self.refusal(code), &[cause]);
    }
}

/// The first line of `text` that holds `key`, for a snapshot. In a page, a tag also ends a line.
#[track_caller]
pub fn line_with<'a>(text: &'a str, key: &str) -> &'a str {
    let line = text.split(['\n', '<', '>']).find(|line| line.contains(key));
    line.unwrap_or_else(|| panic!("{key:?} is not in:\n{text}"))
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// Waits for `condition`, far longer than it should ever take.
#[track_caller]
pub fn eventually(mut condition: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if condition() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("the condition never held");
}

#[cfg(unix)]
pub fn signal(child: &std::process::Child, name: &str) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
}

/// Whether a process with this number runs. One that only waits to be reaped does not.
#[cfg(target_os = "linux")]
pub fn is_running(pid: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{}/stat", pid.trim()))
        .is_ok_and(|stat| !stat.contains(") Z "))
}

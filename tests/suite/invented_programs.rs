//! Seeded programs in made-up words: a right solver, a planted bug or none, and any wording.
//!
//! Each is a shell script that prints outputs which were prepared here, so `verify` runs it for real.

use fastrand::Rng;

use crate::cli::Sandbox;

const LARGEST: usize = 8;
/// A local search has so many outputs for each size, and shows them in turn.
const TURNS: usize = 5;
/// The script puts its process number here, which serves as a time that differs from run to run.
const TIME: &str = "@T";

type Columns = Vec<usize>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Job {
    Count,
    List,
    ListAndCount,
    First,
    LocalSearch,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    OneDiagonal,
    NearRowsOnly,
    SkipsLastColumn,
    FirstQueenStays,
    DoubledTotal,
    TotalOneOff,
    TotalNeverRaised,
    WrongAtOneSize,
    EmptyBoards,
    SameBoard,
    FalseSuccess,
}

impl Job {
    fn bugs(self) -> Vec<Bug> {
        use Bug::*;
        let of_a_search = [OneDiagonal, NearRowsOnly, SkipsLastColumn, FirstQueenStays];
        let of_a_total = [DoubledTotal, TotalOneOff, TotalNeverRaised, WrongAtOneSize];
        match self {
            Self::Count => [&of_a_search[..], &of_a_total].concat(),
            Self::List => [&of_a_search[..], &[EmptyBoards, SameBoard]].concat(),
            Self::ListAndCount => {
                [&of_a_search[..], &of_a_total, &[EmptyBoards, SameBoard]].concat()
            }
            Self::First => vec![OneDiagonal, NearRowsOnly, FirstQueenStays],
            Self::LocalSearch => vec![FalseSuccess],
        }
    }
}

/// Adds what a backtracking search with `bug` finds, and returns the number of its nodes.
fn search(size: usize, bug: Option<Bug>, placed: &mut Columns, found: &mut Vec<Columns>) -> usize {
    let row = placed.len();
    if row == size {
        found.push(placed.clone());
        return 1;
    }
    let columns = match bug {
        Some(Bug::FirstQueenStays) if row == 0 => 1,
        Some(Bug::SkipsLastColumn) if row == 0 && size > 1 => size - 1,
        _ => size,
    };
    let mut nodes = 1;
    for column in 0..columns {
        let attacks = |(other_row, &other): (usize, &usize)| {
            let is_seen = match bug {
                Some(Bug::OneDiagonal) => other < column,
                Some(Bug::NearRowsOnly) => row - other_row <= 2,
                _ => true,
            };
            other == column || is_seen && other.abs_diff(column) == row - other_row
        };
        if !placed.iter().enumerate().any(attacks) {
            placed.push(column);
            nodes += search(size, bug, placed, found);
            placed.pop();
        }
    }
    nodes
}

fn phrase(random: &mut Rng) -> String {
    let mut word = || {
        let syllables = ["zor", "bli", "quam", "fex", "dru", "wop", "jil", "gax", "vuz", "kre"];
        (0..2).map(|_| random.choice(syllables).unwrap()).collect::<String>()
    };
    let words = [word(), word(), word()];
    words[..random.usize(1..=3)].join(" ")
}

/// How one invented program prints. `#` stands for a number.
#[derive(Debug)]
struct Invention {
    job: Job,
    bug: Option<Bug>,
    prompt: String,
    echo: String,
    heading: String,
    total: String,
    none: String,
    time: String,
    nodes: String,
    /// The heading of a first board that is no answer.
    start: String,
    form: u8,
    symbols: [&'static str; 2],
}

impl Invention {
    fn random(random: &mut Rng) -> Self {
        let jobs = [Job::Count, Job::List, Job::ListAndCount, Job::First, Job::LocalSearch];
        let job = random.choice(jobs).unwrap();
        let mut one_of =
            |shapes: &[&str]| random.choice(shapes).unwrap().replace('W', &phrase(random));
        Self {
            job,
            prompt: one_of(&["", "W: ", "W? ", "W (1-20): ", "W\n", "W "]),
            echo: one_of(&["", "", "W #\n", "# W\n", "=== W #x# ===\n"]),
            heading: one_of(&["", "\n", "W #:\n", "W\n", "-----\n", "W # W\n"]),
            total: one_of(&["#\n", "W: #\n", "# W\n", "W # W.\n", "W=#\n"]),
            none: one_of(&["", "W!\n", "W\n"]),
            time: one_of(&["", "W 0.@T\n", "W: @T\n", "@T W\n"]),
            nodes: one_of(&["", "", "W: #\n"]),
            start: one_of(&["", "", "", "W:\n"]),
            form: random.u8(..4),
            symbols: random.choice([["Q", "."], ["1", "0"], ["X", "-"], ["♛", "□"]]).unwrap(),
            bug: random.choice(job.bugs()).filter(|_| random.bool()),
        }
    }

    /// An empty list of `columns` is an empty board.
    fn placement(&self, columns: &[usize], size: usize) -> String {
        let numbers = |origin: usize| {
            columns.iter().map(|column| (column + origin).to_string()).collect::<Vec<_>>()
        };
        let row = |row| {
            let squares = (0..size)
                .map(|column| self.symbols[usize::from(columns.get(row) != Some(&column))]);
            squares.collect::<Vec<_>>().join(" ") + "\n"
        };
        match self.form {
            _ if columns.is_empty() => (0..size).map(row).collect(),
            0 => format!("[{}]\n", numbers(0).join(", ")),
            1 => numbers(1).join(" ") + "\n",
            2 => format!("{:?}\n", columns.iter().enumerate().collect::<Vec<_>>()),
            _ => (0..size).map(row).collect(),
        }
    }

    fn output(&self, size: usize, turn: usize, random: &mut Rng) -> String {
        let fill = |line: &str, number: usize| line.replace('#', &number.to_string());
        let mut found = Vec::new();
        let nodes = search(size, self.bug, &mut Vec::new(), &mut found);
        let total = match self.bug {
            Some(Bug::DoubledTotal) => 2 * found.len(),
            Some(Bug::TotalOneOff) => found.len() + 1,
            Some(Bug::TotalNeverRaised) => 0,
            Some(Bug::WrongAtOneSize) if size == 7 => found.len() - 3,
            _ => found.len(),
        };
        let attacking = |random: &mut Rng| vec![random.usize(..size); size];
        let shown = match (self.job, self.bug) {
            (Job::Count, _) => Vec::new(),
            (Job::First, _) => found[..found.len().min(1)].to_vec(),
            (Job::LocalSearch, Some(_)) if turn == 1 && size > 1 => vec![attacking(random)],
            (Job::LocalSearch, _) => {
                random.choice(found).filter(|_| turn != 3).into_iter().collect::<Vec<_>>()
            }
            (_, Some(Bug::EmptyBoards)) => vec![Vec::new(); found.len()],
            (_, Some(Bug::SameBoard)) => found.iter().map(|_| found[0].clone()).collect(),
            _ => found,
        };

        let mut text = self.prompt.clone() + &fill(&self.echo, size);
        // A first board is told from the answers only if those have a heading too.
        if !self.start.is_empty() && self.heading.contains(char::is_alphabetic) {
            let first = if self.job == Job::LocalSearch { attacking(random) } else { Vec::new() };
            text += &(self.start.clone() + &self.placement(&first, size));
        }
        for (columns, number) in shown.iter().zip(1..) {
            text += &(fill(&self.heading, number) + &self.placement(columns, size));
        }
        match self.job {
            Job::Count | Job::ListAndCount => text += &fill(&self.total, total),
            _ if shown.is_empty() => text += &self.none,
            _ => {}
        }
        text + &fill(&self.nodes, nodes) + &self.time
    }

    /// What `verify` says about this program.
    fn verdict(&self, random: &mut Rng) -> String {
        let sandbox = Sandbox::new();
        let turns = if self.job == Job::LocalSearch { TURNS } else { 1 };
        for (size, turn) in (1..=LARGEST).flat_map(|size| (0..turns).map(move |turn| (size, turn)))
        {
            sandbox.write(&format!("{size}.{turn}"), self.output(size, turn, random));
        }
        let script = format!(
            "read n; [ -e $n.0 ] || {{ echo n must be at most {LARGEST}; exit; }}
            [ -e turn$n ] && read turn < turn$n; turn=${{turn:-0}}; echo $(((turn + 1) % {turns})) > turn$n
            exec sed s/{TIME}/$$/ $n.$turn"
        );
        sandbox.write("a.sh", script).run("verify --timeout 60 -- sh a.sh").out
    }
}

#[test]
fn no_verdict_on_an_invented_program_is_false_and_nine_in_ten_are_true() {
    let programs =
        std::env::var("QUEENLAB_TEST_PROGRAMS").map_or(120, |count| count.parse().unwrap());
    let mut undecided = Vec::new();
    for seed in 0..programs {
        let mut random = Rng::with_seed(seed);
        let invention = Invention::random(&mut random);
        let said = invention.verdict(&mut random);
        let has = |start: &str| said.lines().any(|line| line.starts_with(start));
        let (is_true, is_allowed) = match invention.bug {
            None => (has("OK:"), has("UNREADABLE")),
            Some(_) => (has("WRONG"), has("UNREADABLE") || has("Not judged:") || has("Warning:")),
        };
        assert!(is_true || is_allowed, "seed {seed}: {invention:?}\n{said}");
        if !is_true {
            undecided.push(format!("seed {seed}: {invention:?}\n{said:.400}"));
        }
    }
    println!("{} of {programs} are undecided:\n{}", undecided.len(), undecided.join("\n"));
    assert!(10 * undecided.len() as u64 <= programs);
}

//! Tests with right and wrong answers in randomly generated layouts. A wrong answer never passes without a
//! remark, a right answer passes, and no input makes the reader panic.

use fastrand::Rng;
use queenlab_core::board::Rules;
use queenlab_core::board::{Problem, Solution};
use queenlab_core::contract::{Context, list};
use queenlab_core::solvers::default_solver;
use queenlab_core::sys::wording::joined;
use queenlab_reader::{Declared, Reading, SizedOutput, sections, sizes};

use super::{JudgeInputs, judge};
use crate::check::Ruling;
use crate::check::reference::Answers;

const SIZES: [usize; 5] = [4, 5, 6, 7, 8];

const PROMPTS: [&str; 6] = [
    "",
    "Enter the number of queens: ",
    "Size? ",
    "请输入皇后个数：",
    "Enter N (4 to 12):\n",
    "*** N-Queens ***\n\nn = {n}\n",
];
const HEADINGS: [&str; 6] = [
    "",
    "\n",
    "Solution {k}:\n",
    "--------------------\n",
    "Arrangement #{k} ",
    "\nSolución {k}\n\n",
];
const TOTALS: [&str; 8] = [
    "",
    "{c}\n",
    "Total solutions: {c}\n",
    "Found {c} ways to place {n} queens in 12 ms\n",
    "nodes: 2057 solutions: {c} time: 0.004 s\n",
    "{n}皇后共有{c}种解法\n",
    "Number of solutions for N = {n} is {c}.\nElapsed: 4 ms\n",
    "Ratkaisuja yhteensä {c}\n",
];
const SYMBOLS: [[&str; 2]; 8] = [
    ["Q", "."],
    ["1", "0"],
    ["X", "-"],
    ["♛", "□"],
    ["True", "False"],
    ["Q", "X"],
    ["\x1b[31mQ\x1b[0m", "_"],
    ["*", "0"],
];
/// What stands before, between and after the items of a row or a list.
const PUNCTUATION: [[&str; 3]; 7] = [
    ["", " ", ""],
    ["", "\t", "\t"],
    ["[", ", ", "]"],
    ["(", ",", ")"],
    ["| ", " | ", " |"],
    ["['", "', '", "']"],
    ["[ ", " ][ ", " ]"],
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    Attack,
    Omission,
    Repeat,
    Extra,
    MissingQueen,
    Total,
}

/// How one imagined program prints.
#[derive(Debug)]
struct Style {
    prompt: &'static str,
    heading: &'static str,
    total: &'static str,
    symbols: [&'static str; 2],
    punctuation: [&'static str; 3],
    form: u8,
    origin: usize,
    lists_all: bool,
}

impl Style {
    fn random(random: &mut Rng) -> Self {
        let form = random.u8(..7);
        Self {
            prompt: random.choice(PROMPTS).unwrap(),
            heading: random.choice(HEADINGS).unwrap(),
            total: random.choice(TOTALS).unwrap(),
            symbols: random.choice(SYMBOLS).unwrap(),
            // The last punctuation puts brackets around every item, which suits only the squares of a drawn
            // board.
            punctuation: PUNCTUATION[random.usize(..PUNCTUATION.len() - usize::from(form > 1))],
            form,
            origin: random.usize(..2),
            lists_all: random.u8(..3) > 0,
        }
    }

    fn placement(&self, columns: &[usize], size: usize) -> String {
        let [open, between, close] = self.punctuation;
        let [queen, blank] = self.symbols;
        let row = |row: usize| {
            let squares = (0..size)
                .map(|column| if columns.get(row) == Some(&column) { queen } else { blank });
            format!("{open}{}{close}\n", joined(squares, between))
        };
        let pairs = || {
            columns
                .iter()
                .enumerate()
                .map(|(row, column)| (row + self.origin, column + self.origin))
        };
        match self.form {
            0 => (0..size).map(row).collect(),
            1 => {
                // Rows have numbers or letters.
                let name = |row| char::from([b'A', b'1'][self.origin] + row as u8);
                let rows = (0..size).map(|index| format!("{} {}", name(index), row(index)));
                format!("\n  {}\n{}", joined(1..=size, " "), joined(rows, ""))
            }
            2 => format!("{open}{}{close}\n", joined(pairs().map(|(_, column)| column), between)),
            3 => format!(
                "[{}]\n",
                joined(pairs().map(|(row, column)| format!("({row}, {column})")), ", ")
            ),
            4 => format!(
                "{{{}}}\n",
                joined(pairs().map(|(row, column)| format!("{row}: {column}")), ", ")
            ),
            5 => {
                "\n".to_string()
                    + &joined(
                        pairs().map(|(row, column)| {
                            format!("row {row} has its queen in column {column}\n")
                        }),
                        "",
                    )
            }
            _ => {
                joined(
                    columns.iter().enumerate().map(|(row, &column)| {
                        format!("{}{}", char::from(b'a' + column as u8), row + 1)
                    }),
                    " ",
                ) + "\n"
            }
        }
    }

    fn print(&self, size: usize, fault: Fault, random: &mut Rng) -> String {
        let all =
            list(default_solver(), &Problem::open(size), usize::MAX, &Context::new()).unwrap();
        let mut shown: Vec<_> =
            all.iter().map(|solution: &Solution| solution.columns().to_vec()).collect();
        shown.truncate(if self.lists_all { usize::MAX } else { 1 });
        let chosen = random.usize(..shown.len());
        match fault {
            Fault::Attack => {
                shown[chosen][1] = if shown[chosen][0] == 0 { 1 } else { shown[chosen][0] - 1 }
            }
            Fault::Omission => drop(shown.remove(chosen)),
            Fault::Repeat => shown.insert(chosen, shown[chosen].clone()),
            Fault::Extra => shown.insert(chosen, (0..size).collect()),
            Fault::MissingQueen => shown[chosen].truncate(size - 1),
            Fault::None | Fault::Total => {}
        }
        let mut text = self.prompt.to_string();
        for (columns, number) in shown.iter().zip(1..) {
            text += &(self.heading.replace("{k}", &format!("{number}"))
                + &self.placement(columns, size));
        }
        let count = all.len() + if fault == Fault::Total { random.usize(1..5) } else { 0 };
        let text = (text + self.total)
            .replace("{c}", &count.to_string())
            .replace("{n}", &size.to_string());
        queenlab_reader::clean("output", text.as_bytes()).content().into()
    }
}

/// The number of remarks, if every output is ruled right under the one reading of `probes`.
fn passes(samples: &[SizedOutput<'_>], probes: &[SizedOutput<'_>]) -> Result<usize, String> {
    let reading = Reading::build(probes, &Declared::default());
    let inputs = JudgeInputs {
        reading: &reading,
        answers: Some(&Answers::default()),
        context: &Context::new(),
    };
    let mut remarks = 0;
    for sample in samples {
        let problem = Problem::open(sample.size);
        let judged = judge(&problem, sample.text, inputs).unwrap();
        match judged.ruling {
            Ruling::Right => remarks += judged.remarks.len(),
            Ruling::Failed(failure) => {
                return Err(format!("{}\n{:.600}", failure.cause, sample.text));
            }
            _ => return Err(format!("no answer\n{:.600}", sample.text)),
        }
    }
    Ok(remarks)
}

fn sampled(outputs: &[String]) -> Vec<SizedOutput<'_>> {
    SIZES
        .into_iter()
        .zip(outputs)
        .map(|(size, text)| SizedOutput::new(&Problem::open(size), text))
        .collect()
}

#[test]
fn a_right_program_passes_in_any_layout() {
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let style = Style::random(&mut random);
        let outputs = SIZES.map(|size| style.print(size, Fault::None, &mut random));
        let samples = sampled(&outputs);
        if let Err(cause) = passes(&samples, &samples[1..]) {
            panic!("{seed} {style:?}: {cause}");
        }
        // The same program with its size fixed.
        let fixed = samples[random.usize(..SIZES.len())];
        let sections = sections::split(
            fixed.text,
            Rules::QUEENS,
            sizes::infer_size(fixed.text, Rules::QUEENS),
        );
        assert!(
            sections.iter().map(|section| section.size).eq([fixed.size]),
            "{seed} {style:?}\n{:.600}",
            fixed.text
        );
        if let Err(cause) = passes(&sections, &sections) {
            panic!("{seed}, fixed, {style:?}: {cause}");
        }
    }
}

#[test]
fn a_wrong_program_passes_in_no_layout() {
    let faults = [
        Fault::Attack,
        Fault::Omission,
        Fault::Repeat,
        Fault::Extra,
        Fault::MissingQueen,
        Fault::Total,
    ];
    for seed in 0..1200 {
        let mut random = Rng::with_seed(seed);
        let style = Style::random(&mut random);
        let fault = random.choice(faults).unwrap();
        // If a program omits its only solution but prints the total, it is simply a correct counting program.
        let only_counts = fault == Fault::Omission && !style.lists_all && !style.total.is_empty();
        // One solution may be printed twice, by the function that finds it and by its caller.
        let shows_it_twice = fault == Fault::Repeat && !style.lists_all;
        if fault == Fault::Total && style.total.is_empty() || only_counts || shows_it_twice {
            continue;
        }
        // The fault appears either at one size or at all sizes.
        let faulty_size = random.choice(SIZES).filter(|_| random.bool());
        let outputs = SIZES.map(|size| {
            style.print(
                size,
                if faulty_size.is_none_or(|faulty| faulty == size) { fault } else { Fault::None },
                &mut random,
            )
        });
        let samples = sampled(&outputs);
        let shown = &outputs[faulty_size.map_or(0, |size| size - SIZES[0])];
        assert!(
            passes(&samples, &samples[1..]) != Ok(0),
            "{seed} {fault:?} {style:?}\n{shown:.600}"
        );

        // One of the two solutions of n = 4 is a right answer for a program that solves nothing else.
        let fixed = samples
            .iter()
            .rfind(|sample| faulty_size.is_none_or(|size| size == sample.size))
            .unwrap();
        let is_one_of_two = fault == Fault::Omission && fixed.size == 4;
        assert!(
            is_one_of_two || passes(&[*fixed], &[*fixed]) != Ok(0),
            "{seed}, fixed, {fault:?} {style:?}\n{:.600}",
            fixed.text
        );
    }
}

#[test]
fn no_damage_makes_the_reader_panic() {
    let pieces = [
        "0",
        "1",
        "-",
        "-1",
        "9999999999999999999999999999999999999999999",
        "Q",
        ".",
        ",",
        "[",
        "]",
        "(",
        "\n",
        " ",
        "|",
        "é",
        ":",
        "x",
        "1.5e",
        "v ",
        "{",
    ];
    for seed in 0..1000 {
        let mut random = Rng::with_seed(seed);
        let mut text =
            Style::random(&mut random).print(random.usize(4..=5), Fault::None, &mut random);
        text.truncate(text.floor_char_boundary(random.usize(..400)));
        for _ in 0..random.usize(..12) {
            text.insert_str(
                text.floor_char_boundary(random.usize(..=text.len())),
                random.choice(pieces).unwrap(),
            );
        }
        for section in
            sections::split(&text, Rules::QUEENS, sizes::infer_size(&text, Rules::QUEENS))
                .into_iter()
                .chain((0..=5).map(|size| SizedOutput::new(&Problem::open(size), &text)))
        {
            let declared = Declared { has_two_colors: random.bool(), ..Declared::default() };
            let reading = Reading::build(&[section], &declared);
            reading
                .read(section, &mut |shown| assert!(shown.placement.line <= text.lines().count()));
        }
    }
}

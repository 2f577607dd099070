//! One line per solver over many boards, as in a competition: as tables, and as CSV.

use queenlab_core::formats::cells::{escape_formula, or_empty};
use queenlab_core::formats::records;

use super::paired::PairedTest;
use super::scores::{Score, Scoring, Times};
use super::summary::{Experiment, Series, Summary};
use super::table::{Align, Table};
use super::units;

const VIRTUAL_BEST: &str = "virtual best";

/// One solver's line in the standings.
pub(super) struct Standing<'a> {
    /// The index of the series, and the series. `None` for the virtual best solver.
    series: Option<(usize, &'a Series)>,
    pub all: Score,
    solvable: Score,
    unsolvable: Score,
    /// The number of boards that the solver was never given, or declined.
    not_run: usize,
    /// The number of boards that the solver solved and on which it was the best.
    wins: usize,
}

pub(super) struct Standings<'a> {
    pub scoring: Scoring<'a>,
    /// The solvers, the best first. Those that did not run on all boards come after the others, and wrong
    /// ones last.
    pub solvers: Vec<Standing<'a>>,
    /// An imaginary solver that has the best solver's runs on each board. `None` unless at least two solvers
    /// are ranked.
    virtual_best: Option<Standing<'a>>,
    /// The paired tests of each solver against the leader or, if the user has named a pair, only of that
    /// pair.
    pub tests: Vec<PairedTest>,
}

/// The two solvers that the user wants compared, by their labels.
pub(crate) type Pair = [String; 2];

impl Standing<'_> {
    pub fn label(&self) -> &str {
        self.series.map_or(VIRTUAL_BEST, |(_, series)| &series.label)
    }

    fn is_wrong(&self) -> bool {
        self.series.is_some_and(|(_, series)| series.wrong)
    }
}

impl<'a> Standings<'a> {
    pub fn new(experiment: &'a Experiment, pair: Option<&Pair>) -> Self {
        let scoring = Scoring::new(experiment);
        let boards = scoring.boards;
        let best: Vec<_> = boards.iter().map(|board| scoring.best_on(board)).collect();
        let standing = |series: Option<(usize, &'a Series)>| {
            let index = series.map(|(index, _)| index);
            let times_on = |(board, best): (_, &Option<usize>)| {
                index.or(*best).map_or(Times::new(), |index| scoring.times(board, index))
            };
            let times: Vec<_> = boards.iter().zip(&best).map(times_on).collect();
            let where_solvable = |wanted: bool| {
                let all = times.iter().zip(boards);
                let chosen = all.filter(|(_, board)| board.is_solvable() == Some(wanted));
                scoring.score(chosen.map(|(times, _)| times))
            };
            let is_a_win = |&(times, best): &(&Times, &Option<usize>)| {
                *best == index && times.iter().any(Option::is_some)
            };
            let all = scoring.score(times.iter());
            Standing {
                series,
                all,
                solvable: where_solvable(true),
                unsolvable: where_solvable(false),
                not_run: boards.len() - all.boards,
                wins: times.iter().zip(&best).filter(is_a_win).count(),
            }
        };

        let all = experiment.series.iter().enumerate().map(|series| standing(Some(series)));
        let mut solvers: Vec<_> = all.filter(|standing| standing.all.runs > 0).collect();
        solvers.sort_by(|a, b| {
            let [par2_a, par2_b] = [a, b].map(|line| line.all.par2_ns.unwrap_or(f64::INFINITY));
            let by_kind = (a.is_wrong(), a.not_run).cmp(&(b.is_wrong(), b.not_run));
            by_kind.then(par2_a.total_cmp(&par2_b)).then(b.all.solved.cmp(&a.all.solved))
        });
        let ranked: Vec<_> =
            solvers.iter().filter(|line| !line.is_wrong()).filter_map(|line| line.series).collect();
        let mut tests = Vec::new();
        if let Some(names) = pair {
            let find = |name: &String| ranked.iter().find(|(_, series)| series.label == *name);
            if let (Some((one, _)), Some((other, _))) = (find(&names[1]), find(&names[0])) {
                tests.push(PairedTest::new(&scoring, [*one, *other], 1));
            }
        } else if let [(leader, _), others @ ..] = &ranked[..] {
            let choices = ranked.len() * others.len() / 2;
            for (index, _) in others {
                tests.push(PairedTest::new(&scoring, [*index, *leader], choices));
            }
        }
        let virtual_best = (ranked.len() > 1).then(|| standing(None));
        Self { scoring, solvers, virtual_best, tests }
    }

    fn lines(&self) -> impl Iterator<Item = &Standing<'a>> {
        self.solvers.iter().chain(&self.virtual_best)
    }

    pub fn label_of(&self, index: usize) -> &'a str {
        &self.scoring.experiment.series[index].label
    }

    /// The table of scores, the table by solvability, and the table of paired tests. There are none unless at
    /// least two boards come from files or families.
    pub fn tables(&self) -> Vec<Table> {
        if self.scoring.experiment.named_boards().len() < 2 || self.solvers.is_empty() {
            return Vec::new();
        }
        let tables = [Some(self.main_table()), self.table_by_solvability(), self.table_of_tests()];
        tables.into_iter().flatten().collect()
    }

    /// A table with a row for each solver. The columns after the solver's label have the headings `names`,
    /// and `figures` gives their cells.
    fn table(
        &self,
        title: &str,
        names: &[&str],
        figures: impl Fn(&Standing<'_>) -> Vec<String>,
    ) -> Table {
        let row = |standing: &Standing<'_>| {
            let mut row = vec![standing.label().to_string()];
            row.extend(if standing.is_wrong() { vec!["WRONG".into()] } else { figures(standing) });
            row.resize(1 + names.len(), String::new());
            row
        };
        let columns = names.iter().map(|&name| (name.into(), Align::Right));
        Table {
            title: format!("{}: {title}", self.scoring.experiment.title()),
            columns: [("solver".into(), Align::Left)].into_iter().chain(columns).collect(),
            rows: self.lines().map(row).collect(),
            ..Table::default()
        }
    }

    fn main_table(&self) -> Table {
        let lacks_boards = self.solvers.iter().any(|standing| standing.not_run > 0);
        let mut names = vec!["solved", "total time", "PAR-2", "wins", "runs"];
        if lacks_boards {
            names.push("not run");
        }
        let figures = |standing: &Standing<'_>| {
            let score = standing.all;
            vec![
                score.solved.to_string(),
                if score.solved > 0 { units::time(score.total_ns) } else { String::new() },
                par2_text(score),
                or_empty(standing.series.map(|_| standing.wins)),
                score.runs.to_string(),
                standing.not_run.to_string(),
            ]
        };
        let limit = self.scoring.limit_ns.map(|limit| format!(" of {}", units::time(limit)));
        let has_unknowns =
            self.solvers.iter().any(|line| !line.is_wrong() && line.all.par2_ns.is_none());
        let mut table =
            self.table(&format!("{} boards", self.scoring.boards.len()), &names, figures);
        table.notes.push(format!(
            "The total is of the solved runs. PAR-2 is the mean time, with twice the time limit{} for an unsolved run.",
            limit.unwrap_or_default()
        ));
        if self.virtual_best.is_some() {
            let note = "The virtual best solver has the best solver's runs on each board.";
            table.notes.push(note.into());
        }
        if lacks_boards {
            let note = "Boards that were not run are left out, so only solvers with the same boards can be compared.";
            table.notes.push(note.into());
        }
        if has_unknowns {
            let note = "?: nothing timed out, so the measurements do not show the limit.";
            table.notes.push(note.into());
        }
        table
    }

    /// The scores on the solvable and on the unsolvable boards, side by side. `None` unless there are boards
    /// of both kinds.
    fn table_by_solvability(&self) -> Option<Table> {
        let [solvable, unsolvable, undecided] = [Some(true), Some(false), None].map(|kind| {
            self.scoring.boards.iter().filter(|board| board.is_solvable() == kind).count()
        });
        let names =
            ["solvable: solved", "solvable: PAR-2", "unsolvable: solved", "unsolvable: PAR-2"];
        let figures = |standing: &Standing<'_>| {
            let cells =
                |score: Score| [format!("{} of {}", score.solved, score.runs), par2_text(score)];
            [standing.solvable, standing.unsolvable].map(cells).concat()
        };
        let note = format!(
            "Boards: {solvable} solvable, {unsolvable} unsolvable, and {undecided} that no solver decided."
        );
        (solvable > 0 && unsolvable > 0).then(|| Table {
            notes: vec![note],
            ..self.table("solvable and unsolvable boards apart", &names, figures)
        })
    }

    fn table_of_tests(&self) -> Option<Table> {
        let row = |test: &PairedTest| {
            vec![
                self.label_of(test.one).into(),
                self.label_of(test.other).into(),
                test.pairs.to_string(),
                or_empty(test.difference.map(|found| units::significant(found.ratio))),
                or_empty(test.difference.map(|found| units::p_value(found.p_value))),
                test.conclusion().into(),
            ]
        };
        let columns = [
            ("solver", Align::Left),
            ("against", Align::Left),
            ("pairs", Align::Right),
            ("ratio", Align::Right),
            ("p-value", Align::Right),
            ("conclusion", Align::Left),
        ];
        let title = format!("{}: paired test", self.scoring.experiment.title());
        let note = "A paired t-test on the logarithms of the times, with the limit for an unsolved run. The ratio is a geometric mean.";
        Table::new(title, &columns, self.tests.iter().map(row).collect(), note).unless_empty()
    }

    /// The cells of `standing`, in the order of [`CSV_HEADER`].
    fn record(&self, standing: &Standing<'_>) -> Vec<String> {
        let experiment = self.scoring.experiment;
        let whole = |nanoseconds: Option<f64>| or_empty(nanoseconds.map(f64::round));
        // The PAR-2 score of a solver that gave a wrong answer is left empty, so that it cannot be quoted.
        let score_cells = |score: Score| {
            let par2_ns = if standing.is_wrong() { None } else { score.par2_ns };
            [score.runs.to_string(), score.solved.to_string(), whole(par2_ns)]
        };
        let index = standing.series.map(|(index, _)| index);
        let test = self.tests.iter().find(|test| Some(test.one) == index);
        let difference = test.and_then(|test| test.difference);

        let mut record = vec![experiment.task.to_string(), experiment.variant.colors.to_string()];
        record.push(escape_formula(standing.label()));
        record.extend(score_cells(standing.all));
        record.extend([
            whole(Some(standing.all.total_ns)),
            or_empty(index.map(|_| standing.wins)),
            standing.all.boards.to_string(),
            standing.not_run.to_string(),
            whole(self.scoring.limit_ns),
            standing.is_wrong().to_string(),
        ]);
        record.extend([standing.solvable, standing.unsolvable].map(score_cells).concat());
        record.extend([
            or_empty(test.map(|test| escape_formula(self.label_of(test.other)))),
            or_empty(test.map(|test| test.pairs)),
            or_empty(difference.map(|found| format!("{:.4}", found.ratio))),
            or_empty(difference.map(|found| format!("{:.3e}", found.p_value))),
            or_empty(test.map(PairedTest::conclusion)),
            u8::from(experiment.variant.unique).to_string(),
            escape_formula(experiment.variant.rules()),
        ]);
        record
    }
}

fn par2_text(score: Score) -> String {
    score.par2_ns.map_or(if score.runs == 0 { "" } else { "?" }.into(), units::time)
}

const CSV_HEADER: &str = "task,colors,solver,runs,solved,par2_ns,total_ns,wins,boards,not_run,timeout_ns,wrong,\
    solvable_runs,solvable_solved,solvable_par2_ns,unsolvable_runs,unsolvable_solved,unsolvable_par2_ns,\
    against,pairs,ratio,p_value,conclusion,unique,rules\n";

pub(super) fn to_csv(summary: &Summary, pair: Option<&Pair>) -> String {
    let mut csv = CSV_HEADER.to_string();
    for experiment in &summary.experiments {
        let standings = Standings::new(experiment, pair);
        csv += &records::to_csv(standings.lines().map(|standing| standings.record(standing)));
    }
    csv
}

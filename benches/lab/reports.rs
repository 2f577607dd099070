//! Reading boards, placements and measurements, and making a report.

use std::hint::black_box;

use criterion::Criterion;
use queenlab::{Context, Measurements, Problem, Report, default_solver};
use queenlab_core::contract::list;
use queenlab_core::formats::text::Text;
use queenlab_judge::check::placement_file::Request;

/// The largest of the standard results.
const STUDY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/results/phase-transition.csv");

pub fn reading(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("read");

    let board = Problem::open(100).with_blocked((0..100).map(|row| (row, row * 7 % 100))).unwrap();
    let drawing = board.to_string();
    let read_board = || black_box(&drawing).parse::<Problem>().unwrap();
    assert_eq!(read_board(), board);
    group.bench_function("board", |timer| timer.iter(read_board));

    let (board, context) = (Problem::open(10), Context::new());
    let solutions = list(default_solver(), &board, usize::MAX, &context).unwrap();
    let lines: String = solutions.iter().map(|solution| format!("{solution}\n")).collect();
    let text = Text::from_decoded("output", &lines);
    let request = Request { text: &text, complete: true, one_based: false };
    let read_placements = || request.check(&board, &context).unwrap();
    let checked = read_placements();
    assert_eq!((checked.placements, checked.faulty), (solutions.len(), 0));
    group.bench_function("placements", |timer| timer.iter(read_placements));

    let read_study = || Measurements::read(STUDY).unwrap();
    let records = csv::Reader::from_path(STUDY).unwrap().into_records();
    assert_eq!(read_study().rows().len(), records.count());
    group.bench_function("measurements", |timer| timer.iter(read_study));
}

pub fn reporting(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("report");
    let measurements = Measurements::read(STUDY).unwrap();
    let report = Report::new(&measurements);
    assert!(report.passed(), "{}", report.conclusion());
    group.bench_function("statistics", |timer| timer.iter(|| Report::new(&measurements)));

    assert!(report.to_html().contains("<svg"));
    group.bench_function("page", |timer| timer.iter(|| report.to_html()));
}

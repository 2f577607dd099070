//! Runs every reader on damaged sample files. Each must succeed or say where the fault is, and never panic.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use queenlab_core::board::Problem;
use queenlab_core::board::Rules;
use queenlab_core::error::Error;
use queenlab_core::formats::board::{Options, read_board};
use queenlab_core::formats::text::Text;

use super::contests::{self, Case};

const SAMPLES: [&str; 18] = [
    "4,,,\n,Q,,\n,,,\n,,x,\n,,,.\n",
    ",0,1,2\n0,1.0,0.0,1.0\n1,1.0,1.0,1.0\n2,1.0,,1.0\n",
    "b = [[1, 0], # top\n [1, 1]]\n",
    "[1 0; 1 1]\n",
    "| |a|b|c|\n|-|-|-|-|\n|3|Q| | |\n|2| | | |\n|1| | |x|\n",
    "1Q2/4/4/4 w - - 0 1\n",
    "4\n1 0 1 1\n1 1 1 1\n1 1 1 1\n1 1 1 1\n",
    "Title\n.Q..\n…x\n....\n.♛..\n",
    "4\n.*..\n....\n....\n....\n0\n",
    "letting n = 4\nletting blocks = [[1,2],[4,4],]\n",
    "n = 4\nnumdiags = 2\ndiags = [[1,1],[6,0]]\n",
    "2\n2 2\n5 3\n",
    "1 3 0 2 | 2 0 3 1\n",
    "(1,2) (2,4) (3,1) (4,3)\n2\n",
    "{\"n\":4,\"columns\":[1,3,0,2]}\n",
    "[[\".Q\",\"Q.\"]]\n",
    "Case 1: 2\n",
    "0100\n0001\n1000\n0010\n",
];

/// A sample with a few bytes changed, inserted or cut out.
fn mutated() -> impl Strategy<Value = Vec<u8>> {
    let byte =
        prop_oneof![any::<u8>(), prop::sample::select(b"0123456789 \n\r,.*Q[]()|=$".to_vec())];
    (
        prop::sample::select(SAMPLES.to_vec()),
        prop::collection::vec(
            (any::<prop::sample::Index>(), 0..3usize, prop::option::of(byte)),
            0..5,
        ),
    )
        .prop_map(|(sample, edits)| {
            let mut bytes = sample.as_bytes().to_vec();
            for (place, removed, inserted) in edits {
                let start = place.index(bytes.len() + 1);
                bytes.splice(start..bytes.len().min(start + removed), inserted);
            }
            bytes
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_reader_answers_or_names_the_file(bytes in prop_oneof![1 => prop::collection::vec(any::<u8>(), 0..60), 4 => mutated()]) {
        let text = Text::from_bytes("file", &bytes);
        let mut errors = vec![read_board(&text, Options::default()).err(), read_board(&text, Options { diagonals: Some(1), rules: None }).err(), ];
        for judge in contests::ALL {
            let case = judge.case(Problem::open(4), judge.inputs.tasks[judge.inputs.tasks.len() - 1]);
            if let Err(cause) = judge.parse_output(&[case], text.content()) {
                prop_assert!(cause.contains("line") || cause.contains("JSON") || cause.contains("board"), "{cause}");
            }
            match judge.read_input(&text, Rules::QUEENS) {
                Ok(cases) => {
                    let again = judge.read_input(&Text::from_bytes("again", judge.write_input(&cases).as_bytes()), Rules::QUEENS);
                    // Writing numbers the regions from 0, so a problem is compared by its digest, which ignores their names.
                    let meaning = |cases: Vec<Case>| Vec::from_iter(cases.into_iter().map(|case| (case.problem.digest(), case.task, case.listed)));
                    prop_assert_eq!(again.ok().map(meaning), Some(meaning(cases)));
                }
                Err(error) => errors.push(Some(error)),
            }
        }
        for error in errors.into_iter().flatten() {
            prop_assert!(matches!(&error, Error::Input(message) if message.starts_with("file:")), "{error}");
        }
    }
}

//! `hill-climb`: make the move that removes the most conflicts, until none removes any.

use fastrand::Rng;

use super::settings::Settings;
use super::state::{Space, State};
use super::walk::{Method, Walk};
use crate::contract::trace::Arrival;
use crate::error::Result;

pub(super) struct HillClimb {
    /// The most consecutive moves that leave the number of conflicts unchanged. Such moves can cross a
    /// plateau.
    sideways: u64,
    /// How often to begin again from a random board when stuck.
    restarts: u64,
}

impl Method for HillClimb {
    const NAME: &str = "hill-climb";
    const DESCRIPTION: &str = "Steepest ascent from a random board; settings sideways and restarts";

    fn new(settings: &mut Settings<'_>) -> Result<Self> {
        Ok(Self {
            sideways: settings.switch("sideways", 100)?,
            restarts: settings.switch("restarts", 1000)?,
        })
    }

    fn search<'a>(&self, space: &'a Space, walk: &mut Walk<'_>) -> Result<State<'a>> {
        let mut state = self.climb(space, walk)?;
        for _ in 0..self.restarts {
            if state.conflicts() == 0 {
                break;
            }
            state = self.climb(space, walk)?;
        }
        Ok(state)
    }
}

impl HillClimb {
    fn climb<'a>(&self, space: &'a Space, walk: &mut Walk<'_>) -> Result<State<'a>> {
        let mut state = space.random_state(&mut walk.random);
        walk.start(&state)?;
        let mut sideways_left = self.sideways;
        while state.conflicts() > 0 {
            let Some(best) = best_move(space, &state, &mut walk.random) else { break };
            if best.conflicts < state.conflicts() {
                sideways_left = self.sideways;
            } else if best.conflicts == state.conflicts() && sideways_left > 0 {
                sideways_left -= 1;
            } else {
                break;
            }
            state.move_to(best.queen, best.column);
            walk.step(&state, Arrival::Move)?;
        }
        Ok(state)
    }
}

#[derive(Clone, Copy)]
struct Move {
    queen: usize,
    column: usize,
    /// The number of conflicts that remain after the move.
    conflicts: usize,
}

/// Of the moves that leave the fewest conflicts, one at random. `None` if no queen can move.
fn best_move(space: &Space, state: &State<'_>, random: &mut Rng) -> Option<Move> {
    let mut fewest = usize::MAX;
    let mut best = Vec::new();
    for (queen, &current) in state.columns().iter().enumerate() {
        for &column in space.choices(queen).iter().filter(|&&column| column != current) {
            let conflicts = state.conflicts_after(queen, column);
            if conflicts < fewest {
                fewest = conflicts;
                best.clear();
            }
            if conflicts == fewest {
                best.push(Move { queen, column, conflicts });
            }
        }
    }
    random.choice(best)
}

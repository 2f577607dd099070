//! `annealing`: try random moves, and accept a bad one less and less often (Kirkpatrick and others, 1983).

use super::settings::{MAX_COUNT, Settings};
use super::state::{Space, State};
use super::walk::{Method, Walk};
use crate::contract::trace::Arrival;
use crate::error::Result;

pub(super) struct Annealing {
    /// The starting temperature. A move that adds d conflicts is made with probability exp(-d / temperature).
    temperature: f64,
    /// Each step multiplies the temperature by this.
    cooling: f64,
    /// The moves to try before giving up.
    steps: u64,
}

impl Method for Annealing {
    const NAME: &str = "annealing";
    const DESCRIPTION: &str = "Simulated annealing; settings temperature, cooling and steps";

    fn new(settings: &mut Settings<'_>) -> Result<Self> {
        Ok(Self {
            temperature: settings.number("temperature", 1.0, 0.0..=1e9)?,
            cooling: settings.number("cooling", 0.999, 0.0..=1.0)?,
            steps: settings.number("steps", 100_000, 0..=MAX_COUNT)?,
        })
    }

    fn search<'a>(&self, space: &'a Space, walk: &mut Walk<'_>) -> Result<State<'a>> {
        let mut state = space.random_state(&mut walk.random);
        walk.start(&state)?;
        let movable: Vec<_> =
            (0..space.queens()).filter(|&queen| space.choices(queen).len() > 1).collect();
        let mut temperature = self.temperature;
        for _ in 0..self.steps {
            if state.conflicts() == 0 {
                break;
            }
            let Some(&queen) = walk.random.choice(&movable) else { break };
            let mut column = state.columns()[queen];
            while column == state.columns()[queen] {
                column = space.random_column(queen, &mut walk.random);
            }

            let added = state.conflicts_after(queen, column) as f64 - state.conflicts() as f64;
            if added <= 0.0 || walk.random.f64() < (-added / temperature).exp() {
                state.move_to(queen, column);
                walk.step(&state, Arrival::Move)?;
            } else {
                walk.step(&state, Arrival::Stay)?;
            }
            temperature *= self.cooling;
        }
        Ok(state)
    }
}

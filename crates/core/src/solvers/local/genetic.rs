//! `genetic`: breed boards, with more offspring for those with fewer conflicts.
//!
//! As in Russell and Norvig: the fitness is the number of pairs without a conflict, parents are
//! drawn in proportion to it, and a child has the top rows of one and the rest of the other.

use fastrand::Rng;

use super::settings::{MAX_COUNT, Settings};
use super::state::{Space, State};
use super::walk::{Method, Walk};
use crate::contract::trace::Arrival;
use crate::error::Result;

const MAX_POPULATION: usize = 1_000_000;

pub(super) struct Genetic {
    population: usize,
    /// The probability that one queen of a child gets a random column.
    mutation: f64,
    /// The number of the fittest boards that pass unchanged into the next generation.
    elite: usize,
    generations: u64,
}

impl Method for Genetic {
    const NAME: &str = "genetic";
    const DESCRIPTION: &str =
        "A genetic algorithm; settings population, mutation, elite and generations";

    fn new(settings: &mut Settings<'_>) -> Result<Self> {
        let population = settings.number("population", 100, 2..=MAX_POPULATION)?;
        Ok(Self {
            population,
            mutation: settings.number("mutation", 0.5, 0.0..=1.0)?,
            elite: settings.number("elite", population / 10, 0..=population - 1)?,
            generations: settings.number("generations", 1000, 0..=MAX_COUNT)?,
        })
    }

    fn search<'a>(&self, space: &'a Space, walk: &mut Walk<'_>) -> Result<State<'a>> {
        // The population is kept sorted, so the fittest board is always first.
        let mut population: Vec<_> =
            (0..self.population).map(|_| space.random_state(&mut walk.random)).collect();
        population.sort_by_key(State::conflicts);
        walk.start(&population[0])?;
        for _ in 0..self.generations {
            if population[0].conflicts() == 0 {
                break;
            }
            let wheel = Wheel::new(space, &population);
            let mut next = population[..self.elite].to_vec();
            while next.len() < self.population {
                walk.check()?;
                let mother = &population[wheel.spin(&mut walk.random)];
                let father = &population[wheel.spin(&mut walk.random)];
                next.push(self.child(space, mother, father, &mut walk.random));
            }
            population = next;
            population.sort_by_key(State::conflicts);
            walk.step(&population[0], Arrival::Generation)?;
        }
        Ok(population.swap_remove(0))
    }

    fn states(&self) -> usize {
        2 * self.population
    }
}

impl Genetic {
    fn child<'a>(
        &self,
        space: &'a Space,
        mother: &State<'_>,
        father: &State<'_>,
        random: &mut Rng,
    ) -> State<'a> {
        // A board with a conflict has at least two queens, so there is a cut that takes at least one from
        // each parent.
        let cut = random.usize(1..space.queens());
        let mut columns = [&mother.columns()[..cut], &father.columns()[cut..]].concat();
        if random.f64() < self.mutation {
            let queen = random.usize(..space.queens());
            columns[queen] = space.random_column(queen, random);
        }
        space.state(columns)
    }
}

/// A roulette wheel for drawing parents. Each board has a slice as wide as its fitness, and the list holds
/// the position at which each slice ends.
struct Wheel(Vec<usize>);

impl Wheel {
    fn new(space: &Space, population: &[State<'_>]) -> Self {
        let mut ends = Vec::new();
        let mut total = 0;
        for state in population {
            // Each slice is at least 1 wide, so that a parent can be drawn even if every board has a fitness
            // of 0.
            total += (space.pairs() - state.conflicts()).max(1);
            ends.push(total);
        }
        Self(ends)
    }

    fn spin(&self, random: &mut Rng) -> usize {
        let ball = random.usize(..self.0[self.0.len() - 1]);
        self.0.partition_point(|&end| end <= ball)
    }
}

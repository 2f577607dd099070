//! What the textbook local searches share: their random numbers and steps, and being a [`Solver`].

use fastrand::Rng;

use super::settings::Settings;
use super::state::{Space, State};
use crate::board::{Problem, Solution};
use crate::contract::trace::{Arrival, Trace, Traceable};
use crate::contract::{
    Abilities, Context, Counter, Solver, Task, require_rules, require_size, require_solver_memory,
    require_task,
};
use crate::error::{Error, Result};

/// The size is limited because every allowed square is stored, and one step of hill climbing looks at them
/// all.
const MAX_SIZE: usize = 2000;
/// For each queen, a state holds its column and five line counters, of 8 bytes each.
const STATE_BYTES_PER_QUEEN: f64 = 48.0;

/// A local search with its parameters.
pub(super) trait Method: Sized + Send + Sync + 'static {
    const NAME: &str;
    const DESCRIPTION: &str;

    fn new(settings: &mut Settings<'_>) -> Result<Self>;

    /// The state where the search ends, which is a solution if it has no conflicts.
    fn search<'a>(&self, space: &'a Space, walk: &mut Walk<'_>) -> Result<State<'a>>;

    /// The most states that the search holds in memory at once.
    fn states(&self) -> usize {
        1
    }
}

/// One run of a local search: its random numbers, its count of steps and its trace.
pub(super) struct Walk<'a> {
    pub random: Rng,
    context: &'a Context,
    steps: u64,
    trace: Option<&'a mut Trace>,
}

impl Walk<'_> {
    /// The search begins, or begins again, at `state`.
    pub fn start(&mut self, state: &State<'_>) -> Result<()> {
        self.arrive(state, Arrival::Start)
    }

    /// The search has taken a step, and is at `state`.
    pub fn step(&mut self, state: &State<'_>, arrival: Arrival) -> Result<()> {
        self.steps += 1;
        self.arrive(state, arrival)
    }

    /// Returns an error if the search should stop. A method calls this during a step that takes long.
    pub fn check(&self) -> Result<()> {
        self.context.check()
    }

    fn arrive(&mut self, state: &State<'_>, arrival: Arrival) -> Result<()> {
        if let Some(trace) = &mut self.trace {
            trace.arrive(state.columns(), state.conflicts(), arrival, self.steps);
        }
        self.check()
    }
}

/// The adapter that makes a [`Solver`] of a [`Method`].
pub(super) struct LocalSearch<M> {
    name: String,
    method: M,
    /// Every parameter with its value.
    setup: String,
}

impl<M: Method> LocalSearch<M> {
    /// Creates the solver called `name`, which is the method's name with any settings after a colon.
    pub fn named(name: &str) -> Result<Box<dyn Solver>> {
        let mut settings = Settings::parse(name)?;
        let method = M::new(&mut settings)?;
        Ok(Box::new(Self { name: name.to_lowercase(), method, setup: settings.finish()? }))
    }

    fn run(
        &self,
        problem: &Problem,
        context: &Context,
        trace: Option<&mut Trace>,
    ) -> Result<Solution> {
        self.supports(problem, Task::First)?;
        let space = Space::from_problem(problem).ok_or_else(|| gave_up(&self.name))?;
        let random = Rng::with_seed(context.seed().unwrap_or(0));
        let mut walk = Walk { random, context, steps: 0, trace };
        let end = self.method.search(&space, &mut walk);
        context.add(Counter::Steps, walk.steps);
        if let Some(trace) = walk.trace {
            trace.end_walk(walk.steps);
        }
        let state = end?;
        if state.conflicts() == 0 { Ok(state.into_solution()) } else { Err(gave_up(&self.name)) }
    }
}

impl<M: Method> Solver for LocalSearch<M> {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self) -> &str {
        M::DESCRIPTION
    }

    fn abilities(&self) -> Abilities<'_> {
        Abilities::new().only(&[Task::First]).incomplete().compared_only_by_name().traced_by(self)
    }

    fn setup(&self) -> String {
        self.setup.clone()
    }

    fn supports(&self, problem: &Problem, task: Task) -> Result<()> {
        require_task(self, task)?;
        require_rules(self, problem)?;
        require_size(&self.name, problem, task, MAX_SIZE)?;
        let queens = self.method.states() as f64 * (problem.size() * problem.colors()) as f64;
        require_solver_memory(&self.name, problem, queens * STATE_BYTES_PER_QUEEN)
    }

    fn first(&self, problem: &Problem, context: &Context) -> Result<Option<Solution>> {
        self.run(problem, context, None).map(Some)
    }
}

impl<M: Method> Traceable for LocalSearch<M> {
    fn record(&self, problem: &Problem, context: &Context, trace: &mut Trace) -> Result<()> {
        self.run(problem, context, Some(trace)).map(drop)
    }
}

pub(super) fn gave_up(name: &str) -> Error {
    Error::Limit(format!("{name} gave up; it cannot tell whether a solution exists"))
}

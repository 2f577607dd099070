//! Unit propagation in its plainest form: whenever a literal becomes false, look at every clause that has it.

use super::Literal;

/// A formula with values for some of its variables.
pub(crate) struct Propagator {
    pub clauses: Vec<Vec<Literal>>,
    /// The clauses that each literal is in.
    occurrences: Vec<Vec<usize>>,
    values: Vec<Option<bool>>,
    /// The literals that were made true, in order, each with the index of the clause that forced it.
    pub trail: Vec<(Literal, Option<usize>)>,
}

impl Propagator {
    pub fn new(variables: usize, mut clauses: Vec<Vec<Literal>>) -> Self {
        let mut occurrences = vec![Vec::new(); 2 * variables];
        for (index, clause) in clauses.iter_mut().enumerate() {
            remove_repeats(clause);
            clause.iter().for_each(|literal| occurrences[literal.index()].push(index));
        }
        Self { clauses, occurrences, values: vec![None; variables], trail: Vec::new() }
    }

    pub fn value(&self, literal: Literal) -> Option<bool> {
        self.values[literal.variable()].map(|value| value == literal.is_positive())
    }

    /// Propagates the unit clauses that the formula has from the start. The error is a clause that is false.
    pub fn start(&mut self) -> Result<(), usize> {
        (0..self.clauses.len()).try_for_each(|clause| self.examine(clause))?;
        self.propagate(0)
    }

    /// Makes `literal` true, which must have no value yet, and propagates.
    pub fn assume(&mut self, literal: Literal) -> Result<(), usize> {
        self.make_true(literal, None);
        self.propagate(self.trail.len() - 1)
    }

    /// Takes back all but the first `length` literals of the trail.
    pub fn undo_to(&mut self, length: usize) {
        for (undone, _) in self.trail.drain(length..) {
            self.values[undone.variable()] = None;
        }
    }

    fn make_true(&mut self, literal: Literal, reason: Option<usize>) {
        self.values[literal.variable()] = Some(literal.is_positive());
        self.trail.push((literal, reason));
    }

    /// Follows up each literal on the trail from index `next` on, including the literals that this adds.
    fn propagate(&mut self, mut next: usize) -> Result<(), usize> {
        while let Some(&(literal, _)) = self.trail.get(next) {
            let falsified = (!literal).index();
            for index in 0..self.occurrences[falsified].len() {
                self.examine(self.occurrences[falsified][index])?;
            }
            next += 1;
        }
        Ok(())
    }

    /// If the clause has just one literal left that can be true, makes it true. It is an error if it has none.
    fn examine(&mut self, clause: usize) -> Result<(), usize> {
        let mut left =
            self.clauses[clause].iter().copied().filter(|&it| self.value(it) != Some(false));
        match (left.next(), left.next()) {
            (None, _) => return Err(clause),
            (Some(only), None) if self.value(only).is_none() => self.make_true(only, Some(clause)),
            _ => {}
        }
        Ok(())
    }
}

/// Leaves each literal of `clause` once. A repeated one would look like two ways to make the clause true.
pub(crate) fn remove_repeats(clause: &mut Vec<Literal>) {
    clause.sort_unstable_by_key(|literal| literal.index());
    clause.dedup();
}

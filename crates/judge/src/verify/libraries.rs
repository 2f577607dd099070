//! Libraries that a program needs and this computer lacks.

use queenlab_core::error::{Error, Result};
use queenlab_reader::patterns::pattern;

/// Matches the error messages in which Python, Node, Java, C, C++, Rust and Go name a module that they cannot
/// find.
const MISSING_MODULE: &str = r"(?:No module named|Cannot find (?:module|package)) '([^']+)'|package ([\w.]+) does not exist|error: '?([\w./+-]+?)'?(?:: No such file| file not found)|(?:unresolved import|undeclared crate or module|unlinked crate|find crate for) `(\w+)|no required module provides package ([\w./-]+)";

/// Matches Python's message that a library lacks a name, which may mean that another version of it is
/// installed.
const LACKING_NAME: &str = r"cannot import name '(\w+)' from '([\w.]+)'";

/// Matches the names of well-known libraries. A program that fails to import one of them has not misspelled a
/// name or forgotten a file.
const KNOWN: &str = r"(?x)^(
    numpy|scipy|matplotlib|pandas|seaborn|networkx|sympy|numba|tqdm|tabulate|colorama|termcolor|psutil|
    pysat|pycosat|pycryptosat|z3|ortools|constraint|pulp|mip|gurobipy|docplex|pyomo|cpmpy|minizinc|clingo|
    deap|pygad|mlrose|simpleai|chess|pygame|_?tkinter|PIL|IPython|mpi4py|prompt-sync|readline-sync|
    lombok|javafx|(org|com)\.(apache|chocosolver|google|jacop|jfree|junit|microsoft|sat4j)|
    mpi|graphics|gecode|boost|tbb|cuda\w*|GL|SDL2?|SFML|rand|rayon|itertools|clap|github\.com|golang\.org)\b";

/// The name of the missing module, if the compiler's or interpreter's `output` reports one. If the
/// module is a well-known library, the program is not at fault, and an error is returned that says what to
/// install.
pub(super) fn missing_in(output: &str) -> Result<Option<String>> {
    if let Some(found) = pattern(LACKING_NAME).captures(output)
        && let (_, [name, library]) = found.extract()
        && pattern(KNOWN).is_match(library)
    {
        return Err(Error::Input(format!(
            "the program needs {name} from the library {library}, and the version here has none"
        )));
    }
    let Some(found) = pattern(MISSING_MODULE).captures(output) else { return Ok(None) };
    let (_, [name]) = found.extract();
    if pattern(KNOWN).is_match(name) {
        return Err(Error::Input(format!(
            "the program needs the library {name}, which is not installed here"
        )));
    }
    Ok(Some(name.into()))
}

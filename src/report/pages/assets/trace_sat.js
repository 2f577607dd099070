"use strict";
/* global trace, squareOf, givenSquares, shown, counted, queenName */
/* exported framesOfSat, describeSat, reasonsIn */
// The frames of a SAT solver's search, and its clauses in words. A literal is a number, as in DIMACS.

// The queen that a literal is about. An auxiliary variable has none.
function queenOfLiteral(run, literal) {
  const variable = run.variables[Math.abs(literal) - 1];
  if (!variable) return undefined;
  const [color, row, column] = variable;
  return { color, row, column, isGiven: givenSquares.has(squareOf({ row, column })) };
}

function framesOfSat(run) {
  let board = { top: null, marks: null, branch: null, depth: 0 };
  const totals = { nodes: 1, decisions: 0, propagations: 0, conflicts: 0, solutions: 0 };
  // The board as it was before the decision of each level, to which a backjump returns.
  const before = [];
  const frames = [];
  const add = (kind, clause, details) => {
    const inClause = clause.map((literal) => queenOfLiteral(run, literal)).filter(Boolean);
    frames.push({ ...board, ...totals, kind, clause, inClause, isSat: true, ...details });
  };
  const assign = (literal) => {
    const queen = queenOfLiteral(run, literal);
    if (queen && literal > 0) board = { ...board, top: { ...queen, below: board.top } };
    if (queen && literal < 0) board = { ...board, marks: { ...queen, below: board.marks } };
    return queen;
  };

  add("start", []);
  for (const [kind, ...numbers] of run.events) {
    if (kind === "decide") {
      const [level, literal] = numbers;
      board = before[level] = level < board.depth ? before[level] : board;
      const queen = assign(literal);
      board = { ...board, depth: level + 1, branch: { column: queen?.column, node: totals.nodes++, depth: level, below: board.branch } };
      if (literal > 0) totals.decisions++;
      add(kind, [], { literal, queen, moves: queen ? [queen] : [] });
    } else if (kind === "propagate") {
      totals.propagations++;
      const queen = assign(numbers[0]);
      if (queen && numbers[0] > 0) {
        add("force", numbers, { queen, moves: [queen] });
      } else {
        // A queen closes dozens of squares, so those share one frame.
        const earlier = frames.at(-1).kind === "close" ? frames.pop() : { reasons: [], moves: [] };
        earlier.reasons.push(numbers);
        if (queen) earlier.moves.push(queen);
        add("close", [], { reasons: earlier.reasons, moves: earlier.moves, queen: queen ?? earlier.queen });
      }
    } else if (kind === "backjump") {
      const undone = board.depth - numbers[0];
      board = before[numbers[0]];
      add(kind, [], { undone });
    } else if (kind === "solved") {
      totals.solutions++;
      add(kind, [], { isSolved: true });
    } else {
      if (kind === "conflict") totals.conflicts++;
      add(kind, numbers);
    }
  }
  if (run.ending) {
    const top = run.ending.path.reduce((below, [, , color, row, column]) => ({ color, row, column, below }), null);
    board = { top, marks: null, branch: null, depth: 0 };
    add("jump", [], { ...run.ending, isSolved: top !== null });
  }
  return frames;
}

function nameOfVariable(run, literal) {
  const queen = queenOfLiteral(run, literal);
  if (!queen) return `helper ${Math.abs(literal)}`;
  return trace.colors === 2 ? `${queenName(queen.color).split(" ")[0]} ${shown(queen)}` : shown(queen);
}

// The row or column of which `clause` says that it needs a queen, if that is what it says.
function lineOfClause(run, clause) {
  const queens = clause.map((literal) => queenOfLiteral(run, literal));
  if (clause.length === 0 || clause.some((literal, index) => literal < 0 || !queens[index])) return undefined;
  return ["row", "column"].map((direction, place) => {
    const index = queens[0][direction];
    const length = run.variables.filter((variable) => variable[0] === queens[0].color && variable[place + 1] === index).length;
    const isWholeLine = length === clause.length && queens.every((queen) => queen[direction] === index && queen.color === queens[0].color);
    return isWholeLine ? `${direction} ${index + trace.origin} needs a ${queenName(queens[0].color)}` : undefined;
  }).find(Boolean);
}

// A clause holds if one of its literals does. So if all its negated variables are true, one of the others is.
function clauseInWords(run, clause) {
  const hasHelpers = clause.some((literal) => !queenOfLiteral(run, literal));
  const [is, are] = hasHelpers ? ["is true", "are true"] : ["has a queen", "have queens"];
  const [conditions, choices] = [-1, 1].map((sign) => clause.filter((literal) => Math.sign(literal) === sign).map((literal) => nameOfVariable(run, literal)));
  const list = (names, type) => new Intl.ListFormat("en", { type }).format(names);
  const [all, one] = [list(conditions, "conjunction"), list(choices, "disjunction")];
  if (clause.length === 0) return "a row or a column with no free square needs a queen";
  if (conditions.length === 0) return lineOfClause(run, clause) ?? `${one} ${is}`;
  if (choices.length > 0) return `if ${all} ${conditions.length === 1 ? is : are}, then ${one} ${is}`;
  if (conditions.length === 1) return `${all} ${hasHelpers ? "is false" : "has no queen"}`;
  return `${all} ${hasHelpers ? "are" : "do"} not ${conditions.length === 2 ? "both" : "all"} ${hasHelpers ? "true" : "have a queen"}`;
}

function describeSat(run, { kind, clause, literal, queen, reasons, moves, undone, depth }) {
  const words = `“${clauseInWords(run, clause)}”`;
  switch (kind) {
    case "start":
      return "The search has not begun.";
    case "decide":
      if (!queen) return `${literal > 0 ? "Decide" : "Backtrack, and try the other value"}: ${nameOfVariable(run, literal)} is ${literal > 0}.`;
      if (literal > 0) return `Decision ${depth}: a ${queenName(queen.color)} on ${shown(queen)}.`;
      return `Backtrack to decision ${depth}, and try its other value: no ${queenName(queen.color)} on ${shown(queen)}.`;
    case "force":
      return `Propagate: a ${queenName(queen.color)} on ${shown(queen)}, since nothing else can satisfy the clause ${words}.`;
    case "close": {
      const helpers = reasons.length - moves.length;
      const deeds = [moves.length > 0 && `close ${counted(moves.length, "square")}`, helpers > 0 && `set ${counted(helpers, "helper variable")}`];
      return `Propagate: clauses ${deeds.filter(Boolean).join(" and ")}.`;
    }
    case "conflict":
      return `Conflict: the clause ${words} is false.`;
    case "learn":
      return `Learn the clause ${words}.`;
    case "block":
      return `Forbid this solution by the clause ${words}.`;
    case "backjump":
      return `Backjump: take back ${counted(undone, "decision")}, and keep ${depth}.`;
    case "solved":
      return "Every variable has a value: a solution!";
    default:
      return "The rest of the search is left out.";
  }
}

// A line for each value that a frame's propagation forced, with the clause that forced it.
function reasonsIn(run, frame) {
  return (frame.reasons ?? []).map((clause) => {
    const value = queenOfLiteral(run, clause[0]) ? "is closed" : `is ${clause[0] > 0}`;
    return `${nameOfVariable(run, clause[0])} ${value}: ${clauseInWords(run, clause)}`;
  });
}

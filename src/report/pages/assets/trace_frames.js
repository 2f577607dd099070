"use strict";
// Turns a recorded search into frames: one for each moment that the page can show.
const trace = JSON.parse(document.getElementById("trace").textContent);
const squareOf = ({ row, column }) => row * trace.size + column;
const given = trace.queens.map(([row, column]) => ({ color: 0, row, column, isGiven: true }));
const givenSquares = new Set(given.map(squareOf));

// The queens and the ruled-out squares of a frame are linked lists, which frames share.
function listed(top) {
  const items = [];
  for (let item = top; item; item = item.below) items.push(item);
  return items;
}

function queenOf([, depth, color, row, column, isForced], below) {
  return { depth, color, row, column, isForced, below, isGiven: givenSquares.has(squareOf({ row, column })) };
}

function framesOfTree(run) {
  let now = { top: null, marks: null, depth: 0, nodes: 1, solutions: 0, fullBoards: 0 };
  const frames = [{ ...now, kind: "start" }];
  const add = (details) => frames.push({ ...now, branch: now.top, ...details });
  // What follows from a step is shown with that step.
  const amend = (details) => Object.assign(frames.at(-1), details);
  const pop = () => {
    const queen = now.top;
    let marks = now.marks;
    while (marks && marks.depth > queen.depth) marks = marks.below;
    now = { ...now, top: queen.below, depth: queen.depth, marks };
    return queen;
  };
  const retreatTo = (depth) => {
    while (now.depth > depth) {
      const queen = pop();
      if (!queen.isGiven) add({ kind: "lift", queen });
    }
  };
  const ruleOut = (event) => {
    now = { ...now, marks: queenOf(event, now.marks) };
    amend({ marks: now.marks });
  };

  for (const event of run.events) {
    const [kind, number] = event;
    if (kind === "place") {
      retreatTo(number);
      const queen = Object.assign(queenOf(event, now.top), { node: now.nodes });
      now = { ...now, top: queen, depth: number + 1, nodes: now.nodes + 1 };
      add({ kind: "place", queen });
    } else if (kind === "inferred") {
      ruleOut(event);
      (frames.at(-1).inferred ??= []).push(now.marks);
    } else if (kind === "exhausted") {
      retreatTo(number);
      ruleOut(event);
      amend({ isExhausted: true });
    } else if (kind === "dead") {
      amend({ deadEnd: { color: number, direction: event[2], index: event[3] } });
    } else if (kind === "restart") {
      while (now.depth > number) pop();
      add({ kind: "restart" });
    } else if (kind === "solved") {
      now = { ...now, solutions: now.solutions + number, fullBoards: now.fullBoards + 1 };
      amend({ solutions: now.solutions, fullBoards: now.fullBoards, worth: number, isSolved: true });
    }
  }
  if (run.isWhole) retreatTo(0);
  if (run.ending) {
    const { nodes, solutions, fullBoards, path } = run.ending;
    const top = path.reduce((below, event) => queenOf(event, below), null);
    frames.push({ kind: "jump", top, marks: null, depth: path.length, nodes, solutions, fullBoards, isSolved: path.length > 0 });
  }
  return frames;
}

function framesOfWalk(run) {
  let columns = [];
  const frameOf = ([kind, steps, conflicts, length, changes]) => {
    const before = columns;
    columns = before.slice(0, length);
    for (const [queen, column] of changes) columns[queen] = column;
    const isSolved = conflicts === 0 && length === trace.size * trace.colors;
    const moves = changes.map(([queen, column]) => ({ color: Math.floor(queen / trace.size), row: queen % trace.size, from: before[queen], column }));
    return { kind, steps, conflicts, columns, isSolved, moves: kind === "move" ? moves : [], solutions: Number(isSolved) };
  };
  const frames = run.events.map(frameOf);
  if (run.ending) frames.push({ ...frameOf(run.ending.position), kind: "jump", moves: [] });
  return frames.length > 0 ? frames : [{ kind: "hopeless", steps: 0, conflicts: 0, columns, moves: [], solutions: 0 }];
}

// The queens on the board in a frame, the pre-placed ones first.
function queensIn(frame) {
  const walking = frame.columns?.map((column, queen) => ({ color: Math.floor(queen / trace.size), row: queen % trace.size, column }));
  return [...given, ...(walking ?? listed(frame.top)).filter((queen) => !givenSquares.has(squareOf(queen)))];
}

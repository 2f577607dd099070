"use strict";
// Replays a recorded search. Each step is [depth, color, row, column, forced, solves].
const trace = JSON.parse(document.getElementById("trace").textContent);
const byId = (id) => document.getElementById(id);

// A state is a linked list of the queens on the board, so that any moment can be shown at once.
// The record has only placements: a step at a depth that is taken implies backtracking first.
function expand(steps, isWhole) {
  let state = { kind: "start", top: null, depth: 0, nodes: 1, solutions: trace.size === 0 ? 1 : 0 };
  const states = [state];
  const push = (change) => states.push((state = { ...state, ...change }));
  const retreatTo = (depth) => {
    while (state.depth > depth) push({ kind: "lift", queen: state.top, top: state.top.below, depth: state.depth - 1 });
  };
  for (const [depth, color, row, column, forced, solves] of steps) {
    retreatTo(depth);
    const queen = { color, row, column, forced, below: state.top };
    push({ kind: solves ? "solution" : "place", queen, top: queen, depth: depth + 1, nodes: state.nodes + 1, solutions: state.solutions + solves });
  }
  if (isWhole) retreatTo(0);
  return states;
}

const states = expand(trace.steps, trace.whole);
const last = states.length - 1;
const blocked = new Set(trace.blocked.map(([row, column]) => row * trace.size + column));
const given = trace.queens.map(([row, column]) => ({ color: 0, row, column, given: true }));
const squares = Array.from({ length: trace.size ** 2 }, () => byId("board").appendChild(document.createElement("div")));
const symbol = (queen) => (trace.colors === 2 && queen.color === 0 ? "\u2655" : "\u265b") + "\ufe0e";
let position = 0;
let timer = null;

function describe({ kind, queen }) {
  if (kind === "start") return "The search has not begun.";
  const name = trace.colors === 2 ? ["white queen", "black queen"][queen.color] : "queen";
  const square = `(${queen.row + trace.origin},${queen.column + trace.origin})`;
  if (kind === "lift") return `Backtrack: lift the ${name} from ${square}.`;
  return `Place a ${name} on ${square}${queen.forced ? ", the last open square of its row or column" : ""}.${kind === "solution" ? " A solution!" : ""}`;
}

function show(wanted) {
  position = Math.max(0, Math.min(last, wanted));
  const state = states[position];
  const queens = [...given];
  for (let queen = state.top; queen; queen = queen.below) queens.push(queen);
  // Attacks are shown for the color that is being placed.
  const attackers = queens.filter((queen) => queen.color === (state.queen?.color ?? 0));
  squares.forEach((square, index) => {
    const [row, column] = [Math.floor(index / trace.size), index % trace.size];
    const isHere = (queen) => queen.row === row && queen.column === column;
    const attacks = (queen) => queen.row === row || queen.column === column || Math.abs(queen.row - row) === Math.abs(queen.column - column);
    const [standing, moved] = [queens.find(isHere), state.queen && isHere(state.queen)];
    const classes = {
      dark: (row + column) % 2 === 1, blocked: blocked.has(index), queen: standing, given: standing?.given,
      attacked: !standing && attackers.some(attacks), latest: moved && state.kind !== "lift", lifted: moved && state.kind === "lift",
    };
    square.className = Object.keys(classes).filter((name) => classes[name]).join(" ");
    square.textContent = standing ? symbol(standing) : moved ? symbol(state.queen) : "";
  });
  byId("board").classList.toggle("solved", state.kind === "solution");
  byId("event").textContent = describe(state) + (position === last ? (trace.whole ? " The search is complete." : " The record ends here.") : "");
  byId("tally").textContent = `Step ${position} of ${last}. Nodes: ${state.nodes}. Solutions: ${state.solutions}.`;
  byId("position").value = position;
  [...byId("profile").rows].forEach((row, depth) => row.classList.toggle("current", depth === state.depth));
  if (position === last) play(false);
}

function play(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(() => show(position + 1), 1000 / byId("speed").value) : null;
  byId("play").textContent = playing ? "Pause" : "Play";
  // A screen reader should announce single steps, not a running search.
  byId("event").ariaLive = playing ? "off" : "polite";
}

const jump = (to) => () => {
  play(false);
  show(to());
};
const actions = {
  start: jump(() => 0),
  back: jump(() => position - 1),
  forward: jump(() => position + 1),
  end: jump(() => last),
  solution: jump(() => {
    const next = states.findIndex((state, index) => index > position && state.kind === "solution");
    return next < 0 ? last : next;
  }),
  play: () => {
    if (!timer && position === last) show(0);
    play(!timer);
  },
};
const keys = { Home: "start", ArrowLeft: "back", ArrowRight: "forward", End: "end", s: "solution", " ": "play" };

for (const [name, action] of Object.entries(actions)) byId(name).addEventListener("click", action);
byId("position").addEventListener("input", jump(() => Number(byId("position").value)));
byId("speed").addEventListener("change", () => play(timer !== null));
document.addEventListener("keydown", (event) => {
  // A focused control keeps its own keys.
  const isTaken = event.target.matches?.("select") || (event.key === " " && event.target.matches?.("button"));
  if (!keys[event.key] || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[keys[event.key]]();
});
byId("board").style.setProperty("--n", Math.max(1, trace.size));
byId("position").max = last;
show(0);

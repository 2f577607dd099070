"use strict";
// Says what each frame shows, and lets buttons and keys move through the frames.
const byId = (id) => document.getElementById(id);
const shown = ({ row, column }) => `(${row + trace.origin},${column + trace.origin})`;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const queenName = (color) => (trace.colors === 2 ? ["white queen", "black queen"][color] : "queen");
const placeName = ({ direction, index }) => `${direction} ${direction === "region" ? trace.regions.names[index] : index + trace.origin}`;
// The page is redrawn at most this often in a second. A higher speed takes several steps at once.
const MAX_REDRAWS = 60;
const MAX_NAMED = 6;

// A plain backtracker records no dead ends. Where it turns back, the first row without a square is the cause,
// or else, for dancing links, such a column or region.
function lineWithoutSquare(frame) {
  const queens = queensIn(frame);
  const color = Math.floor(frame.depth / trace.size);
  const own = queens.filter((queen) => queen.color === color);
  const taken = new Set(queens.map(squareOf));
  const isOpen = (square) => !blocked.has(squareOf(square)) && !taken.has(squareOf(square)) && !own.some((queen) => attacks(queen, square));
  const lines = Array.from({ length: trace.size }, (_, line) => line);
  const squares = lines.flatMap((row) => lines.map((column) => ({ row, column })));
  const numbers = { row: ({ row }) => row, column: ({ column }) => column, region: (square) => trace.regions.numbers[squareOf(square)] };
  for (const direction of trace.regions ? ["row", "column", "region"] : ["row", "column"]) {
    const served = new Set([...own, ...squares.filter(isOpen)].map(numbers[direction]));
    const index = lines.find((line) => !served.has(line));
    if (index !== undefined) return { color, direction, index };
  }
  return undefined;
}

// Why a search ends before its first move, if no row or column is the cause.
function obstacle() {
  for (const [index, queen] of given.entries()) {
    const other = given.slice(0, index).find((earlier) => attacks(earlier, queen));
    if (other) return `The pre-placed queens on ${shown(other)} and ${shown(queen)} attack each other.`;
  }
  return "Before any move, the solver sees that there is no solution.";
}

function describeTree({ kind, queen, inferred, isExhausted, deadEnd, isSolved, worth }, isOnlyFrame) {
  const sentences = [];
  if (kind === "start" && isSolved) sentences.push("No queen is left to place.");
  if (kind === "start" && !isSolved) sentences.push(isOnlyFrame ? "There is no first move." : "The search has not begun.");
  if (isOnlyFrame && !isSolved && !deadEnd) sentences.push(obstacle());
  if (kind === "restart") sentences.push("Restart: the search takes back its choices.");
  if (kind === "jump") sentences.push("The rest of the search is left out.");
  if (kind === "lift") {
    sentences.push(`Backtrack: lift the ${queenName(queen.color)} from ${shown(queen)}${isExhausted ? ", and rule that square out" : ""}.`);
  }
  if (kind === "place" && queen.isGiven) sentences.push(`The search reaches the pre-placed queen on ${shown(queen)}, which counts as a node.`);
  if (kind === "place" && !queen.isGiven) {
    sentences.push(`Place a ${queenName(queen.color)} on ${shown(queen)}${queen.isForced ? `, the last open square of its ${trace.regions ? "row, column or region" : "row or column"}` : ""}.`);
  }
  if (inferred) {
    const first = inferred.slice(0, MAX_NAMED).map(shown).join(", ");
    sentences.push(`Inference rules out ${counted(inferred.length, "more square")}, in this order: ${first}${inferred.length > MAX_NAMED ? " and so on" : ""}.`);
  }
  if (deadEnd) sentences.push(`Dead end: ${placeName(deadEnd)} has no square left for a ${queenName(deadEnd.color)}.`);
  if (isSolved) sentences.push(["A repeat: this solution counts only when its queens come from the top down.", "A solution!", "A solution! Its mirror image is another."][worth ?? 1]);
  return sentences.join(" ");
}

function describeWalk({ kind, moves, steps, conflicts, isSolved }) {
  const move = ({ row, from, column }) => `${shown({ row, column: from })} to ${shown({ row, column })}`;
  const deed = {
    start: "Start from a new board.",
    move: `Move ${moves.map(move).join(", and ")}.`,
    generation: `The fittest board of generation ${steps}.`,
    jump: "The rest of the search is left out.",
    hopeless: "The search has no board to start from.",
  };
  return `${deed[kind]} ${isSolved ? "A solution!" : kind === "hopeless" ? "" : `It has ${counted(conflicts, "conflict")}.`}`;
}

function totalsIn(run, frame) {
  if (run.isLocal) return `Steps of the search: ${frame.steps}. Conflicts: ${frame.conflicts}.`;
  if (run.variables) return `Decisions: ${frame.decisions}. Propagations: ${frame.propagations}. Conflicts: ${frame.conflicts}. Solutions: ${frame.solutions}.`;
  const fullBoards = frame.fullBoards === frame.solutions ? "" : ` Full boards: ${frame.fullBoards}.`;
  return `Nodes: ${frame.nodes}.${fullBoards} Solutions: ${frame.solutions}.`;
}

function panelOf(run, element) {
  const frames = (run.variables ? framesOfSat : run.isLocal ? framesOfWalk : framesOfTree)(run);
  const describe = run.variables ? (frame) => describeSat(run, frame) : run.isLocal ? describeWalk : describeTree;
  const last = frames.length - 1;
  const showBoard = drawBoard(element.querySelector(".board"));
  const showChart = (run.isLocal ? drawConflicts : drawTree)(element.querySelector(".chart"), frames, (to) => jump(to));
  const event = element.querySelector(".event");
  const show = (wanted) => {
    const step = Math.min(wanted, last);
    const frame = frames[step];
    const turnsBack = frame.kind === "place" && !frame.isSolved && frames[step + 1]?.kind === "lift";
    const hasNoFirstMove = !run.isLocal && last === 0 && !frame.isSolved;
    if (turnsBack || hasNoFirstMove) frame.deadEnd ??= lineWithoutSquare(frame);
    // With two colors, the marks are those for the color that this step is about.
    showBoard(frame, frame.deadEnd?.color ?? frame.queen?.color ?? 0);
    showChart(frame, step);

    const ending = run.isLocal && !frame.isSolved ? " The search gives up." : " The search is complete.";
    event.textContent = describe(frame, last === 0) + (step === last ? ending : "");
    element.querySelector(".tally").textContent = `Step ${step} of ${last}. ${totalsIn(run, frame)}`;
    const items = reasonsIn(run, frame).map((textContent) => Object.assign(document.createElement("li"), { textContent }));
    element.querySelector(".reasons")?.replaceChildren(...items);
    element.querySelectorAll(".profile tr").forEach((row, depth) => row.classList.toggle("current", depth === frame.depth));
  };
  return { frames, show, event };
}

const panels = trace.runs.map((run, index) => panelOf(run, document.querySelectorAll(".run")[index]));
const last = Math.max(...panels.map((panel) => panel.frames.length - 1));
let position = 0;
let timer = null;

function show(wanted) {
  position = Math.max(0, Math.min(last, wanted));
  for (const panel of panels) panel.show(position);
  byId("position").value = position;
  if (position === last) play(false);
}

function play(isPlaying) {
  clearInterval(timer);
  const stride = Math.ceil(byId("speed").value / MAX_REDRAWS);
  timer = isPlaying ? setInterval(() => show(position + stride), (1000 * stride) / byId("speed").value) : null;
  byId("play").textContent = isPlaying ? "Pause" : "Play";
  // A screen reader should announce single steps, not a running search.
  for (const panel of panels) panel.event.ariaLive = isPlaying ? "off" : "polite";
}

function jump(to) {
  play(false);
  show(to);
}

const actions = {
  start: () => jump(0),
  back: () => jump(position - 1),
  forward: () => jump(position + 1),
  end: () => jump(last),
  solution: () => {
    let next = position + 1;
    while (next < last && !panels.some((panel) => panel.frames[next]?.isSolved)) next++;
    jump(next);
  },
  play: () => {
    if (!timer && position === last) show(0);
    play(!timer);
  },
};
const keys = { home: "start", arrowleft: "back", arrowright: "forward", pageup: "back", pagedown: "forward", end: "end", s: "solution", " ": "play" };

for (const [name, action] of Object.entries(actions)) byId(name).addEventListener("click", action);
byId("position").addEventListener("input", () => jump(Number(byId("position").value)));
byId("speed").addEventListener("change", () => play(timer !== null));
// The keys mean the same whichever control has the focus. Enter still presses a button, and ↑ and ↓ choose a speed.
for (const type of ["keydown", "keyup"]) {
  document.addEventListener(type, (event) => {
    const action = actions[keys[event.key.toLowerCase()]];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (type === "keydown") action();
  });
}
byId("position").max = last;
show(0);

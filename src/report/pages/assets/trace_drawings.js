"use strict";
// The board, the search tree and the curve of conflicts. Each is drawn once, and returns how to show a frame.
const MAX_TREE_NODES = 2100;
const CHART = { width: 600, height: 260, margin: 16 };
const CROWN = "M.24 .8h.52v-.08l.1-.42-.2.22L.5 .18.34 .52.14 .3l.1.42z";
const blocked = new Set(trace.blocked.map(([row, column]) => squareOf({ row, column })));

function draw(parent, tag, attributes = {}, text = "") {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}

// Two squares attack each other if they share a group, such as a row, a diagonal or a region.
const groupsAt = trace.groups.map((groups) => new Set(groups));
function attacks(queen, square) {
  return trace.groups[squareOf(queen)].some((group) => groupsAt[squareOf(square)].has(group));
}

// The edges between the squares that are in a region and those that are not.
function outlineOfRegion(region) {
  const { size } = trace;
  const isIn = (row, column) => row >= 0 && column >= 0 && column < size && trace.regions.numbers[row * size + column] === region;
  const edges = [];
  for (let row = 0; row <= size; row++) {
    for (let column = 0; column <= size; column++) {
      if (isIn(row, column) !== isIn(row - 1, column)) edges.push(`M${column} ${row}h1`);
      if (isIn(row, column) !== isIn(row, column - 1)) edges.push(`M${column} ${row}v1`);
    }
  }
  return edges.join("");
}

function drawBoard(svg) {
  const { size, origin } = trace;
  const margin = Math.max(size, 4) / 18;
  svg.setAttribute("viewBox", `${-margin} ${-margin} ${size + 1.2 * margin} ${size + 1.2 * margin}`);
  const fontSize = Math.min(0.6 * margin, 0.75);
  for (let line = 0; line < size; line++) {
    // Text below one unit is rounded badly, so it is set larger and scaled down.
    for (const place of [`${line + 0.5} ${-margin / 2}`, `${-margin / 2} ${line + 0.5}`]) {
      draw(svg, "text", { transform: `translate(${place}) scale(${fontSize / 16})`, "font-size": 16 }, line + origin);
    }
  }
  const squares = Array.from({ length: size ** 2 }, (_, index) => {
    const place = { row: Math.floor(index / size), column: index % size };
    const group = draw(svg.querySelector(".squares"), "g", { transform: `translate(${place.column} ${place.row})` });
    draw(group, "rect", { class: "field", width: 1, height: 1 });
    if (trace.regions) {
      const region = trace.regions.numbers[index];
      // Steps of the golden angle keep the hues of any number of regions apart.
      group.style.setProperty("--region", `hsl(${(region * 137.5) % 360} 65% ${region % 2 ? 87 : 78}%)`);
      draw(group, "text", { class: "region-name", transform: "translate(0.17 0.17) scale(0.014)", "font-size": 16 }, trace.regions.names[region]);
    }
    draw(group, "path", { class: "hatching", d: "M0 0l1 1M0 .33l.67.67M0 .67l.33.33M.33 0l.67.67M.67 0l.33.33" });
    draw(group, "path", { class: "crown", d: CROWN });
    if (trace.colors === 2) draw(group, "path", { class: "second-crown", d: CROWN });
    draw(group, "path", { class: "cross", d: "M.3.3l.4.4m0-.4l-.4.4" });
    draw(group, "rect", { class: "ring", x: 0.04, y: 0.04, width: 0.92, height: 0.92 });
    return { ...place, group };
  });
  if (trace.regions) draw(svg, "path", { class: "region-edges", d: trace.regions.names.map((_, region) => outlineOfRegion(region)).join("") });
  draw(svg, "rect", { class: "border", width: size, height: size });
  const deadEnd = draw(svg, "path", { class: "dead-end" });
  const attackLines = draw(svg, "path", { class: "attacks" });

  return (frame, color) => {
    const queens = queensIn(frame);
    const isWalk = Boolean(frame.columns);
    const standing = new Map(queens.map((queen) => [squareOf(queen), queen]));
    const shared = new Set(queens.filter((queen) => standing.get(squareOf(queen)) !== queen).map(squareOf));
    // A SAT solver knows no attacks, only the squares that its clauses have closed.
    const attackers = isWalk || frame.isSat ? [] : queens.filter((queen) => queen.color === color);
    const ruledOut = new Set(listed(frame.marks).filter((mark) => mark.color === color).map(squareOf));
    const clash = (one, other) => (one.color === other.color ? attacks(one, other) : squareOf(one) === squareOf(other));
    const pairs = isWalk ? queens.flatMap((one, index) => queens.slice(0, index).filter((other) => clash(one, other)).map((other) => [one, other])) : [];
    const conflicted = new Set(pairs.flat().map(squareOf));
    const moved = (kind) => (frame.kind === kind ? [frame.queen] : []);
    const latest = new Set((frame.moves ?? moved("place")).map(squareOf));
    const left = isWalk ? frame.moves.map((move) => ({ ...move, column: move.from })) : moved("lift");
    const lifted = new Map(left.map((queen) => [squareOf(queen), queen]));
    const inClause = new Set(frame.inClause?.map(squareOf));

    squares.forEach((square, index) => {
      const queen = standing.get(index);
      const isFree = !queen && !blocked.has(index);
      const classes = {
        dark: (square.row + square.column) % 2 === 1,
        blocked: blocked.has(index),
        queen,
        shared: shared.has(index),
        given: queen?.isGiven,
        white: trace.colors === 2 && (queen ?? lifted.get(index))?.color === 0,
        attacked: isFree && attackers.some((attacker) => attacks(attacker, square)),
        "ruled-out": isFree && ruledOut.has(index),
        conflicted: conflicted.has(index) || (queen && blocked.has(index)),
        latest: latest.has(index),
        "in-clause": inClause.has(index),
        lifted: !queen && lifted.has(index),
      };
      const names = Object.keys(classes).filter((name) => classes[name]).join(" ");
      if (square.group.getAttribute("class") !== names) square.group.setAttribute("class", names);
    });
    const outlines = { row: (index) => `M0 ${index}h${size}v1H0z`, column: (index) => `M${index} 0v${size}h1V0z`, region: outlineOfRegion };
    deadEnd.setAttribute("d", frame.deadEnd ? outlines[frame.deadEnd.direction](frame.deadEnd.index) : "");
    const center = ({ row, column }) => `${column + 0.5} ${row + 0.5}`;
    attackLines.setAttribute("d", pairs.map(([one, other]) => `M${center(one)}L${center(other)}`).join(""));
    svg.classList.toggle("conflict", frame.kind === "conflict");
    svg.classList.toggle("solved", Boolean(frame.isSolved));
  };
}

// Leaves stand side by side in the order of the search, and a parent above the middle of its children.
function drawTree(svg, frames, goTo) {
  if (frames.at(-1).nodes > MAX_TREE_NODES) return () => {};
  const nodes = [{ depth: 0, position: 0, children: [] }];
  frames.forEach(({ branch, isSolved }, position) => {
    if (branch && !nodes[branch.node]) {
      const parent = nodes[branch.below?.node ?? 0];
      parent.children.push((nodes[branch.node] = { depth: branch.depth + 1, position, children: [], parent, column: branch.column }));
    }
    if (isSolved) nodes[branch?.node ?? 0].isSolved = true;
  });
  const leaves = nodes.filter((node) => node.children.length === 0);
  const { width, height, margin } = CHART;
  const gap = (width - 2 * margin) / leaves.length;
  const rise = (height - 2 * margin) / Math.max(1, ...nodes.map((node) => node.depth));
  leaves.forEach((leaf, index) => (leaf.x = margin + gap * (index + 0.5)));
  for (const node of [...nodes].reverse()) {
    node.x ??= (node.children[0].x + node.children.at(-1).x) / 2;
    node.y = margin + rise * node.depth;
  }

  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  const edges = (ends) => ends.map(({ x, y, parent }) => (parent ? `M${parent.x} ${parent.y}L${x} ${y}` : "")).join("");
  const thickness = Math.min(1, gap / 2);
  draw(svg, "path", { d: edges(nodes), "stroke-width": thickness });
  const visited = draw(svg, "path", { class: "visited", "stroke-width": thickness });
  const trail = draw(svg, "path", { class: "trail" });
  const radius = Math.min(11, 0.45 * gap, 0.4 * rise);
  for (const node of nodes) {
    node.dot = draw(svg, "circle", { cx: node.x, cy: node.y, r: node.isSolved ? Math.max(radius, 2.5) : radius, "stroke-width": thickness });
    node.dot.classList.toggle("full", Boolean(node.isSolved));
    node.dot.addEventListener("click", () => goTo(node.position));
    if (radius >= 8 && node.column !== undefined) draw(svg, "text", { x: node.x, y: node.y }, node.column + trace.origin);
  }
  return (frame) => {
    visited.setAttribute("d", edges(nodes.slice(0, frame.nodes)));
    trail.setAttribute("d", edges(listed(frame.branch).map((step) => nodes[step.node])));
    nodes.forEach((node, index) => node.dot.classList.toggle("reached", index < frame.nodes));
  };
}

function drawConflicts(svg, frames) {
  const { width, height, margin } = CHART;
  const most = frames.reduce((most, frame) => Math.max(most, frame.conflicts), 1);
  const [left, bottom] = [3 * margin, height - 2 * margin];
  const x = (position) => left + ((width - left - margin) * position) / Math.max(1, frames.length - 1);
  const y = (conflicts) => bottom - ((bottom - margin) * conflicts) / most;
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  draw(svg, "path", { d: `M${left} ${margin}V${bottom}H${width - margin}` });
  for (const conflicts of [0, most]) draw(svg, "text", { x: left / 2, y: y(conflicts) }, conflicts);
  draw(svg, "text", { x: width / 2, y: bottom + margin }, "conflicts after each move");
  draw(svg, "path", { class: "visited", d: "M" + frames.map((frame, position) => `${x(position)} ${y(frame.conflicts)}`).join("L") });
  const cursor = draw(svg, "path", { class: "trail" });
  return (frame, position) => cursor.setAttribute("d", `M${x(position)} ${bottom}V${y(frame.conflicts) - 4}`);
}

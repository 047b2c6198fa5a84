// The cluster flow diagram. Graphviz has placed the nodes and arrows; the counts are worked out here.
import { $, colours, el, FONT, oncePerFrame, percent, plural, svg } from "./dom.js";
import { discreet } from "./privacy.js";
import { movesOf, tallyFlow } from "./tally.js";
import { Viewport } from "./viewport.js";

const ruler = document.createElement("canvas").getContext("2d");

export class FlowDiagram {
  name = "cluster-flow";
  margin = 12;
  maxFit = 1.25;
  #stale = true;
  #fitted; // the level that the zoom was last fitted to
  #nodes = [];
  #arrows = new Map();

  constructor(section, state) {
    Object.assign(this, { section, state, root: $("svg > g", section) });
    this.redraw = oncePerFrame(() => this.#draw());
    this.viewport = new Viewport($(".stage", section), this);
    this.root.onkeydown = ({ key, target }) => (key === "Enter" || key === " ") && this.clicked(0, 0, target);
    state.listen((shownChanged) => {
      this.#stale ||= shownChanged;
      const current = state.flow?.nodes[state.flow.nodeOf[state.selection?.snapshot?.index]];
      if (current && !this.#stale) this.viewport.reveal(current.centre);
      this.redraw();
    });
  }

  bounds() {
    const { nodes = [], arrows = [] } = this.state.flow ?? {};
    const corners = nodes.flatMap(({ centre: [x, y], size: [w, h] }) => [[x - w / 2, y - h / 2], [x + w / 2, y + h / 2]]);
    const points = [...corners, ...arrows.flatMap(({ curve }) => [0.2, 0.4, 0.6, 0.8].map((share) => along(curve, share)))];
    const extreme = (pick, axis) => points.reduce((far, point) => pick(far, point[axis]), points[0]?.[axis] ?? 0);
    return [extreme(Math.min, 0) - 6, extreme(Math.min, 1) - 6, extreme(Math.max, 0) + 6, extreme(Math.max, 1) + 6];
  }

  moved() {
    const { k, tx, ty } = this.viewport;
    this.root.setAttribute("transform", `translate(${tx} ${ty}) scale(${k})`);
  }

  clicked(x, y, element) {
    const node = element.closest(".node")?.dataset.node;
    this.state.select(node === undefined ? null : { node: Number(node) });
  }

  /** The whole diagram, for saving. */
  picture() {
    const [left, top, right, bottom] = this.bounds();
    const parts = [...this.root.children].map((part) => part.cloneNode(true));
    return { box: [left - 16, top - 16, right - left + 32, bottom - top + 32], parts };
  }

  #draw() {
    const { flow, level, model } = this.state;
    const theme = colours();
    const note = $(".note", this.section);
    note.hidden = Boolean(flow);
    note.textContent = model.paper?.note ?? "Aligning the students…";
    if (!flow) return this.root.replaceChildren();
    if (this.#stale) this.#build(theme);
    this.#stale = false;
    this.#emphasise(theme);
    if (level !== this.#fitted || this.viewport.untouched) this.#fit();
    this.#fitted = level;
  }

  #fit() {
    this.viewport.fit();
    // All of the paper's diagram at once is a haze, so begin at its top at a size that shows the nodes.
    if (this.state.level !== "paper" || this.viewport.k > 0.2) return;
    this.viewport.zoom(0.3 / this.viewport.k);
    const [x, y] = this.viewport.project(this.state.flow.nodes[0].centre);
    this.viewport.pan(this.viewport.width / 2 - x, 30 - y);
  }

  #build(theme) {
    const { flow, level, traces } = this.state;
    const tally = tallyFlow(this.state);
    const everyone = Math.max(1, this.state.only.size ? traces.filter((trace) => trace.length).length : traces.length);
    const paper = level === "paper";
    const listed = new Set(flow.arrows.map(({ tail, head }) => `${tail} ${head}`));
    this.#arrows.clear();
    for (const { tail, head, back, curve } of flow.arrows) {
      const students = tally.moves.get(`${tail} ${head}`);
      const aside = back && listed.has(`${head} ${tail}`) ? 26 : 0;
      const points = curve.map(([x, y]) => [x + aside, y]);
      const width = 1.2 + (paper ? 5 : 8) * (students / everyone);
      const count = paper && students === 1 ? "" : String(students);
      if (students) this.#arrows.set(`${tail} ${head}`, arrowShape(points, width, back, count, theme));
    }
    const hadFocus = document.activeElement?.dataset.node;
    this.#nodes = flow.nodes.map((node, n) => {
      const counted = tally.nodes[n];
      const label = node.label.map((line) => discreet(this.state, line));
      const words = [`${paper ? "Cluster" : "Stage"} ${node.name}`, ...label, plural(counted.students.size, "student"), runWords(counted)];
      const parts = paper ? bead(node, counted, theme) : card(node, label, counted, everyone, theme);
      const place = { transform: `translate(${node.centre})`, "data-empty": !counted.snapshots };
      return svg("g", { class: "node", "data-node": n, tabindex: 0, role: "button", ...place }, svg("title", {}, words.join("\n")), parts);
    });
    this.detours = svg("g");
    const style = { "font-family": FONT };
    this.root.replaceChildren(svg("g", style, [...this.#arrows.values()]), this.detours, svg("g", style, this.#nodes));
    this.#nodes[hadFocus]?.focus({ preventScroll: true });
    this.#legend(theme, paper);
  }

  #emphasise(theme) {
    const { focus, selection, flow } = this.state;
    const lit = new Set(focus?.nodes);
    const path = selection?.snapshot || selection?.topic === "routes" ? movesOf(focus.nodes) : null;
    const current = selection?.node ?? flow.nodeOf[selection?.snapshot?.index];
    this.#nodes.forEach((node, n) => {
      const faint = selection?.node === undefined ? 0.3 : 0.6;
      node.setAttribute("opacity", node.dataset.empty ? 0.18 : !focus || lit.has(n) || n === current ? 1 : faint);
      node.setAttribute("aria-pressed", n === current);
      const frame = node.children[1];
      frame.setAttribute("stroke", n === current || lit.has(n) ? theme.accent : theme.arrow);
      frame.setAttribute("stroke-width", n === current ? 3 : lit.has(n) ? 1.5 : 0.8);
    });
    const taken = new Set(path);
    for (const [move, arrow] of this.#arrows) {
      const on = path ? taken.has(move) : move.split(" ").some((node) => lit.has(Number(node)));
      arrow.setAttribute("color", on ? theme.accent : theme.arrow);
      arrow.setAttribute("opacity", !focus || on ? 1 : 0.25);
    }
    // The moves of the selected student that are too rare for an arrow of their own.
    const rare = selection?.snapshot ? [...taken].filter((move) => !this.#arrows.has(move)) : [];
    const detour = (move) => arrowShape(bow(...move.split(" ").map((n) => flow.nodes[n])), 1.8, true, "", theme);
    this.detours.setAttribute("color", theme.accent);
    this.detours.replaceChildren(...rare.map(detour));
  }

  #legend(theme, paper) {
    const disc = (counted) =>
      svg("svg", { width: 14, height: 16, "aria-hidden": true }, svg("circle", { cx: 7, cy: 8, r: 5.5, fill: runColour(counted, theme), stroke: theme.arrow }));
    const approximate = paper && !this.state.model.paper.exact ? " A few merges may be missing." : "";
    $("footer", this.section).replaceChildren(
      el("span", {}, "Runs that failed:"),
      el("span", {}, disc({ ran: 1, failed: 0 }), "none"),
      el("span", {}, disc({ ran: 1, failed: 1 }), "half"),
      el("span", {}, disc({ ran: 0, failed: 1 }), "all"),
      el("span", {}, disc({ ran: 0, failed: 0 }), "never run"),
      el("span", {}, paper ? "" : "⚑ here now"),
      el("div", {}, paper ? `7.2 is a student's second snapshot in cluster 7.${approximate}` : "Numbers count students. Dashed arrows go back. Rare moves are left out."),
    );
  }
}

const runWords = ({ ran, failed }) => (ran + failed ? `${percent(failed, ran + failed)} of runs failed` : "never run");

/** Green through white to red, as in the paper. */
function runColour({ ran, failed }, theme) {
  if (!(ran + failed)) return "#c3c9d2";
  const lean = (failed - ran) / (ran + failed);
  const hex = lean > 0 ? theme.failed : theme.ran;
  return `rgb(${[1, 3, 5].map((at) => Math.round(255 + (parseInt(hex.slice(at, at + 2), 16) - 255) * Math.abs(lean) * 0.85))})`;
}

function card({ name, size: [width, height] }, label, counted, everyone, theme) {
  const [left, top] = [-width / 2, -height / 2];
  const students = counted.students.size;
  const radius = 8 + 14 * Math.sqrt(students / everyone);
  const text = (x, y, words, size, more) => svg("text", { x, y, "font-size": size, fill: theme.ink, ...more }, words);
  const centred = { "text-anchor": "middle", "font-weight": 700 };
  const badge = 10 + 7 * name.length;
  const runs = counted.ran + counted.failed;
  return [
    svg("rect", { x: left, y: top, width, height, rx: 9, fill: theme.card }),
    svg("circle", { cx: left + 26, r: radius, fill: runColour(counted, theme), stroke: theme.arrow }),
    text(left + 26, 4, String(students), students > 99 && radius < 14 ? 9 : 12, { ...centred, fill: "#1c2430" }),
    svg("rect", { x: left + 53, y: top + 5, width: badge, height: 14, rx: 4, fill: theme.ink }),
    text(left + 53 + badge / 2, top + 16, name, 11, { ...centred, fill: theme.card }),
    text(left + 58 + badge, top + 16, runs ? `${counted.failed}/${runs} failed` : "", 11, { fill: theme.muted }),
    text(-left - 8, top + 16, counted.here ? `⚑ ${counted.here}` : "", 12, { "text-anchor": "end", "font-weight": 700 }),
    label.map((line, n) => text(left + 53, top + (label.length > 1 ? 35 + 16 * n : 41), shorten(line, width - 59, 12.5), 12.5)),
  ];
}

function bead({ name, size: [width] }, counted, theme) {
  const fill = runColour(counted, theme);
  const text = (y, words, size) => svg("text", { y, "font-size": size, "text-anchor": "middle", fill: "#1c2430" }, words);
  const size = Math.min(width / (0.68 * name.length), width / 3);
  return [svg("circle", { r: width / 2, fill }), text(size / 3, name, size)];
}

function shorten(text, room, size) {
  ruler.font = `${size}px ${FONT}`;
  const letters = [...text];
  if (ruler.measureText(text).width <= room) return text;
  while (ruler.measureText(`${letters.join("")}…`).width > room) letters.pop();
  return `${letters.join("")}…`;
}

/** Cubic Béziers through `points`, with a head at the end and the count halfway. It takes its group's colour. */
function arrowShape(points, width, dashed, count, theme) {
  const tip = points.at(-1);
  const from = points.findLast(([x, y]) => Math.hypot(tip[0] - x, tip[1] - y) > 6) ?? [tip[0], tip[1] - 1];
  const angle = Math.atan2(tip[1] - from[1], tip[0] - from[0]);
  const [long, wide] = [6 + width * 0.5, 3 + width * 0.7];
  const behind = (along, across) => [
    tip[0] - along * Math.cos(angle) - across * Math.sin(angle),
    tip[1] - along * Math.sin(angle) + across * Math.cos(angle),
  ];
  const d = `M${points[0]}C${[...points.slice(1, -1), behind(long - 1, 0)].join(" ")}`;
  const [x, y] = along(points, 0.36);
  const half = 4 + 3.6 * count.length;
  return svg(
    "g",
    { class: "arrow" },
    svg("path", { d, fill: "none", stroke: "currentColor", "stroke-width": width, "stroke-dasharray": dashed && "5 4" }),
    svg("path", { d: `M${tip}L${behind(long, wide)}L${behind(long, -wide)}Z`, fill: "currentColor" }),
    count && svg("rect", { x: x - half, y: y - 7, width: 2 * half, height: 14, rx: 7, fill: theme.card, stroke: "currentColor", "stroke-width": 0.8 }),
    count && svg("text", { x, y: y + 4, "font-size": 11, "text-anchor": "middle", fill: theme.ink }, count),
  );
}

function along(points, share) {
  const at = (share * (points.length - 1)) / 3;
  const t = at % 1;
  const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
  return [0, 1].map((axis) => weights.reduce((sum, weight, n) => sum + weight * points[3 * Math.floor(at) + n][axis], 0));
}

/** A curve from one node to another, for a move that has no place in the layout. */
function bow(from, to) {
  const down = Math.sign(to.centre[1] - from.centre[1]);
  const [leave, enter] = down ? [down, -down] : [1, 1];
  const edge = ({ centre, size }, side, out) => [centre[0] + (leave * size[0]) / 3, centre[1] + side * (size[1] / 2 + out)];
  return [edge(from, leave, 0), edge(from, leave, 26), edge(to, enter, 26), edge(to, enter, 0)];
}

// The cluster flow diagram. Graphviz has placed the nodes and arrows; the counts are worked out here.
import { $, colours, el, FONT, oncePerFrame, percent, plural, svg } from "./dom.js";
import { discreet } from "./privacy.js";
import { along, arrowShape, bead, bow, card, runColour } from "./shapes.js";
import { movesOf, tallyFlow } from "./tally.js";
import { Viewport } from "./viewport.js";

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
    const corners = nodes.flatMap(({ centre: [x, y], size: [w, h] }) => [
      [x - w / 2, y - h / 2],
      [x + w / 2, y + h / 2],
    ]);
    const points = [
      ...corners,
      ...arrows.flatMap(({ curve }) => [0.2, 0.4, 0.6, 0.8].map((share) => along(curve, share))),
    ];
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
    if (this.state.level !== "paper" || this.viewport.k > 0.3) return;
    this.viewport.zoom(0.6 / this.viewport.k);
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
      const words = [
        `${paper ? "Cluster" : "Stage"} ${node.name}`,
        ...label,
        plural(counted.students.size, "student"),
        runWords(counted),
      ];
      const parts = paper ? bead(node, counted, theme) : card(node, label, counted, everyone, theme);
      const place = { transform: `translate(${node.centre})`, "data-empty": !counted.snapshots };
      return svg(
        "g",
        { class: "node", "data-node": n, tabindex: 0, role: "button", ...place },
        svg("title", {}, words.join("\n")),
        parts,
      );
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
      svg(
        "svg",
        { width: 14, height: 16, "aria-hidden": true },
        svg("circle", { cx: 7, cy: 8, r: 5.5, fill: runColour(counted, theme), stroke: theme.arrow }),
      );
    const approximate = paper && !this.state.model.paper.exact ? " A few merges may be missing." : "";
    $("footer", this.section).replaceChildren(
      el("span", {}, "Runs that failed:"),
      el("span", {}, disc({ ran: 1, failed: 0 }), "none"),
      el("span", {}, disc({ ran: 1, failed: 1 }), "half"),
      el("span", {}, disc({ ran: 0, failed: 1 }), "all"),
      el("span", {}, disc({ ran: 0, failed: 0 }), "never run"),
      el("span", {}, paper ? "" : "⚑ here now"),
      el(
        "div",
        {},
        paper
          ? `7.2 is a student's second snapshot in cluster 7.${approximate}`
          : "Numbers count students. Dashed arrows go back. Rare moves are left out.",
      ),
    );
  }
}

const runWords = ({ ran, failed }) => (ran + failed ? `${percent(failed, ran + failed)} of runs failed` : "never run");

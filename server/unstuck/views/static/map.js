// The coding trajectory map. The class is on one canvas and the selection on another, so selecting redraws little.
import { $, clamp, colours, el, oncePerFrame, svg } from "./dom.js";
import { markLayers, paint, statusOf, toSvg } from "./marks.js";
import { Viewport } from "./viewport.js";

const FADED = 0.22;
const SLOW_MS = 12; // a map that takes longer to draw is moved as a picture, and redrawn when the hand rests

export class TrajectoryMap {
  name = "trajectory-map";
  margin = 22;
  maxFit = 40;
  #stale = true;
  #drawn = { k: 1, tx: 0, ty: 0, took: 0 };
  #resting;
  #letters = new WeakMap();

  constructor(section, state) {
    Object.assign(this, { section, state, sheet: $(".sheet", section), tip: $(".tip", section) });
    this.redraw = oncePerFrame(() => this.#draw());
    const stage = $(".stage", section);
    this.viewport = new Viewport(stage, this);
    stage.addEventListener("pointermove", (event) => this.#hover(event));
    stage.addEventListener("pointerleave", () => (this.tip.hidden = true));
    state.listen((shownChanged) => {
      this.#stale ||= shownChanged;
      if (!shownChanged && state.selection?.snapshot) this.viewport.reveal(state.selection.snapshot.shownAt);
      this.redraw();
    });
  }

  bounds() {
    const box = [-1, -1, 1, 1];
    for (const {
      shownAt: [x, y],
    } of this.state.model.snapshots) {
      box.splice(0, 4, Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y));
    }
    return box;
  }

  moved() {
    const { k, tx, ty, width, height } = this.viewport;
    const drawn = this.#drawn;
    const by = k / drawn.k;
    this.sheet.style.transform = `translate(${tx - drawn.tx * by}px, ${ty - drawn.ty * by}px) scale(${by})`;
    this.tip.hidden = true;
    clearTimeout(this.#resting);
    const redraw = () => {
      this.#stale = true;
      this.redraw();
    };
    if (drawn.took < SLOW_MS || drawn.width !== width || drawn.height !== height) redraw();
    else this.#resting = setTimeout(redraw, 180);
  }

  clicked(x, y) {
    const snapshot = this.#nearest(x, y);
    this.state.select(snapshot ? { snapshot } : null);
  }

  /** What is on show, for saving. */
  picture() {
    const { width, height } = this.viewport;
    const theme = colours();
    const everyone = svg("g", { opacity: this.state.focus ? FADED : 1 }, toSvg(this.#classLayers(theme)));
    return { box: [0, 0, width, height], parts: [everyone, toSvg(this.#focusLayers(theme))] };
  }

  #draw() {
    const { k, tx, ty, width, height } = this.viewport;
    if (!width) return;
    const [everyone, selection] = this.sheet.children;
    const theme = colours();
    if (this.#stale || this.sheet.style.transform) {
      const began = performance.now();
      paint(everyone, width, height, this.#classLayers(theme));
      const drawn = (this.#drawn = { k, tx, ty, width, height, took: performance.now() - began });
      // The browser does the real painting after we return, so a crowded map counts as slow whatever the clock says.
      if (this.state.shown.size > 1500) drawn.took = Infinity;
      this.#stale = false;
      this.sheet.style.transform = "";
      this.#legend(theme);
    }
    everyone.style.opacity = this.state.focus ? FADED : 1;
    paint(selection, width, height, this.#focusLayers(theme));
  }

  #markSize(count) {
    const { k, fitted, width, height } = this.viewport;
    return clamp(0.28 * Math.sqrt((width * height) / (count + 1)) * (k / fitted) ** 0.6, 1.3, 5);
  }

  #classLayers(theme) {
    const { traces, shown, model } = this.state;
    const { width, height } = this.viewport;
    const [x, y] = this.viewport.project([0, 0]);
    const cross = (pen) => {
      pen.moveTo(0, y);
      pen.lineTo(width, y);
      pen.moveTo(x, 0);
      pen.lineTo(x, height);
    };
    const strength = clamp(36 / Math.sqrt(shown.size), 0.25, 0.9);
    return [
      { trace: cross, stroke: theme.arrow, width: 0.7, alpha: 0.7 },
      ...traces.flatMap((trace, student) =>
        this.#lineLayers(trace, studentColour(student), 1, strength, strength ** 2 * 0.45),
      ),
      ...this.#snapshotLayers(shown, this.#markSize(this.state.only.size ? shown.size : model.snapshots.length), theme),
    ];
  }

  #focusLayers(theme) {
    const { focus, traces, selection, shown } = this.state;
    if (!focus) return this.#letterLayers(theme);
    const alone = focus.students.length === 1;
    const paths = focus.students.map((student) => traces[student]);
    const snapshots = new Set([...paths.flat(), ...focus.snapshots]);
    const lines = (trace, n) =>
      alone
        ? this.#lineLayers(trace, theme.accent, 1.8, 1, 0.8)
        : this.#lineLayers(trace, studentColour(focus.students[n]), 1, 0.9, 0.3);
    const layers = [
      ...paths.flatMap(lines),
      ...this.#snapshotLayers(snapshots, Math.min(this.#markSize(snapshots.size * 4), 5), theme),
    ];
    if (shown.has(selection.snapshot)) {
      const ring = (pen) => pen.circle(...this.viewport.project(selection.snapshot.shownAt), 10);
      layers.push({ trace: ring, stroke: theme.card, width: 5 }, { trace: ring, stroke: theme.ink, width: 2.2 });
    }
    return layers;
  }

  /** A student's line. Leaps across the map are fainter than steps, or they would hide everything. */
  #lineLayers(trace, stroke, width, stepAlpha, leapAlpha) {
    const far = (0.07 * Math.min(this.viewport.width, this.viewport.height) * this.viewport.k) / this.viewport.fitted;
    const places = trace.map((snapshot) => this.viewport.project(snapshot.shownAt));
    const segments = (leaps) => (pen) =>
      places.forEach(([x, y], n) => {
        if (!n || Math.hypot(x - places[n - 1][0], y - places[n - 1][1]) > far !== leaps) return;
        pen.moveTo(...places[n - 1]);
        pen.lineTo(x, y);
      });
    return [
      { trace: segments(true), stroke, width: width * 0.8, alpha: leapAlpha },
      { trace: segments(false), stroke, width, alpha: stepAlpha },
    ];
  }

  #snapshotLayers(snapshots, size, theme) {
    const { width, height } = this.viewport;
    const groups = {};
    for (const snapshot of snapshots) {
      const place = this.viewport.project(snapshot.shownAt);
      if (place[0] < -20 || place[1] < -20 || place[0] > width + 20 || place[1] > height + 20) continue;
      (groups[`${this.#shapeOf(snapshot)} ${statusOf(snapshot)}`] ??= []).push(place);
    }
    const ends = [...snapshots].filter((snapshot) => this.#shapeOf(snapshot) !== "circle").length;
    return ["circle", "star", "flag"].flatMap((shape) =>
      ["idle", "ran", "failed"].flatMap((status) => {
        const own = shape === "circle" ? size : Math.max(Math.min(size * 1.15, this.#markSize(ends * 8)), 2);
        return markLayers(shape, status, groups[`${shape} ${status}`] ?? [], own, theme);
      }),
    );
  }

  #shapeOf(snapshot) {
    const trace = this.state.traces[snapshot.student];
    return snapshot === trace.at(-1) ? "flag" : snapshot === trace[0] ? "star" : "circle";
  }

  /** Each stage's letter, where its snapshots lie thickest. */
  #letterLayers(theme) {
    const { flow, level, model, shown } = this.state;
    if (!flow || level === "paper" || flow.nodes.length < 2) return [];
    if (!this.#letters.has(flow)) {
      const members = flow.nodes.map(() => []);
      for (const snapshot of model.snapshots) members[flow.nodeOf[snapshot.index]].push(snapshot);
      this.#letters.set(flow, members.map(thickest));
    }
    return this.#letters.get(flow).flatMap((snapshot, node) => {
      if (!shown.has(snapshot)) return [];
      const [x, y] = this.viewport.project(snapshot.shownAt).map((at) => at - 13);
      return [
        { trace: (pen) => pen.circle(x, y, 9), fill: theme.ink, stroke: theme.card, alpha: 0.85 },
        { text: flow.nodes[node].name, x, y: y + 4, fill: theme.card },
      ];
    });
  }

  #nearest(x, y) {
    const { k, tx, ty } = this.viewport;
    const chosen = this.state.selection?.snapshot?.student;
    let [best, least] = [null, 12];
    for (const snapshot of this.state.shown) {
      const [dx, dy] = [snapshot.shownAt[0] * k + tx - x, snapshot.shownAt[1] * k + ty - y];
      if (Math.abs(dx) > 20 || Math.abs(dy) > 20) continue;
      const onFlag = this.#shapeOf(snapshot) === "flag" ? Math.hypot(dx + 4, dy - 9) + 1 : Infinity;
      const gap = Math.min(Math.hypot(dx, dy), onFlag) - (snapshot.student === chosen ? 4 : 0);
      if (gap < least) [best, least] = [snapshot, gap];
    }
    return best;
  }

  #hover(event) {
    const [x, y] = this.viewport.locate(event);
    const snapshot = event.buttons ? null : this.#nearest(x, y);
    const { model } = this.state;
    this.tip.hidden = !snapshot;
    event.currentTarget.style.cursor = snapshot ? "pointer" : "";
    if (!snapshot) return;
    const status = { idle: "not run", ran: "ran", failed: "failed" }[statusOf(snapshot)];
    this.tip.textContent = `${this.state.name(snapshot.student)} · ${status} · ${model.when(snapshot[model.clock])}`;
    Object.assign(this.tip.style, {
      left: `${clamp(x + 12, 0, this.viewport.width - 230)}px`,
      top: `${Math.max(y - 48, 0)}px`,
    });
  }

  #legend(theme) {
    const icon = (...parts) => svg("svg", { width: 15, height: 16, "aria-hidden": true }, parts);
    const mark = (shape, status, x, y, size) => icon(toSvg(markLayers(shape, status, [[x, y]], size, theme)));
    $("footer", this.section).replaceChildren(
      el("span", {}, mark("star", "idle", 7, 8, 4), "first"),
      el("span", {}, mark("flag", "idle", 4, 15, 4), "latest"),
      el("span", {}, mark("circle", "idle", 7, 8, 5), "not run"),
      el("span", {}, mark("circle", "ran", 7, 8, 5.5), "ran"),
      el("span", {}, mark("circle", "failed", 7, 8, 5.5), "failed"),
      el("span", {}, icon(svg("path", { d: "M0 8H14M7 1V15", stroke: theme.arrow })), "empty program"),
      el("div", {}, "A line is a student. Points lie close when the code is alike."),
    );
  }
}

const studentColour = (student) => `hsl(${Math.round(215 + student * 137.508) % 360}, 55%, 52%)`;

function thickest(snapshots) {
  const sample = snapshots.filter((_, n) => n % Math.ceil(snapshots.length / 120) === 0);
  const crowd = ({ shownAt: [x, y] }) =>
    sample.reduce((sum, { shownAt: [u, v] }) => sum + 1 / (60 + (x - u) ** 2 + (y - v) ** 2), 0);
  const crowds = sample.map(crowd);
  return sample[crowds.indexOf(Math.max(...crowds))];
}

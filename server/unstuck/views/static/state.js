// What the teacher has chosen, and what follows from it for every view.
import { Model } from "./model.js";

export class State {
  model = new Model();
  hideNames = false;
  alerts = [];
  #listeners = [];

  constructor() {
    this.open(this.model);
  }

  /** Listeners learn whether the snapshots on show changed, or only the selection. */
  listen(listener) {
    this.#listeners.push(listener);
  }

  open(model) {
    // A selection is {snapshot}, {node} or {finding}. `level` is a place in model.flows, "paper", or null for the default.
    this.change({ model, selection: null, level: null, until: Infinity, only: new Set(), inLesson: null });
  }

  change(choices = {}) {
    Object.assign(this, choices);
    const { model, only, until, inLesson } = this;
    const wanted = (snapshot) => snapshot[model.clock] <= until && (!inLesson || inLesson(snapshot));
    this.traces = model.traces.map((trace, n) =>
      only.size && !only.has(model.students[n].id) ? [] : trace.filter(wanted),
    );
    this.shown = new Set(this.traces.flat());
    this.filtered = this.shown.size < model.snapshots.length;
    this.#notify(true);
  }

  select(selection) {
    this.selection = selection;
    const { snapshot, finding } = selection ?? {};
    if (finding?.nodes.length && this.level !== null) this.change({ level: null });
    if (snapshot && !this.shown.has(snapshot)) {
      const until = snapshot[this.model.clock] > this.until ? Infinity : this.until;
      const id = this.model.students[snapshot.student].id;
      this.change({ until, only: this.only.size ? new Set([...this.only, id]) : this.only });
    } else this.#notify(false);
  }

  /** Moves the selection along its student's history. */
  walk(steps) {
    const from = this.selection?.snapshot;
    if (!from) return;
    const trace = this.history(from.student);
    const snapshot = trace[Math.min(Math.max(trace.indexOf(from) + steps, 0), trace.length - 1)];
    if (snapshot) this.select({ snapshot });
  }

  history(student) {
    return this.inLesson ? this.model.traces[student].filter(this.inLesson) : this.model.traces[student];
  }

  get flowNumber() {
    return this.level === "paper"
      ? this.model.flows.length
      : Math.min(this.level ?? this.model.defaultFlow, this.model.flows.length - 1);
  }

  get flow() {
    return (this.level === "paper" ? this.model.paper?.flow : this.model.flows[this.flowNumber]) ?? null;
  }

  /** The nodes that a student passed through, as far as the filters show. */
  route(student) {
    const { flow, model, shown } = this;
    const entries = (flow?.visits[student] ?? []).filter((index) => shown.has(model.snapshots[index]));
    return entries.map((index) => flow.nodeOf[index]);
  }

  /** The snapshots in a node. In the paper's diagram, those of its whole cluster. */
  members(node) {
    const { nodeOf } = this.flow;
    const numbers = this.level === "paper" ? this.model.paper.clusters : nodeOf;
    const number = numbers[nodeOf.indexOf(node)];
    return [...this.shown].filter((snapshot) => numbers[snapshot.index] === number);
  }

  name(student) {
    return this.hideNames ? `Student ${student + 1}` : this.model.students[student].name;
  }

  #notify(shownChanged) {
    const { snapshot, node, finding } = this.selection ?? {};
    if (node !== undefined && !this.flow?.nodes[node]) this.selection = null;
    // What stands out while the rest fades: whole paths of students, single snapshots, and nodes.
    this.focus = this.selection && { students: [], snapshots: [], nodes: [] };
    if (snapshot) Object.assign(this.focus, { students: [snapshot.student], nodes: this.route(snapshot.student) });
    else if (finding) {
      const snapshots = finding.snapshots
        .map((index) => this.model.snapshots[index])
        .filter((one) => this.shown.has(one));
      const own = finding.nodes.length > 0 && this.level === null;
      const nodes = own ? finding.nodes : snapshots.map((one) => this.flow?.nodeOf[one.index]);
      const paths = this.selection.topic === "routes" || this.selection.topic === "apart";
      Object.assign(this.focus, { snapshots, nodes, students: paths ? snapshots.map((one) => one.student) : [] });
    } else if (this.selection) Object.assign(this.focus, { snapshots: this.members(node), nodes: [node] });
    for (const listener of this.#listeners) listener(shownChanged);
  }
}

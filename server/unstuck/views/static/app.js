// The linked page. The offline report and the class server's dashboard each feed it in their own way.
import { wireGranularity, wireKeys, wireStudents, wireTimeline } from "./controls.js";
import { $, el } from "./dom.js";
import { FlowDiagram } from "./flow.js";
import { TrajectoryMap } from "./map.js";
import { Model } from "./model.js";
import { watchPanel } from "./panel.js";
import { save } from "./save.js";
import { State } from "./state.js";

export class Views {
  constructor({ title, simulated, live, nothing }) {
    const state = (this.state = new State());
    this.map = new TrajectoryMap($("#map"), state);
    this.flow = new FlowDiagram($("#flow"), state);
    watchPanel($("#panel"), state);
    for (const wire of [wireStudents, wireGranularity, wireTimeline, wireKeys]) wire(state);
    for (const view of [this.map, this.flow]) {
      for (const button of view.section.querySelectorAll("[data-save]"))
        button.onclick = () => save(view, button.dataset.save);
      $("[data-widen]", view.section).onclick = ({ target }) =>
        (target.ariaPressed = view.section.classList.toggle("wide"));
    }
    matchMedia("(prefers-color-scheme: dark)").onchange = () => state.change();
    $("#title").textContent = title;
    if (live) $("#badges").append(el("span", { class: "live" }, "● Live"));
    if (simulated) $("#badges").append(el("span", {}, "Simulated class: no real students"));
    this.wait(nothing);
    $("#views").views = this; // for tests and the browser's console
  }

  /** Fills the "problem" or "lesson" list with [value, text] pairs. */
  offer(list, choices, chosen, choose) {
    const select = $(`#${list}`);
    const options = el(
      "select",
      {},
      choices.map(([value, text]) => el("option", { value }, text)),
    );
    if (options.innerHTML !== select.innerHTML) select.replaceChildren(...options.children);
    if (select.value !== chosen) select.value = chosen;
    select.onchange = () => choose(select.value);
    select.parentElement.hidden = choices.length < (list === "lesson" ? 2 : 1);
  }

  /** Puts a message where the views would be. */
  wait(message) {
    $("#nothing").textContent = message;
    this.#reveal(new Model());
  }

  /** Shows another problem or lesson. */
  open(data) {
    const model = new Model();
    model.absorb(data);
    this.#reveal(model);
    this.state.open(model);
    this.map.viewport.fit();
    this.flow.viewport.fit();
  }

  /** Takes in news of the one on show, and keeps the selection on what it was. */
  update(data) {
    const { model, selection } = this.state;
    const student = model.students[selection?.snapshot?.student]?.id;
    const member = this.state.flow?.nodeOf.indexOf(selection?.node);
    model.absorb(data);
    this.#reveal(model);
    let kept = null;
    if (selection?.snapshot) kept = this.#find(student, selection.snapshot.id, false);
    else if (selection?.finding) {
      const finding = model.findings[selection.topic]?.[selection.rank];
      kept = finding && { ...selection, finding };
    } else if (selection && data.since) kept = { node: this.state.flow?.nodeOf[member] ?? -1 };
    this.state.change({ selection: kept ?? null });
    const { viewport } = this.map;
    if (viewport.untouched && !data.snapshots.every((snapshot) => viewport.sees(snapshot.shownAt))) viewport.fit();
  }

  /** Opens a student's path, at this snapshot or else their latest. */
  showStudent(id, snapshotId) {
    const selection = this.#find(id, snapshotId, true);
    if (selection) this.state.select(selection);
    return Boolean(selection);
  }

  setPaper(paper) {
    const { state } = this;
    const member = state.flow?.nodeOf.indexOf(state.selection?.node);
    state.model.paper = paper;
    state.change(member >= 0 ? { selection: { node: state.flow?.nodeOf[member] ?? -1 } } : {});
  }

  #find(id, snapshotId, orLatest) {
    const { students, traces } = this.state.model;
    const trace = traces[students.findIndex((student) => student.id === id)] ?? [];
    const snapshot = trace.find((one) => one.id === snapshotId) ?? (orLatest ? trace.at(-1) : null);
    return snapshot && { snapshot };
  }

  #reveal(model) {
    $("#board").hidden = !model.snapshots.length;
    $("#nothing").hidden = model.snapshots.length > 0;
  }
}

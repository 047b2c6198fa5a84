// The panel while no snapshot or node is selected: alerts, findings and the students.
import { el, plural } from "./dom.js";
import { discreet } from "./privacy.js";

const TOPICS = {
  routes: ["Main routes", ""],
  time: ["Where the time went", "This log has no times and no failed runs."],
  errors: ["Commonest errors", "No errors or failed runs were recorded."],
  apart: ["Far from everyone", "Nobody stands out."],
};

export function overview(state, rosterOpen) {
  const { model, selection } = state;
  const topics = Object.entries(TOPICS).map(([topic, [heading, none]]) => {
    const found = model.findings[topic] ?? [];
    const items = found.map((finding, rank) =>
      findingItem(state, { topic, rank, finding }, selection?.finding === finding),
    );
    return el(
      "section",
      { "data-topic": topic },
      el("h3", {}, heading),
      found.length ? el("ul", {}, items) : el("p", { class: "muted" }, none),
    );
  });
  return [
    el("h2", {}, "Findings"),
    el(
      "p",
      { class: "muted" },
      state.filtered ? "These cover all the work, whatever the filters show." : "Click one to see the evidence.",
    ),
    alertList(state),
    topics,
    roster(state, rosterOpen),
  ];
}

function findingItem(state, choice, open) {
  const { text, student, nodes, snapshots } = choice.finding;
  const flow = state.model.flows[state.model.defaultFlow];
  const names = new Set(nodes.map((node) => flow.nodes[node].name));
  const words = text
    .split(/\b([A-Z]{1,2})\b/)
    .map((part) => (names.has(part) ? el("span", { class: "letter" }, part) : part.replace(" → ", "\u200a→\u200a")));
  const label = nodes.length > 0 && flow.nodes[nodes.at(-1)].label.join("\u2003");
  const onclick = () => state.select(open ? null : choice);
  return el(
    "li",
    {},
    el(
      "button",
      { class: "item", "aria-expanded": String(open), onclick },
      student !== null && el("b", {}, `${state.name(student)} `),
      words,
      label && el("small", {}, discreet(state, label)),
    ),
    open &&
      people(
        state,
        snapshots.map((index) => state.model.snapshots[index]),
      ),
  );
}

/** A button for each snapshot, named after its student. */
export function people(state, snapshots) {
  const button = (snapshot) =>
    el("button", { onclick: () => state.select({ snapshot }) }, state.name(snapshot.student));
  return el("div", { class: "people" }, snapshots.filter((snapshot) => state.inLesson?.(snapshot) ?? true).map(button));
}

function alertList(state) {
  const items = state.alerts.flatMap(({ students, reason }) => {
    const latest = state.model.traces
      .filter((_, n) => students.includes(state.model.students[n].id))
      .map((trace) => trace.at(-1));
    if (!latest.length) return [];
    const words = discreet(state, reason);
    if (students.length > 1)
      return el(
        "li",
        { class: "item alert" },
        el("b", {}, "Explain this to the room"),
        el("small", { title: words }, words),
        people(state, latest),
      );
    const onclick = () => state.select({ snapshot: latest[0] });
    return el(
      "li",
      {},
      el(
        "button",
        { class: "item alert", title: words, onclick },
        el("b", {}, state.name(latest[0].student)),
        el("small", {}, words),
      ),
    );
  });
  return (
    items.length > 0 && [
      el("h3", {}, items.length > 4 ? `Need help now: first 4 of ${items.length}` : "Need help now"),
      el("ul", {}, items.slice(0, 4)),
    ]
  );
}

function roster(state, open) {
  const row = (student) => {
    const { id } = state.model.students[student];
    const onchange = ({ target }) =>
      state.change({
        only: new Set(target.checked ? [...state.only, id] : [...state.only].filter((other) => other !== id)),
      });
    const history = state.history(student);
    const onclick = () => state.select({ snapshot: history.at(-1) });
    return (
      history.length > 0 &&
      el(
        "li",
        {},
        el("input", {
          type: "checkbox",
          checked: state.only.has(id),
          "aria-label": `Filter to ${state.name(student)}`,
          onchange,
        }),
        el(
          "button",
          { class: "item", onclick },
          state.name(student),
          el("span", { class: "muted" }, ` · ${plural(history.length, "snapshot")}`),
        ),
      )
    );
  };
  const byName = new Intl.Collator(undefined, { numeric: true });
  const students = [...state.model.students.keys()].sort((a, b) => byName.compare(state.name(a), state.name(b)));
  const list = el("ul", { class: "roster" }, open && students.map(row));
  const ontoggle = ({ target }) => target.open && !list.firstChild && list.append(...students.map(row).filter(Boolean));
  return el("details", { open, ontoggle }, el("summary", {}, "Filter by student"), list);
}

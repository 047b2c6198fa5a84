// The queue. A card is built once and then only updated, so what a TA has opened, scrolled or focused stays put.

import { ago, api, el, every, say } from "/static/shell.js";
import { prose, showEvidence } from "/static/alerts/evidence.js";

const POLL_MILLISECONDS = 500;
const SECTIONS = { mine: "Yours", waiting: "Waiting", claimed: "Being helped", snoozed: "Snoozed" };
const CAUSES = { hand: "Hand up", error: "Compile error", runs: "Failing runs", trial: "Trial and error", room: "Many students" };

const queue = document.getElementById("queue");
const summary = document.getElementById("summary");
const title = document.title;
const cards = new Map();
const sections = {};
for (const [name, heading] of Object.entries(SECTIONS)) {
  sections[name] = el("ol", { id: name });
  queue.append(el("section", { hidden: true }, el("h2", {}, heading), sections[name]));
}

// Cards do not move under a finger or a pointer that is about to press one of their buttons.
let steadyUntil = 0;
for (const event of ["pointerdown", "pointermove"]) {
  queue.addEventListener(event, ({ target }) => {
    if (target.closest(".actions")) steadyUntil = Date.now() + 1500;
  });
}

function sectionOf(item) {
  if (item.claimer) return item.mine ? "mine" : "claimed";
  return item.snoozed ? "snoozed" : "waiting";
}

function actionsOf(item) {
  const done = ["resolve", item.cause === "room" ? "Explained" : "Resolve"];
  return {
    waiting: [["claim", "Claim"], ["snooze", "Snooze"], done],
    mine: [done, ["snooze", "Snooze"], ["release", "Put back"]],
    claimed: [["release", "Put back"], done],
    snoozed: [["release", "Wake now"], done],
  }[sectionOf(item)];
}

async function act(id, action) {
  try {
    await api(`alerts/${id}/${action}`, "POST");
    if (action === "claim" && cards.has(id)) cards.get(id).details.open = true;
  } catch (error) {
    say(error.message);
  }
  steadyUntil = 0;
  await refresh();
}

function place(text) {
  if (!/^https?:\/\/\S+$/i.test(text)) return text;
  return el("a", { href: text, target: "_blank", rel: "noopener noreferrer" }, text.replace(/^https?:\/\//i, ""));
}

function createCard(id) {
  const parts = {};
  for (const name of ["head", "why", "what", "seats", "actions", "evidence"]) parts[name] = el("div", { className: name });
  const details = el("details", {}, el("summary", {}, "Code, last edits and fix"), parts.evidence);
  const root = el("li", { className: "card", "data-id": id }, parts.head, parts.why, parts.what, parts.seats, parts.actions, details);
  const card = { root, parts, details, shown: {}, item: null };
  details.addEventListener("toggle", () => loadEvidence(card));
  return card;
}

/** Rebuild one part of a card, only if what it shows has changed. */
function fill(card, part, values, build) {
  const signature = JSON.stringify(values);
  if (card.shown[part] === signature) return;
  card.shown[part] = signature;
  card.parts[part].replaceChildren(...build().filter(Boolean));
}

function updateCard(card, item) {
  card.item = item;
  card.root.dataset.cause = item.hand ? "hand" : item.cause;
  const minutes = (seconds) => (seconds < 60 ? "under 1 min" : ago(Math.floor(seconds / 60) * 60));
  const badges = [
    [CAUSES[item.hand ? "hand" : item.cause], "cause"],
    item.claimer && !item.mine && [`${item.claimer} is on it`, "good"],
    item.snoozed && [`back in ${ago(Math.ceil(item.snoozed / 60) * 60)}`, ""],
    item.idle && [`idle ${minutes(item.idle)}`, ""],
  ].filter(Boolean);
  fill(card, "head", [item.name, item.place, badges, minutes(item.seconds)], () => [
    el(
      "div",
      {},
      el("h3", {}, item.name),
      item.place && el("span", { className: "place" }, place(item.place)),
      badges.map(([text, tone]) => el("span", { className: `badge ${tone}` }, text)),
    ),
    el("span", { className: "time" }, minutes(item.seconds)),
  ]);

  const why = item.reasons.join("; ");
  const toGo = item.remaining >= 60 ? `Left alone, perhaps ${ago(item.remaining)} more.` : "";
  fill(card, "why", [why, toGo, item.note], () => [
    el("p", {}, `${why[0].toUpperCase()}${why.slice(1)}. `, el("span", { className: "muted" }, toGo)),
    item.note && el("blockquote", {}, item.note),
  ]);

  const { error } = item;
  const where = [item.problem, item.file !== item.problem && item.file, error?.line && `line ${error.line}`];
  fill(card, "what", [where, error], () => [
    el("p", { className: "muted" }, where.filter(Boolean).join(" · "), error && el("strong", {}, ` · ${error.title}`)),
    error && el("pre", { className: "message" }, error.message),
    error?.explanation && el("p", {}, prose(error.explanation)),
  ]);

  const seats = item.students.map((seat) => [seat.name, seat.place, minutes(seat.seconds)]);
  fill(card, "seats", seats, () =>
    seats.map(([name, seat, time]) =>
      el("span", {}, el("strong", {}, name), " ", place(seat), el("span", { className: "muted" }, ` ${time}`)),
    ),
  );

  fill(card, "actions", actionsOf(item), () =>
    actionsOf(item).map(([action, label], index) => {
      const className = index === 0 && action !== "release" ? "primary" : "";
      return el("button", { className, onclick: () => act(item.id, action) }, label);
    }),
  );
  card.details.hidden = !item.problem;
  loadEvidence(card);
}

async function loadEvidence(card) {
  const { item } = card;
  const example = item.students[0];
  const version = example?.id ?? item.snapshot;
  if (!card.details.open || card.shown.evidence === version) return;
  card.shown.evidence = version;
  try {
    const student = example?.id ?? item.id;
    const evidence = await api(`alerts/students/${student}`);
    const path = `dashboard?${new URLSearchParams({ problem: item.problem, student })}`;
    if (card.shown.evidence === version) showEvidence(card.parts.evidence, evidence, example?.name, path);
  } catch (error) {
    card.shown.evidence = null;
    say(error.message);
  }
}

function arrange(items) {
  const steady = Date.now() < steadyUntil;
  for (const [name, list] of Object.entries(sections)) {
    const wanted = items.filter((item) => sectionOf(item) === name).map((item) => cards.get(item.id).root);
    wanted.forEach((root, index) => {
      if (steady && root.parentElement === list) return;
      if (list.children[index] !== root) list.insertBefore(root, steady ? null : (list.children[index] ?? null));
    });
    list.parentElement.hidden = !wanted.length;
  }
}

let asked = 0;
let answered = 0;

async function refresh() {
  const turn = ++asked;
  let answer;
  try {
    answer = await api("alerts/queue");
  } finally {
    queue.classList.toggle("stale", !answer);
    if (!answer) summary.textContent = "Not up to date: the class server is not answering.";
  }
  if (turn < answered) return;
  answered = turn;
  const { items, present, episodes, problem } = answer;
  const ids = new Set(items.map((item) => item.id));
  for (const [id, card] of cards) {
    if (ids.has(id)) continue;
    if (card.item.mine) say(card.item.cause === "room" ? "That item is over." : `${card.item.name} is off the queue.`);
    card.root.remove();
    cards.delete(id);
  }
  for (const item of items) {
    if (!cards.has(item.id)) cards.set(item.id, createCard(item.id));
    updateCard(cards.get(item.id), item);
  }
  arrange(items);

  const waiting = items.filter((item) => sectionOf(item) === "waiting").length;
  const text = `${waiting ? `${waiting} waiting` : "Nobody is waiting"} · ${present} ${present === 1 ? "student" : "students"} working`;
  if (summary.textContent !== text) summary.textContent = text;
  document.title = waiting ? `(${waiting}) ${title}` : title;
  document.getElementById("basis").textContent =
    problem ??
    (episodes < 100
      ? "Estimates of time are rough until this class has fixed a few hundred errors."
      : `Estimates of time come from ${episodes.toLocaleString("en")} errors in this class.`);
}

every(POLL_MILLISECONDS, refresh);

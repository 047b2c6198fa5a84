import { ago, api, el, every, say } from "/static/shell.js";

const $ = (id) => document.getElementById(id);
const TONES = { active: "good", paused: "warn", revoked: "bad" };
const HELP = { fix: "Students get explanations and fixes", hint: "Capped at hints", off: "Capped at the compiler's words" };
const ROLES = { instructor: "Instructor", ta: "TA" };
let roster = { now: 0, students: [] };
let overview;

const plural = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
const moment = (seconds) => new Date(seconds * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

function openDialog(title, ...content) {
  $("dialog").querySelector("h2").textContent = title;
  $("dialog-body").replaceChildren(...content);
  if (!$("dialog").open) $("dialog").showModal();
}

async function copy(input) {
  input.select();
  await navigator.clipboard.writeText(input.value);
  say("Copied.");
}

function showLink(title, link) {
  const input = el("input", { readOnly: true, value: link, ariaLabel: "Link" });
  openDialog(
    title,
    el("p", {}, "Send it privately: whoever has it can act as them. It is shown only this once."),
    el("div", { className: "row" }, input, el("button", { className: "primary", onclick: () => copy(input) }, "Copy")),
  );
}

/** A button that asks, calls the server and shows the result. */
function action(label, question, path, method, className = "instructor") {
  const onclick = async () => {
    if (!confirm(question)) return;
    await api(path, method);
    $("dialog").close();
    await Promise.all([loadOverview(), loadRoster()]);
  };
  return el("button", { className, onclick }, label);
}

function manage(student) {
  const path = `/students/${student.id}`;
  const row = (button, text) => el("div", { className: "row" }, button, el("span", { className: "muted" }, text));
  const reissue = async () => showLink(`Personal link for ${student.name}`, (await api(`${path}/link`, "POST")).link);
  openDialog(
    student.name,
    row(el("button", { onclick: reissue }, "New link"), "For a student who lost their personal link. Keeps their trace."),
    row(
      action("Revoke", `Stop all uploads from ${student.name}?`, `${path}/revoke`, "POST"),
      "Stops their machines and their personal link. Keeps their trace.",
    ),
    row(
      action("Erase", `Erase ${student.name} and all their snapshots? This cannot be undone.`, path, "DELETE"),
      "Deletes them and all their snapshots from this server.",
    ),
  );
}

function place(text) {
  if (!/^https?:\/\/\S+$/i.test(text) || !URL.canParse(text)) return text;
  return el("a", { href: text, target: "_blank", rel: "noreferrer", title: text }, new URL(text).host);
}

// Rows are kept between refreshes, so that a click or the keyboard's focus is not lost.
const rows = new Map();

function rosterRow(student) {
  const since = { away: student.active_at, gone: student.seen_at }[student.state];
  const lasting = since ? ` ${ago(Math.max(60, roster.now - since))}` : "";
  const look = JSON.stringify([student.name, student.place, student.state, lasting]);
  if (rows.get(student.id)?.look !== look) {
    const badge = el("span", { className: `badge ${TONES[student.state] ?? ""}` }, student.state + lasting);
    const count = el("td", { className: "optional" });
    const button = el("button", { onclick: () => manage(student), ariaLabel: `Manage ${student.name}` }, "···");
    const row = el(
      "tr",
      {},
      el("td", {}, student.name),
      el("td", {}, place(student.place)),
      el("td", {}, badge),
      count,
      el("td", { className: "instructor" }, button),
    );
    rows.set(student.id, { look, row, count });
  }
  const { row, count } = rows.get(student.id);
  count.textContent = student.snapshots.toLocaleString();
  return row;
}

function showRoster() {
  const { students } = roster;
  const wanted = $("find").value.trim().toLowerCase();
  const shown = students.filter((student) => `${student.name} ${student.place}`.toLowerCase().includes(wanted));
  const body = $("roster").tBodies[0];
  const fresh = shown.map(rosterRow);
  const keep = new Set(fresh);
  for (const row of [...body.rows]) if (!keep.has(row)) row.remove();
  let next = body.firstChild;
  for (const row of fresh) {
    if (row === next) next = row.nextSibling;
    else body.insertBefore(row, next);
  }
  $("roster").hidden = !students.length;
  $("nobody").hidden = students.length > 0;
  $("counts").textContent = ["active", "away", "paused", "gone", "left", "revoked"]
    .map((state) => [students.filter((student) => student.state === state).length, state])
    .filter(([count]) => count)
    .map((pair) => pair.join(" "))
    .join(" · ");
  $("export-count").textContent = `${roster.research} of ${plural(students.length, "student")} agreed to research`;
}

async function loadRoster() {
  roster = await api("/roster");
  showRoster();
  const capped = roster.help !== "fix";
  $("help-now").textContent = HELP[roster.help] + (capped ? ` until ${moment(roster.help_until)}.` : ".");
  $("help-now").className = capped ? "capped" : "";
}

function options(select, all, pairs) {
  const chosen = select.value;
  select.replaceChildren(new Option(all, ""), ...pairs.map(([text, value]) => new Option(text, value)));
  if (pairs.some(([, value]) => value === chosen)) select.value = chosen;
}

async function loadOverview() {
  const before = overview;
  overview = await api("/overview");
  if (JSON.stringify(before) === JSON.stringify(overview)) return;
  const item = (name, note, button) => el("li", {}, el("span", {}, name), el("span", { className: "muted" }, note), button);
  $("join-link").value = overview.join_link;
  $("lessons").replaceChildren(
    ...overview.lessons.map(({ id, name, starts, ends }) =>
      item(name, `${moment(starts)}, ${ago(ends - starts)}`, action("Remove", `Remove ${name}? Its snapshots stay.`, `/lessons/${id}`, "DELETE")),
    ),
  );
  $("problems").replaceChildren(
    ...overview.problems.map(({ name, students, snapshots }) => item(name, `${plural(students, "student")}, ${plural(snapshots, "snapshot")}`)),
  );
  $("staff").replaceChildren(
    ...overview.staff.map(({ id, name, role }) => item(name, ROLES[role], action("Revoke", `Revoke the link of ${name}?`, `/staff/${id}`, "DELETE"))),
  );
  options($("export").lesson, "All lessons", overview.lessons.map(({ id, name }) => [name, id]));
  options($("export").problem, "All problems", overview.problems.map(({ name }) => [name, name]));
  if (before?.name !== overview.name) $("settings").elements.title.value = overview.name;
  if (before?.retention_days !== overview.retention_days) $("settings").days.value = overview.retention_days;
}

function onSubmit(id, work) {
  $(id).onsubmit = async (event) => {
    event.preventDefault();
    await work($(id).elements);
    await Promise.all([loadOverview(), loadRoster()]);
  };
}

onSubmit("help", ({ level, minutes }) => api("/help", "PUT", { level: level.value, minutes: minutes.valueAsNumber }));
onSubmit("add-lesson", async ({ title, starts, minutes }) => {
  const start = new Date(starts.value).getTime() / 1000;
  await api("/lessons", "POST", { name: title.value, starts: start, ends: start + 60 * minutes.valueAsNumber });
  title.value = "";
});
onSubmit("invite", async ({ person, access }) => {
  showLink(`Staff link for ${person.value}`, (await api("/staff", "POST", { name: person.value, role: access.value })).link);
  person.value = "";
});
onSubmit("settings", async ({ title, days }) => {
  const shorter = days.valueAsNumber < overview.retention_days;
  if (shorter && !confirm(`Everything older than ${plural(days.valueAsNumber, "day")} will be deleted within the hour. Go on?`)) return;
  await api("/settings", "PATCH", { name: title.value, retention_days: days.valueAsNumber });
  document.querySelector(".class-name").textContent = title.value;
  say("Saved.");
});
$("export").action = `/classes/${document.body.dataset.class}/export.zip`;
$("find").oninput = showRoster;
$("copy-link").onclick = () => copy($("join-link"));
$("renew-link").replaceWith(
  action("Replace", "Replace the join link? The old one stops working. Students who have joined stay.", "/join-link", "POST"),
);
$("sign-out").onclick = async () => {
  await api("/sign-out", "POST");
  location.assign("/");
};
const now = new Date();
$("add-lesson").starts.value = new Date(now - now.getTimezoneOffset() * 60000).toISOString().slice(0, 16);

every(2000, loadRoster);
every(20000, loadOverview);

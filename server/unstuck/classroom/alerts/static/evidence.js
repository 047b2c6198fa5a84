// A student's code, last edits and checked fix. All of it reaches the page as text.

import { el } from "/static/shell.js";

/** An explanation, with its `backticks` shown as code. */
export function prose(text) {
  return text.split("`").map((piece, index) => (index % 2 ? el("code", {}, piece) : piece));
}

const clock = (age) => new Date(Date.now() - 1000 * age).toLocaleTimeString();

function listing(rows, className = "") {
  const tones = { "+": "added", "-": "removed", ">": "marked", " ": "" };
  const lines = rows.map(([sign, number, text]) =>
    el("div", { className: tones[sign] }, el("span", { className: "gutter" }, `${String(number).padStart(3)} ${sign} `), text),
  );
  return el("div", { className: `listing ${className}`, tabIndex: 0 }, el("pre", {}, lines));
}

function diff({ rows, more }) {
  return [listing(rows), more > 0 && el("p", { className: "muted" }, `and ${more} more lines`)];
}

export function showEvidence(holder, { lines, line, edits, fix }, whose, path) {
  const code = listing(lines.map((text, index) => [index + 1 === line ? ">" : " ", index + 1, text]), "code");
  const scrolled = holder.querySelector(".code")?.scrollTop;
  holder.replaceChildren(
    el("div", {}, el("h4", {}, whose ? `${whose}’s code` : "Code"), code, el("a", { href: path }, "See their path on the map")),
    el(
      "div",
      {},
      fix && el("div", { className: "fix" }, el("h4", {}, "Checked fix: ", prose(fix.title)), diff(fix)),
      edits.map((edit, index) =>
        el("div", { className: "edit" }, el("h4", {}, `${index ? "Before that" : "Last edit"}, at ${clock(edit.age)}`), diff(edit)),
      ),
    ),
  );
  code.scrollTop = scrolled ?? (code.querySelector(".marked")?.offsetTop ?? 0) - code.clientHeight / 2;
}

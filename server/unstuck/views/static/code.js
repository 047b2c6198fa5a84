// Showing a student's code: highlighted in any of the usual languages, and as a diff. Always as text.
import { el } from "./dom.js";
import { discreet } from "./privacy.js";

const MOST_LINES = 3000;
const KEYWORDS = new Set(
  `and bool boolean break case catch char class const continue def default do double elif else enum extends false False
  final float for function if implements import in int interface let long new None not null or private protected public
  return short sizeof static String struct switch this throw throws true True try typedef unsigned var void while`.split(
    /\s+/,
  ),
);
const PIECES = {
  comment:
    /\/\/.*|\/\*[^]*?(?:\*\/|$)|#(?![ \t]*(?:include|define|if|else|elif|endif|undef|pragma)).*|"""[^]*?(?:"""|$)/,
  string: /"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/,
  number: /\b\d[\w.]*/,
  keyword: /#[ \t]*\w+/,
  word: /\w+|[^]/u,
};
const PIECE = new RegExp(
  Object.entries(PIECES)
    .map(([kind, { source }]) => `(?<${kind}>${source})`)
    .join("|"),
  "gu",
);

/** For each line, its pieces as [kind, text]. With names hidden, comments are too: that is where students sign. */
function highlight(state, snapshot) {
  const lines = [[]];
  for (const match of discreet(state, state.model.code(snapshot), snapshot?.student ?? 0).matchAll(PIECE)) {
    let kind = Object.keys(PIECES).find((name) => match.groups[name] !== undefined);
    if (kind === "word") kind = KEYWORDS.has(match[0]) ? "keyword" : "";
    const text = kind === "comment" && state.hideNames ? match[0].replace(/[\p{L}\p{N}]/gu, "·") : match[0];
    text.split("\n").forEach((part, n) => {
      if (n) lines.push([]);
      const last = lines.at(-1).at(-1);
      if (last?.[0] === kind) last[1] += part;
      else lines.at(-1).push([kind, part]);
    });
    if (lines.length > MOST_LINES) return [...lines, [["comment", `… only the first ${MOST_LINES} lines are shown`]]];
  }
  return lines;
}

const codeLine = (pieces, margin, style) =>
  el(
    "div",
    { "data-margin": margin, class: style },
    pieces.map(([kind, text]) => (kind ? el("span", { class: kind }, text) : text)),
  );

export function codeBlock(state, snapshot) {
  if (!state.model.code(snapshot)) return el("p", { class: "muted" }, "The file is empty.");
  const wrong = new Set(snapshot.errors?.map((error) => error.line));
  const lines = highlight(state, snapshot);
  if (state.model.code(snapshot).endsWith("\n") && lines.length <= MOST_LINES) lines.pop();
  return el(
    "div",
    { class: "code whole" },
    lines.map((pieces, n) => codeLine(pieces, n + 1, wrong.has(n) && "wrong")),
  );
}

export function diffBlock(state, parent, snapshot) {
  if (state.model.code(parent) === state.model.code(snapshot)) return el("p", { class: "muted" }, "No change.");
  const [before, after] = [parent, snapshot].map((one) => (state.model.code(one) ? highlight(state, one) : []));
  const plain = (lines) => lines.map((pieces) => pieces.map(([, text]) => text).join(""));
  const steps = lineDiff(plain(before), plain(after));
  const near = (n) => [n - 1, n, n + 1].some((other) => steps[other]?.[0]);
  const rows = steps.map(([sign, line], n) => {
    if (!near(n)) return near(n - 1) && steps.some(([later], m) => later && m > n) && codeLine([], "⋯", "skipped");
    if (sign === "−") return codeLine(before[line], sign, "removed");
    return codeLine(after[line], sign || line + 1, sign && "added");
  });
  return rows.some(Boolean)
    ? el("div", { class: "code diff" }, rows)
    : el("p", { class: "muted" }, "No change in what is shown.");
}

/** A longest common subsequence of lines, as ["−", line before], ["+", line after] or ["", line after]. */
function lineDiff(before, after) {
  const width = after.length + 1;
  const common = new Uint16Array((before.length + 1) * width);
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1, at = i * width + j; j >= 0; j--, at--) {
      common[at] = before[i] === after[j] ? common[at + width + 1] + 1 : Math.max(common[at + width], common[at + 1]);
    }
  }
  const steps = [];
  for (let i = 0, j = 0; i < before.length || j < after.length;) {
    if (before[i] === after[j]) {
      steps.push(["", j++]);
      i++;
    } else if (j === after.length || (i < before.length && common[(i + 1) * width + j] >= common[i * width + j + 1]))
      steps.push(["−", i++]);
    else steps.push(["+", j++]);
  }
  return steps;
}

// The flow diagram's nodes and arrows, as SVG that carries its own colours so that it can be saved as it is.
import { FONT, svg } from "./dom.js";

const ruler = document.createElement("canvas").getContext("2d");

/** Green through white to red, as in the paper. */
export function runColour({ ran, failed }, theme) {
  if (!(ran + failed)) return "#c3c9d2";
  const lean = (failed - ran) / (ran + failed);
  const hex = lean > 0 ? theme.failed : theme.ran;
  return `rgb(${[1, 3, 5].map((at) => Math.round(255 + (parseInt(hex.slice(at, at + 2), 16) - 255) * Math.abs(lean) * 0.85))})`;
}

export function card({ name, size: [width, height] }, label, counted, everyone, theme) {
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
    text(-left - 8, top + 16, counted.here ? `⚑ ${counted.here}` : "", 12, {
      "text-anchor": "end",
      "font-weight": 700,
    }),
    label.map((line, n) =>
      text(left + 53, top + (label.length > 1 ? 35 + 16 * n : 41), shorten(line, width - 59, 12.5), 12.5),
    ),
  ];
}

export function bead({ name, size: [width] }, counted, theme) {
  const fill = runColour(counted, theme);
  const text = (y, words, size) =>
    svg("text", { y, "font-size": size, "text-anchor": "middle", fill: "#1c2430" }, words);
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
export function arrowShape(points, width, dashed, count, theme) {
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
    svg("path", {
      d,
      fill: "none",
      stroke: "currentColor",
      "stroke-width": width,
      "stroke-dasharray": dashed && "5 4",
    }),
    svg("path", { d: `M${tip}L${behind(long, wide)}L${behind(long, -wide)}Z`, fill: "currentColor" }),
    count &&
      svg("rect", {
        x: x - half,
        y: y - 7,
        width: 2 * half,
        height: 14,
        rx: 7,
        fill: theme.card,
        stroke: "currentColor",
        "stroke-width": 0.8,
      }),
    count && svg("text", { x, y: y + 4, "font-size": 11, "text-anchor": "middle", fill: theme.ink }, count),
  );
}

export function along(points, share) {
  const at = (share * (points.length - 1)) / 3;
  const t = at % 1;
  const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
  return [0, 1].map((axis) =>
    weights.reduce((sum, weight, n) => sum + weight * points[3 * Math.floor(at) + n][axis], 0),
  );
}

/** A curve from one node to another, for a move that has no place in the layout. */
export function bow(from, to) {
  const down = Math.sign(to.centre[1] - from.centre[1]);
  const [leave, enter] = down ? [down, -down] : [1, 1];
  const edge = ({ centre, size }, side, out) => [
    centre[0] + (leave * size[0]) / 3,
    centre[1] + side * (size[1] / 2 + out),
  ];
  return [edge(from, leave, 0), edge(from, leave, 26), edge(to, enter, 26), edge(to, enter, 0)];
}

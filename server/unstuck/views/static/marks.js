// The map's shapes, drawn once for both the canvas and SVG. A layer is {trace(pen), fill, stroke, width, alpha}
// or {text, x, y, fill}, and a pen has moveTo, lineTo, closePath and circle.
import { FONT, svg } from "./dom.js";

function outline(pen, x, y, size, corners, closed = true) {
  corners.forEach(([dx, dy], n) => pen[n ? "lineTo" : "moveTo"](x + dx * size, y + dy * size));
  if (closed) pen.closePath();
}

const STAR = Array.from({ length: 10 }, (_, n) => {
  const [reach, angle] = [n % 2 ? 0.72 : 1.7, (n * Math.PI) / 5];
  return [reach * Math.sin(angle), -reach * Math.cos(angle)];
});
const FLAG = [
  [-0.2, 0],
  [-0.2, -3.2],
  [2.3, -3.2],
  [1.8, -2.3],
  [2.3, -1.4],
  [0.25, -1.4],
  [0.25, 0],
];

export const SHAPES = {
  circle: (pen, x, y, size) => pen.circle(x, y, size),
  star: (pen, x, y, size) => outline(pen, x, y, size, STAR),
  flag: (pen, x, y, size) => outline(pen, x, y, size, FLAG),
};

const SIGNED = 2.4; // the smallest mark with room for a sign inside; a smaller failure is a bare cross
const SIGNS = {
  ran: [
    [
      [-0.5, 0],
      [-0.15, 0.4],
      [0.5, -0.4],
    ],
  ],
  failed: [
    [
      [-0.42, -0.42],
      [0.42, 0.42],
    ],
    [
      [-0.42, 0.42],
      [0.42, -0.42],
    ],
  ],
};

export const statusOf = ({ passed }) => (passed === undefined ? "idle" : passed ? "ran" : "failed");

/** Marks of one shape and status at these places. A tick or a cross says again what the colour says. */
export function markLayers(shape, status, places, size, theme) {
  const layers = [];
  const plain = shape === "circle" && status === "idle";
  const [dx, dy] = shape === "flag" ? [0.9 * size, -2.3 * size] : [0, 0];
  // Browsers fill small paths faster than one huge one. Marks with a sign go singly, so that each covers the last.
  const batch = status !== "idle" && size >= SIGNED ? 1 : 50;
  for (let start = 0; start < places.length; start += batch) {
    const some = places.slice(start, start + batch);
    const signs = (scale) => (pen) =>
      some.forEach(([x, y]) =>
        SIGNS[status].forEach((sign) => outline(pen, x + dx, y + dy, size * scale, sign, false)),
      );
    if (shape === "circle" && status === "failed" && size < SIGNED) {
      layers.push({ trace: signs(2.2), stroke: theme.failed, width: 1 });
      continue;
    }
    const trace = (pen) => some.forEach(([x, y]) => SHAPES[shape](pen, x, y, plain ? size * 0.58 : size));
    const fill = shape !== "circle" && status === "idle" ? theme.muted : theme[status];
    layers.push({ trace, fill, stroke: plain || size < SIGNED ? null : theme.card, width: 1.2 });
    if (status === "idle" || size < SIGNED) continue;
    layers.push({ trace: signs(1), stroke: "#fff", width: size * 0.27 });
  }
  return layers;
}

export function paint(canvas, width, height, layers) {
  const ratio = devicePixelRatio;
  Object.assign(canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
  const pen = canvas.getContext("2d");
  pen.circle = (x, y, radius) => {
    if (radius < 1.2) return pen.rect(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
    pen.moveTo(x + radius, y);
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  };
  pen.scale(ratio, ratio);
  Object.assign(pen, { font: `700 11px ${FONT}`, textAlign: "center", lineJoin: "bevel" });
  for (const { trace, text, x, y, fill, stroke, width: lineWidth = 1, alpha = 1 } of layers) {
    Object.assign(pen, { fillStyle: fill ?? "#000", strokeStyle: stroke ?? "#000", lineWidth, globalAlpha: alpha });
    if (!trace) {
      pen.fillText(text, x, y);
      continue;
    }
    pen.beginPath();
    trace(pen);
    if (stroke) pen.stroke(); // first, so that the rims of piled marks do not hide them
    if (fill) pen.fill();
  }
}

export function toSvg(layers) {
  return layers.map(({ trace, text, x, y, fill, stroke, width, alpha }) => {
    if (!trace) return svg("text", { x, y, fill, "text-anchor": "middle", style: `font: 700 11px ${FONT}` }, text);
    let d = "";
    const short = (number) => Math.round(number * 100) / 100;
    const arc = (radius, across) => `a${radius} ${radius} 0 1 0 ${across} 0`;
    trace({
      moveTo: (x, y) => (d += `M${short(x)} ${short(y)}`),
      lineTo: (x, y) => (d += `L${short(x)} ${short(y)}`),
      closePath: () => (d += "Z"),
      circle: (x, y, r) =>
        (d += `M${short(x - r)} ${short(y)}${arc(short(r), 2 * short(r))}${arc(short(r), -2 * short(r))}`),
    });
    return svg("path", {
      d,
      fill: fill ?? "none",
      stroke,
      "stroke-width": width,
      "stroke-linejoin": "bevel",
      "paint-order": "stroke",
      opacity: alpha,
    });
  });
}

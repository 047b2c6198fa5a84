// Building the page. Text only ever goes in as text nodes or attribute values, so nothing is read as HTML.

export const $ = (selector, within = document) => within.querySelector(selector);

export const el = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element[name] = value;
    else if (value !== undefined && value !== null && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

export const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const percent = (part, whole) => `${Math.round((100 * part) / whole)}%`;

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const FONT = "system-ui, sans-serif";

export function colours() {
  const style = getComputedStyle($("#views"));
  const names = ["ink", "muted", "card", "line", "accent", "wash", "idle", "ran", "failed", "arrow"];
  return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
}

/** Runs `work` once before the next frame, however often it is asked for. */
export function oncePerFrame(work) {
  let waiting = false;
  return () => {
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() => {
      waiting = false;
      work();
    });
  };
}

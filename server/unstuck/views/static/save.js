// Saving a view as an SVG or PNG file.
import { colours, el, svg } from "./dom.js";

const MOST_PIXELS = 8000; // along a side; browsers refuse much larger canvases

export async function save(view, format) {
  const { box, parts } = view.picture();
  const [x, y, width, height] = box;
  const background = svg("rect", { x, y, width, height, fill: colours().card });
  const source = new XMLSerializer().serializeToString(
    svg("svg", { viewBox: box.join(" "), width, height }, background, parts),
  );
  // Students' code can hold control characters, which XML cannot.
  const xml = source.replace(/[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu, "\uFFFD");
  const drawing = new Blob([xml], { type: "image/svg+xml" });
  const href = URL.createObjectURL(format === "svg" ? drawing : await rasterise(drawing, width, height));
  el("a", { href, download: `${view.name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function rasterise(drawing, width, height) {
  const image = el("img", { src: URL.createObjectURL(drawing) });
  await image.decode();
  const scale = Math.min(3, MOST_PIXELS / Math.max(width, height));
  const canvas = el("canvas", { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

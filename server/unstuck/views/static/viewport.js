// Zooming and panning by wheel, drag, pinch, keys and buttons. A point (x, y) is shown at (x * k + tx, y * k + ty).
import { clamp, el } from "./dom.js";

const BUTTONS = 24; // pixels kept clear at the bottom

export class Viewport {
  k = 1;
  tx = 0;
  ty = 0;
  width = 0;
  height = 0;
  fitted = 1; // the scale at which everything fits
  untouched = true;
  #pointers = new Map();
  #travel = 0;

  /** `view` has bounds() -> [left, top, right, bottom], moved(), clicked(x, y, element), margin and maxFit. */
  constructor(stage, view) {
    Object.assign(this, { stage, view });
    const button = (text, title, onclick) => el("button", { title, "aria-label": title, onclick }, text);
    const buttons = [button("+", "Zoom in", () => this.zoom(1.5)), button("−", "Zoom out", () => this.zoom(1 / 1.5))];
    stage.append(
      el(
        "div",
        { class: "zoom" },
        buttons,
        button("Fit", "Show everything", () => this.fit()),
      ),
    );
    stage.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    stage.onpointerdown = (event) => this.#press(event);
    stage.onpointermove = (event) => this.#drag(event);
    stage.onpointerup = stage.onpointercancel = (event) => this.#release(event);
    stage.onkeydown = ({ key, ctrlKey, metaKey }) => {
      if (ctrlKey || metaKey) return;
      if (key === "+" || key === "=") this.zoom(1.5);
      if (key === "-") this.zoom(1 / 1.5);
      if (key === "0") this.fit();
    };
    new ResizeObserver(() => (this.untouched ? this.fit() : this.#measure() && view.moved())).observe(stage);
  }

  fit(bounds = this.view.bounds()) {
    if (!this.#measure()) return;
    const [left, top, right, bottom] = bounds;
    const room = (side) => Math.max(side - 2 * this.view.margin, 1);
    this.k = this.fitted = Math.min(
      room(this.width) / (right - left),
      room(this.height - BUTTONS) / (bottom - top),
      this.view.maxFit,
    );
    this.tx = (this.width - (left + right) * this.k) / 2;
    this.ty = (this.height - BUTTONS - (top + bottom) * this.k) / 2;
    this.untouched = true;
    this.view.moved();
  }

  zoom(factor, [x, y] = [this.width / 2, this.height / 2]) {
    const by = clamp(this.k * factor, this.fitted / 2, this.fitted * 200) / this.k;
    this.k *= by;
    this.pan((this.tx - x) * (by - 1), (this.ty - y) * (by - 1));
  }

  pan(dx, dy) {
    this.tx += dx;
    this.ty += dy;
    this.untouched = false;
    this.view.moved();
  }

  project([x, y]) {
    return [x * this.k + this.tx, y * this.k + this.ty];
  }

  sees(point) {
    const [x, y] = this.project(point);
    return x > 4 && y > 4 && x < this.width - 4 && y < this.height - 4;
  }

  /** Brings a point to the middle, if it is out of sight. */
  reveal(point) {
    const [x, y] = this.project(point);
    if (this.width && !this.sees(point)) this.pan(this.width / 2 - x, this.height / 2 - y);
  }

  locate(event) {
    const { left, top } = this.stage.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  #measure() {
    ({ clientWidth: this.width, clientHeight: this.height } = this.stage);
    return this.width > 0 && this.height > 0;
  }

  #wheel(event) {
    event.preventDefault();
    const speed = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002; // lines, a touchpad's pinch, pixels
    this.zoom(Math.exp(-event.deltaY * speed), this.locate(event));
  }

  #press(event) {
    if (event.button || event.target.closest("button")) return;
    if (!this.#pointers.size) this.#travel = 0;
    this.#pointers.set(event.pointerId, { at: this.locate(event), target: event.target });
    this.stage.setPointerCapture(event.pointerId);
  }

  #drag(event) {
    const pointer = this.#pointers.get(event.pointerId);
    if (!pointer) return;
    const [from, to] = [pointer.at, this.locate(event)];
    const other = [...this.#pointers.values()].find((one) => one !== pointer)?.at;
    const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    pointer.at = to;
    this.#travel += gap(from, to);
    if (other) this.zoom(gap(to, other) / (gap(from, other) || 1), other);
    else if (this.#travel > 4) this.pan(to[0] - from[0], to[1] - from[1]);
  }

  #release(event) {
    const pointer = this.#pointers.get(event.pointerId);
    this.#pointers.delete(event.pointerId);
    if (pointer && event.type === "pointerup" && this.#travel <= 4) this.view.clicked(...pointer.at, pointer.target);
  }
}

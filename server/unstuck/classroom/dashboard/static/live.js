// Feeds the linked views from the class server, and keeps the address on what is shown.
import { api, every, say } from "/static/shell.js";

const { Views } = await import(`/classes/${document.body.dataset.class}/dashboard/views.js`);

const POLL_MS = 1500;
const CHOICES_MS = 10000;
const QUICK_CLUSTERS = 6000; // snapshots; above this, the paper's clusters wait until their diagram is asked for

const views = new Views({ title: "", live: true, nothing: "Drawing the views…" });
const { state } = views;
const tidy = document.getElementById("tidy");
const address = new URLSearchParams(location.search);
let wanted = address.has("student") ? [address.get("student"), address.get("snapshot")] : null;
let watch;

/** One problem in one lesson. An answer that arrives after the teacher has moved on is dropped. */
class Watch {
  epoch = "";
  #busy = new Set();
  #restUntil = { choices: 0, paper: 0 };

  constructor(problem, lesson) {
    Object.assign(this, { problem, lesson });
  }

  async poll() {
    await this.#once("choices", () => this.#choices());
    if (this.problem !== null) await this.#once("picture", () => this.#picture());
    if (this.epoch) await Promise.all([this.#once("alerts", () => this.#alerts()), this.paper()]);
  }

  async paper() {
    const { model, level, selection } = state;
    const known = model.paper?.clusters.length ?? 0;
    const forPanel = selection?.snapshot?.index >= known && model.snapshots.length <= QUICK_CLUSTERS;
    if (!this.epoch || !(forPanel || (level === "paper" && known < model.snapshots.length))) return;
    await this.#once("paper", async () => {
      const began = performance.now();
      const { epoch, paper } = await this.#ask("paper");
      if (this !== watch || epoch !== this.epoch) return;
      this.#restUntil.paper = performance.now() + 5 * (performance.now() - began);
      views.setPaper(paper);
    });
  }

  async #once(job, work) {
    if (this !== watch || this.#busy.has(job) || performance.now() < this.#restUntil[job]) return;
    this.#busy.add(job);
    await work().finally(() => this.#busy.delete(job));
  }

  #ask(what, more = {}) {
    return api(
      `dashboard/${what}?${new URLSearchParams({ problem: this.problem ?? "", lesson: this.lesson ?? "", ...more })}`,
    );
  }

  async #choices() {
    const { lessons, problems, busiest } = await this.#ask("choices").catch((error) => {
      if (error.message.includes("lesson")) choose(this.problem, ""); // it has been deleted
      throw error;
    });
    if (this !== watch) return;
    const running = this.lesson === null && !wanted && lessons.find((lesson) => lesson.running);
    if (running) return choose(this.problem, running.id);
    this.lesson ??= "";
    if (!problems.includes(this.problem) && busiest !== this.problem) return choose(busiest, this.lesson);
    views.offer("lesson", [["", "All"], ...lessons.map(({ id, name }) => [id, name])], this.lesson, (id) =>
      choose(this.problem, id),
    );
    views.offer(
      "problem",
      problems.map((id) => [id, id]),
      this.problem,
      (id) => choose(id, this.lesson),
    );
    if (this.problem === null)
      views.wait(
        this.lesson
          ? "No snapshots yet in this lesson. The views appear as soon as a student types. For earlier work, set Lesson to All."
          : "No snapshots yet. The views appear as soon as a student who has joined starts to type.",
      );
    else this.#restUntil.choices = performance.now() + CHOICES_MS;
    history.replaceState(null, "", `?${new URLSearchParams({ problem: this.problem ?? "", lesson: this.lesson })}`);
  }

  async #picture() {
    const data = await this.#ask("picture", { epoch: this.epoch, have: this.epoch ? state.model.snapshots.length : 0 });
    if (this !== watch || data.unchanged) return;
    if (this.epoch) views.update(data);
    else views.open(data);
    this.epoch = data.epoch;
    tidy.hidden = !data.outgrown && !state.model.outOfStep;
    if (wanted && (state.selection || views.showStudent(...wanted))) wanted = null;
  }

  async #alerts() {
    const { items } = await api("alerts/queue");
    const alerts = items
      .filter((item) => item.problem === this.problem && !item.snoozed)
      .map((item) => ({
        students: item.cause === "room" ? item.students.map(({ id }) => id) : [item.id],
        reason: [item.error?.title, ...item.reasons].filter(Boolean).join("; "),
      }));
    if (this === watch && JSON.stringify(alerts) !== JSON.stringify(state.alerts)) state.change({ alerts });
  }
}

function choose(problem, lesson) {
  watch = new Watch(problem, lesson);
  state.alerts = [];
  views.wait("Drawing the views…");
  watch.poll();
}

tidy.onclick = () => {
  const { selection, model } = state;
  if (selection?.snapshot) wanted = [model.students[selection.snapshot.student].id, selection.snapshot.id];
  choose(watch.problem, watch.lesson);
};
state.listen(() => watch?.paper().catch((error) => say(error.message)));
choose(address.get("problem") || null, address.get("lesson"));
every(POLL_MS, () => (document.hidden ? null : watch.poll()));

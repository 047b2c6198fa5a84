// One problem's data, as payload.py writes it.

export class Model {
  students = [];
  snapshots = [];
  traces = [];
  flows = [];
  findings = {};
  moments = [];
  paper = null;
  #codes = new Map();

  /** Takes in a whole picture, or the snapshots that are new since the last. */
  absorb(data) {
    const key = (snapshot) => `${this.students[snapshot.student].id} ${snapshot.id}`;
    const placed = new Map(data.since ? [] : this.snapshots.map((snapshot) => [key(snapshot), snapshot.shownAt]));
    if (!data.since) {
      this.snapshots = [];
      this.traces = [];
      this.paper = data.paper ?? null;
      this.#codes.clear();
    }
    ({ students: this.students, flows: this.flows, defaultFlow: this.defaultFlow, findings: this.findings } = data);
    for (const snapshot of data.snapshots) {
      const trace = (this.traces[snapshot.student] ??= []);
      Object.assign(snapshot, { index: this.snapshots.length, step: trace.length, shownAt: placed.get(key(snapshot)) });
      trace.push(snapshot);
      this.snapshots.push(snapshot);
    }
    this.#place();
    this.#time();
  }

  /** The server may have drawn its map afresh (a restart, an erasure). What this page has shown stays put. */
  #place() {
    const known = this.snapshots.filter((snapshot) => snapshot.shownAt);
    this.outOfStep = known.some(({ at, shownAt }) => at[0] !== shownAt[0] || at[1] !== shownAt[1]);
    for (const snapshot of this.snapshots) {
      if (snapshot.shownAt) continue;
      const [x, y] = (snapshot.shownAt = snapshot.at);
      if (!this.outOfStep) continue;
      const gap = ({ at }) => (at[0] - x) ** 2 + (at[1] - y) ** 2;
      const { at, shownAt } = known.reduce((best, other) => (gap(other) < gap(best) ? other : best));
      snapshot.shownAt = [shownAt[0] + x - at[0], shownAt[1] + y - at[1]];
    }
  }

  /** Logs have dates, or seconds since the task began, or only an order. */
  #time() {
    this.clock = ["time", "elapsed", "step"].find((name) => this.snapshots.every((snapshot) => name in snapshot));
    this.moments = [...new Set(this.snapshots.map((snapshot) => snapshot[this.clock]))].sort((a, b) => a - b);
  }

  when(moment, exactly = false) {
    if (this.clock === "step") return `step ${moment + 1}`;
    if (this.clock === "time") {
      const timeStyle = exactly ? "medium" : "short";
      return new Date(moment * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle });
    }
    if (moment >= 172800) return `${Math.round(moment / 86400)} days in`;
    if (moment >= 5400) return `${Math.floor(moment / 3600)} h ${Math.floor(moment / 60) % 60} min in`;
    return `${Math.floor(moment / 60)} min ${Math.floor(moment % 60)} s in`;
  }

  /** The file that a snapshot holds, rebuilt from the edits that lead to it. */
  code(snapshot) {
    const edits = [];
    let at = snapshot;
    for (; at && !this.#codes.has(at); at = this.snapshots[at.parent]) edits.push(at.edit);
    let code = this.#codes.get(at) ?? "";
    for (const [front, middle, back] of edits.reverse())
      code = code.slice(0, front) + middle + code.slice(code.length - back);
    if (this.#codes.size > 500) this.#codes.clear();
    if (snapshot) this.#codes.set(snapshot, code);
    return code;
  }

  /** The latest snapshot of each of the student's files, as they stood at this one. */
  files(snapshot) {
    return [
      ...new Map(this.traces[snapshot.student].slice(0, snapshot.step + 1).map((one) => [one.file, one])).values(),
    ];
  }

  /** The length of the whole program at each of a student's snapshots. */
  lengths(student) {
    const files = new Map();
    return this.traces[student].map(({ file, edit: [front, middle, back] }) => {
      files.set(file, front + middle.length + back);
      return [...files.values()].reduce((sum, length) => sum + length);
    });
  }
}

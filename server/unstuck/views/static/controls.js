// The toolbar, the two sliders and the keys.
import { $, el, plural } from "./dom.js";

export function wireStudents(state) {
  const [find, hide, everyone] = ["#find", "#hide-names", "#everyone"].map((id) => $(id));
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
  const search = (partly) => {
    const names = state.model.students.map((_, student) =>
      state.history(student).length ? plain(state.name(student)) : "",
    );
    const wanted = plain(find.value);
    const exact = names.indexOf(wanted);
    const student = exact < 0 && partly ? names.findIndex((name) => name.includes(wanted)) : exact;
    find.setCustomValidity(student < 0 && partly ? "No student of that name has worked on this problem." : "");
    if (!wanted || student < 0) return partly && find.reportValidity();
    state.select({ snapshot: state.history(student).at(-1) });
    find.value = "";
    find.blur(); // so that the arrow keys walk their history
  };
  find.onkeydown = ({ key }) => key === "Enter" && search(true);
  find.oninput = ({ inputType }) =>
    !inputType || inputType === "insertReplacementText" ? search(false) : find.setCustomValidity("");

  // The switch is remembered, so that a page opened during a lesson does not put names on the projector.
  state.hideNames = hide.checked = remembered(() => localStorage.getItem("unstuck.hideNames")) === "true";
  hide.onchange = () => {
    remembered(() => localStorage.setItem("unstuck.hideNames", hide.checked));
    find.value = "";
    state.change({ hideNames: hide.checked });
  };
  everyone.onclick = () => state.change({ only: new Set() });

  let listed = "";
  state.listen(() => {
    everyone.hidden = !state.only.size;
    everyone.textContent = `Only ${plural(state.only.size, "student")} ✕`;
    const names = state.model.students.map((_, student) => state.name(student));
    if (listed !== names.join("\n")) $("#names").replaceChildren(...names.map((value) => el("option", { value })));
    listed = names.join("\n");
  });
}

/** Some browsers refuse storage to a file opened from disk. */
function remembered(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

export function wireGranularity(state) {
  const slider = $("#detail");
  slider.oninput = () => {
    const { flows, defaultFlow } = state.model;
    const stop = slider.valueAsNumber;
    const selection = state.selection?.snapshot ? state.selection : null;
    state.change({ level: stop === flows.length ? "paper" : stop === defaultFlow ? null : stop, selection });
  };
  state.listen(() => {
    if (!state.model.flows.length) return;
    const name = state.level === "paper" ? "the paper's clusters" : plural(state.flow.nodes.length, "stage");
    Object.assign(slider, { max: state.model.flows.length, value: state.flowNumber, ariaValueText: name });
    $("#detail-name").textContent = name;
  });
}

const REPLAY_MS = 20000;

/** The slider steps through the moments at which anything happened, so nights and weekends take no room. */
export function wireTimeline(state) {
  const [slider, play] = [$("#moment"), $("#play")];
  let timer = null;
  const go = (stop) =>
    state.change({ until: stop < state.model.moments.length - 1 ? state.model.moments[stop] : Infinity });
  const pause = () => {
    clearInterval(timer);
    timer = null;
    play.textContent = "Replay";
  };
  slider.oninput = () => {
    pause();
    go(slider.valueAsNumber);
  };
  play.onclick = () => {
    if (timer) return pause();
    const { model } = state;
    const [from, began] = [state.until === Infinity ? 0 : slider.valueAsNumber, performance.now()];
    const perStop = Math.min(REPLAY_MS / model.moments.length, 600);
    go(from);
    play.textContent = "Pause";
    timer = setInterval(
      () => {
        if (state.model === model && state.until !== Infinity)
          go(from + Math.floor((performance.now() - began) / perStop));
        else pause();
      },
      80 + model.snapshots.length / 60,
    );
  };
  state.listen(() => {
    const { model, until, traces, shown } = state;
    if (!model.moments.length) return;
    const stop = Math.max(
      0,
      model.moments.findLastIndex((moment) => moment <= until),
    );
    const when = model.when(model.moments[stop]);
    Object.assign(slider, { max: model.moments.length - 1, value: stop, ariaValueText: when });
    const students = plural(traces.filter((trace) => trace.length).length, "student");
    $("#moment-name").textContent = `${students} · ${plural(shown.size, "snapshot")} · ${when}`;
  });
}

export function wireKeys(state) {
  const walks = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };
  addEventListener("keydown", (event) => {
    if (event.target.matches("select, input:not([type=checkbox])") || event.altKey || event.ctrlKey || event.metaKey)
      return;
    if (event.key === "Escape") state.select(null);
    // Up and down are left to scroll the code in the panel, unless a view has the focus.
    const steps = walks[event.key] ?? (event.target.closest(".stage") && { ArrowUp: -1, ArrowDown: 1 }[event.key]);
    if (!steps || !state.selection?.snapshot) return;
    event.preventDefault();
    state.walk(steps);
  });
}

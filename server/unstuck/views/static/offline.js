// The report: every problem is already in the file.
import { Views } from "./app.js";
import { $ } from "./dom.js";

const report = JSON.parse($("#data").textContent);
const views = new Views({ ...report, nothing: "This log holds no snapshots, so there is nothing to draw." });

function openProblem(id) {
  const problem = report.problems.find((one) => one.id === id) ?? report.problems[0];
  if (!problem) return views.open({ students: [], snapshots: [], flows: [], findings: {} });
  views.offer(
    "problem",
    report.problems.map((one) => [one.id, one.id || "(unnamed)"]),
    problem.id,
    openProblem,
  );
  const lessons = problem.lessons.length > 1 ? problem.lessons.map((name, n) => [String(n), name || "(none)"]) : [];
  views.offer("lesson", [["", "All"], ...lessons], "", (lesson) => {
    const inLesson = lesson ? (snapshot) => problem.lessonOf[snapshot.index] === Number(lesson) : null;
    views.state.change({ inLesson, selection: null });
  });
  views.open(problem);
}

const asked = new URLSearchParams(location.hash.slice(1));
openProblem(asked.get("problem"));
views.showStudent(asked.get("student"), asked.get("snapshot"));

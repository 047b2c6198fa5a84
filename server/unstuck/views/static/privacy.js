// With names hidden, they must not show up in the code either: students sign it, and name things after themselves.

const literally = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

function namePattern(students) {
  const words = students.flatMap(({ name }) => name.split(/[\s,.@-]+/)).filter((word) => new Blob([word]).size >= 3);
  // A short name such as Ann or Lin counts only as a whole word, or it would be found inside "Scanner" and "println".
  const patterns = [...new Set(words)].map((word) => (/^\w{3,4}$/.test(word) ? `(?<![a-z])${word}(?![a-z])` : literally(word)));
  return new RegExp(patterns.sort((a, b) => b.length - a.length).join("|") || "(?!)", "giu");
}

const classPatterns = new WeakMap();

/** Text from a student's work, fit to show: without its author's name, or any classmate's between quotes. */
export function discreet(state, text, author) {
  if (!state.hideNames) return text;
  const { students } = state.model;
  if (!classPatterns.has(students)) classPatterns.set(students, namePattern(students));
  const anyone = classPatterns.get(students);
  if (author === undefined) return text.replace(anyone, "•••");
  return text.replace(/"[^"\n]*"?/g, (quoted) => quoted.replace(anyone, "•••")).replace(namePattern([students[author]]), "•••");
}

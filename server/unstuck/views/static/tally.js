// Counting students, runs and moves in a flow, over the snapshots that the filters and the time slider show.

export function tallyRuns(snapshots) {
  const tally = { students: new Set(), snapshots: 0, ran: 0, failed: 0 };
  for (const { student, passed } of snapshots) {
    tally.students.add(student);
    tally.snapshots += 1;
    if (passed !== undefined) tally[passed ? "ran" : "failed"] += 1;
  }
  return tally;
}

/** For each node its runs and how many students are there now; for each "tail head", how many made that move. */
export function tallyFlow(state) {
  const { nodes, nodeOf } = state.flow;
  const members = nodes.map(() => []);
  for (const snapshot of state.shown) members[nodeOf[snapshot.index]]?.push(snapshot);
  const tallies = members.map((snapshots) => ({ ...tallyRuns(snapshots), here: 0 }));
  const moves = new Map();
  state.traces.forEach((_, student) => {
    const route = state.route(student);
    if (route.length) tallies[route.at(-1)].here += 1;
    for (const move of new Set(movesOf(route))) moves.set(move, (moves.get(move) ?? 0) + 1);
  });
  return { nodes: tallies, moves };
}

export const movesOf = (route) => route.slice(1).map((head, n) => `${route[n]} ${head}`);

"""Mining pairs of a broken program and its fix from a log of students' compiles."""

"""Snapshots of students' code: their model, the rule that takes them, their store, and ProgSnap2 in and out."""

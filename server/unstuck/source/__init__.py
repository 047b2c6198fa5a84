"""Text, positions, edits, tokens, syntax and scopes."""

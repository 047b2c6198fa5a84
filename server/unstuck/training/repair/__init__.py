"""Training and evaluation of ACNPR, the edit patterns and the ranker."""

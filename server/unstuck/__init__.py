"""Unstuck: help for students and staff of first courses in C and Java."""

"""Propose, verify and rank fixes."""

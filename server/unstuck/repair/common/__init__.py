"""Rules that hold for C and Java alike."""

from unstuck.repair.common import (
    braces,
    branches,
    characters,
    comments,
    naming,
    parentheses,
    punctuation,
    quotes,
    spelling,
)
from unstuck.repair.site import proposer_of

propose = proposer_of(
    characters.full_width,
    characters.stray,
    comments.markers,
    quotes.unclosed,
    quotes.split,
    quotes.outside,
    quotes.wrong_kind,
    punctuation.expected,
    punctuation.separators,
    punctuation.listed_with_semicolons,
    punctuation.one_token,
    punctuation.bracket_kinds,
    punctuation.thousands,
    punctuation.operators,
    parentheses.unbalanced,
    parentheses.condition,
    braces.missing_close,
    braces.missing_open,
    braces.extra_close,
    branches.with_condition,
    branches.lost_else,
    spelling.keywords,
    naming.in_two_parts,
    naming.begins_with_a_digit,
    naming.reserved,
)

propose_for_warning = proposer_of(quotes.wrong_kind, punctuation.operators)
"""Slips that gcc lets pass with a warning."""

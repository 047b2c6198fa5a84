"""Rules for C: edits that need the whole file or the meaning of a message."""

from unstuck.repair.c import arrays, declarations, declare, expressions, functions, habits, includes, names, placement
from unstuck.repair.site import proposer_of

propose = proposer_of(
    includes.missing,
    includes.malformed,
    names.misspelt,
    names.unquoted,
    names.unknown_type,
    names.members,
    declare.undeclared,
    declarations.twice,
    declarations.constant,
    declarations.list_slips,
    arrays.spelling,
    arrays.sizes,
    arrays.dimensions,
    arrays.assigned_whole,
    functions.prototypes,
    functions.returns,
    functions.results,
    functions.calls,
    functions.parameters,
    expressions.assignments,
    expressions.operands,
    expressions.conversions,
    habits.java_printing,
    habits.streams,
    habits.length,
    habits.mathematics,
    placement.loose_statements,
)

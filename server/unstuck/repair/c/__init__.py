"""Rules for C: edits that need the whole file or the meaning of a message."""

from unstuck.repair.c import arrays, declarations, declare, expressions, functions, includes, names, placement
from unstuck.repair.site import proposer_of

propose = proposer_of(
    includes.missing,
    includes.malformed,
    names.misspelt,
    names.foreign,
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
    functions.prototypes,
    functions.returns,
    functions.results,
    functions.calls,
    functions.parameters,
    expressions.assignments,
    expressions.operands,
    expressions.conversions,
    placement.loose_statements,
)

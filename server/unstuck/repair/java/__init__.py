"""Java fixes that need the whole file or javac's message. Each rule answers the errors with certain javac keys."""

from collections.abc import Iterator, Sequence

from unstuck.compilers.diagnostic import Diagnostic
from unstuck.repair.candidate import Candidate
from unstuck.repair.java import calls, classes, conversions, declaring, grammar, members, names, operators, returns
from unstuck.repair.java.site import Rule, Site
from unstuck.source.document import Document

_LEAST_PRIOR = 0.04
# By the start of the key, without "compiler.err.".
_RULES: dict[str | tuple[str, ...], Rule] = {
    ("cant.resolve", "doesnt.exist"): names.unknown_name,
    "cant.deref": members.primitive_member,
    "array.req.but.found": members.not_an_array,
    "report.access": members.private_member,
    ("var.might.not.have.been.initialized", "var.not.initialized"): declaring.uninitialised,
    "already.defined": declaring.declared_twice,
    "missing.ret.stmt": returns.missing_return,
    "invalid.meth.decl.ret.type.req": returns.missing_return_type,
    ("void.not.allowed.here", "illegal.initializer.for.type.void"): returns.void_used,
    "unreachable.stmt": returns.unreachable,
    "prob.found.req": conversions.incompatible,
    "illegal.initializer.for.type": conversions.list_for_single,
    "int.number.too.large": conversions.too_large,
    "foreach.not.applicable.to.type": conversions.not_iterable,
    "abstract.cant.be.instantiated": conversions.abstract_created,
    "cant.apply.symbol": calls.wrong_arguments,
    ("operator.cant.be.applied", "incomparable.types"): operators.bad_operands,
    ("unexpected.type", "type.found.req"): operators.not_a_variable,
    ("non-static.cant.be.ref", "encl.class.required"): classes.static_context,
    ("cant.assign.val.to", "var.might.already.be.assigned", "final.parameter"): classes.final_assigned,
    "unreported.exception": classes.unreported_exception,
    "class.public.should.be.in.file": classes.wrong_file_name,
    ("does.not.override.abstract", "method.does.not.override"): classes.not_overridden,
    ("override.", "static.methods.cannot.be.annotated"): classes.cannot_override,
    ("intf.expected.here", "no.intf.expected"): classes.wrong_inheritance,
    "missing.meth.body": classes.missing_body,
    ("cant.resolve", "ret.outside.meth"): classes.header_ended_early,
    "invalid.meth.decl": grammar.slips,
}


def propose(document: Document, error: Diagnostic, errors: Sequence[Diagnostic]) -> Iterator[Candidate]:
    site, key = Site(document, error, errors), error.code.removeprefix("compiler.err.")
    # The keys of syntax errors are many, and change from one JDK to the next.
    for rule in [rule for keys, rule in _RULES.items() if key.startswith(keys)] or [grammar.slips]:
        yield from (candidate for candidate in rule(site) if candidate.edits and candidate.prior >= _LEAST_PRIOR)

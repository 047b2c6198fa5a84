"""What an editor may set, at start-up or later."""

from __future__ import annotations

from dataclasses import dataclass, field

from unstuck.course import HELP_LEVELS, HelpLevel
from unstuck.errors import UnstuckError
from unstuck.languages import LANGUAGES


@dataclass(frozen=True)
class Settings:
    help: HelpLevel = "fix"
    compilers: dict[str, str] = field(default_factory=dict)
    proposers: tuple[str, ...] | None = None
    file_status: bool = False
    """Whether the editor has a status item to show each file's state in."""


def read_help(value: object) -> HelpLevel:
    for level in HELP_LEVELS:
        if value == level:
            return level
    raise UnstuckError(f'The setting "help" must be "fix", "hint" or "off", not {value!r}.')


def read_settings(options: object) -> Settings:
    """From `initializationOptions`. Lua cannot tell an empty table from an empty list, so either means no value."""
    options = options or {}
    if not isinstance(options, dict):
        raise UnstuckError("The initialization options must be an object.")
    compilers, proposers = options.get("compilers") or {}, options.get("proposers")
    if not isinstance(compilers, dict) or not all(
        language in LANGUAGES and isinstance(command, str) for language, command in compilers.items()
    ):
        raise UnstuckError(f'The setting "compilers" must map {" or ".join(LANGUAGES)} to a command.')
    if proposers is not None and not (isinstance(proposers, list) and all(isinstance(p, str) for p in proposers)):
        raise UnstuckError('The setting "proposers" must be a list of names.')
    return Settings(
        help=read_help(options.get("help") or "fix"),
        compilers={language: command for language, command in compilers.items() if command},
        proposers=None if proposers is None else tuple(proposers),
        file_status=bool(options.get("fileStatus")),
    )

from typer.testing import CliRunner

from unstuck.cli.main import COMMANDS, build

WORDS = (
    "mine",
    "review",
    "simulate",
    "train simulator",
    "train examples",
    "train repair",
    "train ranker",
    "evaluate repair",
)


def unstuck(*arguments, keys=None):
    """Run a command in this process and return what it printed."""
    app = build({words: COMMANDS[words] for words in WORDS})
    result = CliRunner().invoke(app, [str(argument) for argument in arguments], input=keys, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout

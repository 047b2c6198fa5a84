"""`unstuck serve`."""

from typing import Annotated

import typer


def serve(stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True) -> None:
    """Start the language server on standard input and output. Editors run this for you."""
    from importlib.metadata import version

    from unstuck.lsp import server

    server.serve(version("unstuck"))

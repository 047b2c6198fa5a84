"""`unstuck serve`."""

from typing import Annotated

import typer

from unstuck.lsp.launch import launch


def serve(stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True) -> None:
    """Start the language server on standard input and output. Editors run this for you."""
    launch()

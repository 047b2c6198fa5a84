"""`unstuck serve`."""

import gc
from typing import Annotated

import typer


def serve(stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True) -> None:
    """Start the language server on standard input and output. Editors run this for you."""
    # Importing the protocol's types makes many objects and no garbage, so collecting then, or them later, is waste.
    gc.disable()
    from importlib.metadata import version

    from unstuck.lsp import server

    gc.freeze()
    gc.enable()
    server.serve(version("unstuck"))

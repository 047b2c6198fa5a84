"""Starts the language server with as little work as it takes, since a student is waiting."""

import gc


def launch() -> None:
    # Importing the protocol's types makes many objects and no garbage, so collecting then, or them later, is waste.
    gc.disable()
    from importlib.metadata import version

    from unstuck.lsp.server import serve

    gc.freeze()
    gc.enable()
    serve(version("unstuck"))

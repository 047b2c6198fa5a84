"""Recording in the language server: snapshots, uploads, and the commands that a student steers them with."""

from unstuck.lsp.recording.hooks import Recording

__all__ = ["Recording"]

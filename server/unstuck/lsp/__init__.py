"""The language server: the protocol is converted here, and every decision about the editor is made here."""

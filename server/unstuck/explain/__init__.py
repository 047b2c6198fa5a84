"""Plain-language explanations of compiler messages, of slips that compile, and of how a run ended."""

"""The teaching assistants' live queue of who needs help."""

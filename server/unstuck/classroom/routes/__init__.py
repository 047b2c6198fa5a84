"""The HTTP routes for joining, uploading and running a class."""

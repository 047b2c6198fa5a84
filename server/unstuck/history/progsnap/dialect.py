"""The marks of our own exports, which the reader and the writer share."""

TOOL = "Unstuck"
EXPORT_PROPERTY = "X-UnstuckExport"  # in the metadata: the version of the layout
EXPORT_VERSION = 1
RESEARCH_COLUMN = "X-Research"
NAME_COLUMN = "X-Name"

"""ProgSnap2, the field's format for programming process data."""

"""Names, abbreviations and CAS numbers."""

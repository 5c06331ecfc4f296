"""The kind of relation between two nominals, after LCC-SRN (Badulescu and Srikanth, 2007)."""

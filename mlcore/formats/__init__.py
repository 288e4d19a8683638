"""Reads and writes scenes as links and as files, and reads uploaded tables."""

"""Lessons: captioned scenes that are stepped through. docs/lessons.md describes their files."""

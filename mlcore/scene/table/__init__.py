"""The samples as a table to type and paste in."""

"""Scenes on their way in and out: links, scene files and uploaded tables."""

"""The controls and pieces of layout that pages share."""

"""What runs under every page: the visit, its edits, its address and its storage."""

"""Computes each result once for all visitors, within the server's cores and memory."""

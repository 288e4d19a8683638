"""What is computed from any fitted model: scores, tuning, comparison and export."""

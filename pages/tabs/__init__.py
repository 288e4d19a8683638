"""The tabs that every model has, beside the plot."""

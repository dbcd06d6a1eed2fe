"""Each family of metrics: its rows of the table, and its typed functions."""

"""Adapters for other people's harnesses. Each module imports its own host, and no other."""

"""A small, made-up corpus for trying kg."""

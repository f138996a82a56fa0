"""Readers: a file in, typed batches out. Nothing here knows the database."""

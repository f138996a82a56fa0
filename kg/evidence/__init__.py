"""The evidence behind a pair: sentences, topics and reports."""

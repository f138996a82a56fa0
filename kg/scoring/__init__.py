"""Measures of a pair: plain functions of arrays, with no database."""

"""Testing a ranking on the years after a cut."""

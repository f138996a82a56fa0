"""From typed terms to paths, regions and a ranking."""

"""What the algorithms share: running sums, and the search for the best cut of a ranking."""

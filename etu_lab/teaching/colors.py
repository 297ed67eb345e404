"""What each colour means, all through the course. The hues are seaborn's colour-blind palette."""

__all__ = ["ETU", "FAINT", "GREY", "INK", "OTHER", "POSITIVE", "PU"]

PU = "#0173b2"  # blue: Population Utility, and a threshold tuned for it
ETU = "#d55e00"  # vermilion: Expected Test Utility, and the top k chosen for it
POSITIVE = "#029e73"  # green: positive cases
OTHER = "#a8509a"  # purple, darkened to be legible as text: any further series
INK = "#22272e"  # text, and a curve that belongs to neither side
GREY = "#6e7781"  # negative cases, the cut at 0.5, reference lines
FAINT = "#d8dde3"  # guides, and fills behind the data

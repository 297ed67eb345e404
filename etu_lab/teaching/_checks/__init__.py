"""The exercises' answers and usual mistakes: `lessonNN.EXERCISES` for each lesson."""

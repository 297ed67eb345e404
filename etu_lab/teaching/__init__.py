"""What the lessons are made with: explorers, figure style and exercise checks."""

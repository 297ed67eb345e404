"""What the algorithms share: the confusion matrix, the families of metrics, and best cuts."""

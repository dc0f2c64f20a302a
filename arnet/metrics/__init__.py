"""Each video's scores, and the metrics of them. Every metric is defined here, once."""

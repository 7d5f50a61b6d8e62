"""From scores to answers: evaluation, clusters, significance and pictures."""

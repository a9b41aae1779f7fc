// Follows every dependency of a checked graph.

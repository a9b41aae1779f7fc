// Numbers the tasks of a checked graph.

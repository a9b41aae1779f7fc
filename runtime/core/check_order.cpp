// Which tasks of a checked graph come before which.

// Finds unordered uses of the same data.

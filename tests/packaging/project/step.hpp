// A header beside the graph, which its prologue includes.
#pragma once

inline long step(long k) { return k; }

// Runs, checks and reports the routines for positive definite matrices.
#pragma once

namespace furl::la::tool {

class Job;

void run_potrf(Job& job);
void run_potrs(Job& job);
void run_posv(Job& job);

}  // namespace furl::la::tool

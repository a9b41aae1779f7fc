proof_dep = isl_dep

"""The search for claims with vectors and matrices: lemmas for a proof, and small exact counterexamples."""

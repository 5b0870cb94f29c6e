"""Decides each step of a document, in stages that hand on plain data.

`discourse` finds what each formula is for, and `scopes` what is in force there. `obligations` states a step
with its scope, `proofs` puts it to the kernel, and `policy` turns the `evidence` against it into a status.
Floating point (`sampling`, `trials`) chooses what to ask; only `suspect` rests on it.
"""

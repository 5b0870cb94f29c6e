"""Decides each step of a document, in stages that hand on plain data.

`context` finds what each formula is for, and what is in force there. `obligations` states a step with its
scope, `proofs` puts it to the kernel, and `policy` says which of the evidence of `blame` makes it a slip.
Floating point (`trials`) chooses what to ask; only `suspect` rests on it.
"""

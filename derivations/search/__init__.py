"""Untrusted search: it proposes proofs, points, roots and repairs, and the kernel checks each."""

"""A step with its scope, and the claims in the kernel's terms that would give it."""

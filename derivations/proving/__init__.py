"""A claim put to the kernel, and what users see of the ruling."""

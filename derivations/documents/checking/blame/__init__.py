"""What speaks for a slip in a step that was not proved, and how that is said."""

"""What each formula is for, and what is in force where it stands."""

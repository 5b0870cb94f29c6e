"""Works out what each relation sign claims in its context, and puts that to the kernel."""

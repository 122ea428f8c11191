"""What `ablate` and `check` share: the experiment file, its labelled pairs or whole tasks, and their answers."""

"""What each command does. A module declares its own on a `Commands`, and `registry` gathers them."""

"""What each command does. A module declares its own on a `Commands`, and `service.conversation` gathers them."""

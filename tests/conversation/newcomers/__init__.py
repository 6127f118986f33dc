"""What tripped tries as a new user would. The messages are model-written."""

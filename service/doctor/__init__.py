"""`darkdiaries doctor`: each setting, tried against the real thing."""

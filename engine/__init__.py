"""The rules of the games. Pure: no clock, no I/O, no wording, and only the standard library."""

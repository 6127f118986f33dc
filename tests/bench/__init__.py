"""The benchmark: the real `darkdiaries` command against stand-in providers on loopback. It needs Linux's /proc."""

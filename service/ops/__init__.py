"""What an operator needs: health, status, mending, backups and the doctor."""


class Refused(Exception):
    """An operator's request that was not carried out. Its text says why."""

"""Let a player's prompt come at another time on one date."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("players", sa.Column("once_on", sa.Date()))
    op.add_column("players", sa.Column("once_minute", sa.Integer()))

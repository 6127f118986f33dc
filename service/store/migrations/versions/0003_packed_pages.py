"""Give an old page a place for its compressed data."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("pages", sa.Column("packed", sa.LargeBinary()))

"""First schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "account",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=True),
        sa.Column("is_admin", sa.Boolean(), nullable=False),
        sa.Column("first_signed_in_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("is_unproven", sa.Boolean(), nullable=False),
        sa.Column("login_epoch", sa.Integer(), nullable=False),
        sa.Column("deactivated_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_account")),
        sa.UniqueConstraint("email", name=op.f("uq_account_email")),
    )
    op.create_table(
        "case_term",
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("term", sa.LargeBinary(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("project_id", "term", "number", name=op.f("pk_case_term")),
        sqlite_with_rowid=False,
    )
    with op.batch_alter_table("case_term", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_case_term_project_id_number_term"), ["project_id", "number", "term"], unique=False
        )

    op.create_table(
        "job",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("kind", sa.String(length=20), nullable=False),
        sa.Column("queue", sa.Text(), nullable=False),
        sa.Column("backlog", sa.Boolean(), nullable=False),
        sa.Column("subject_id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=True),
        sa.Column("state", sa.String(length=20), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("tries_left", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("sent_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_job")),
        sa.UniqueConstraint("subject_id", "kind", name=op.f("uq_job_subject_id_kind")),
    )
    with op.batch_alter_table("job", schema=None) as batch_op:
        batch_op.create_index("ix_job_by_kind", ["project_id", "state", "kind", "created_at"], unique=False)
        batch_op.create_index("ix_job_by_time", ["project_id", "state", "created_at", "id"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_job_queue_backlog_due_at"), ["queue", "backlog", "due_at"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_job_queue_state_backlog_due_at"),
            ["queue", "state", "backlog", "due_at"],
            unique=False,
            sqlite_where=sa.text("state != 'done'"),
            postgresql_where=sa.text("state != 'done'"),
        )

    op.create_table(
        "project",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_project")),
        sa.UniqueConstraint("name_key", name=op.f("uq_project_name_key")),
    )
    op.create_table(
        "secret",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_secret")),
    )
    op.create_table(
        "speech_tally",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("audio_s", sa.Double(), nullable=False),
        sa.Column("work_s", sa.Double(), nullable=False),
        sa.Column("latest_factor", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_speech_tally")),
    )
    op.create_table(
        "strike",
        sa.Column("key", sa.String(length=64), nullable=False),
        sa.Column("forgotten_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_strike")),
    )
    with op.batch_alter_table("strike", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_strike_forgotten_at"), ["forgotten_at"], unique=False)

    op.create_table(
        "worker_report",
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("queues", sa.Text(), nullable=False),
        sa.Column("models", sa.JSON(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("reported_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("host", "queues", name=op.f("pk_worker_report")),
    )
    op.create_table(
        "analysis",
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("asked", sa.JSON(), nullable=False),
        sa.Column("reads_done", sa.Integer(), nullable=False),
        sa.Column("reads_asked", sa.Integer(), nullable=False),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("folder", sa.Text(), nullable=True),
        sa.Column("checksums", sa.JSON(), nullable=True),
        sa.Column("made", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_analysis_project_id")),
        sa.PrimaryKeyConstraint("project_id", name=op.f("pk_analysis")),
    )
    op.create_table(
        "api_token",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("token_hash", sa.String(length=64), nullable=False),
        sa.Column("user_id", sa.String(length=32), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("used_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name=op.f("fk_api_token_user_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_api_token")),
        sa.UniqueConstraint("token_hash", name=op.f("uq_api_token_token_hash")),
    )
    with op.batch_alter_table("api_token", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_api_token_user_id"), ["user_id"], unique=False)

    op.create_table(
        "audit_entry",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("actor_id", sa.String(length=32), nullable=True),
        sa.Column("action", sa.String(length=20), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=True),
        sa.Column("subject_id", sa.String(length=32), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["actor_id"], ["account.id"], name=op.f("fk_audit_entry_actor_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_audit_entry")),
    )
    with op.batch_alter_table("audit_entry", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_audit_entry_action_created_at_id"), ["action", "created_at", "id"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_audit_entry_actor_id_action_created_at_id"),
            ["actor_id", "action", "created_at", "id"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_audit_entry_project_id_action_created_at_id"),
            ["project_id", "action", "created_at", "id"],
            unique=False,
        )
        batch_op.create_index("ix_audit_entry_subject", ["subject_id", "actor_id"], unique=False)

    op.create_table(
        "bookmark",
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("reader_id", sa.String(length=32), nullable=False),
        sa.Column("lane", sa.Integer(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("changes", sa.BigInteger(), nullable=False),
        sa.Column("washed_out", sa.DateTime(timezone=True), nullable=False),
        sa.Column("holds", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_bookmark_project_id")),
        sa.ForeignKeyConstraint(["reader_id"], ["account.id"], name=op.f("fk_bookmark_reader_id")),
        sa.PrimaryKeyConstraint("project_id", "reader_id", "lane", name=op.f("pk_bookmark")),
    )
    op.create_table(
        "hold_decision",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("user_id", sa.String(length=32), nullable=False),
        sa.Column("verdict", sa.String(length=20), nullable=False),
        sa.Column("device", sa.Text(), nullable=True),
        sa.Column("width_px", sa.Integer(), nullable=False),
        sa.Column("height_px", sa.Integer(), nullable=False),
        sa.Column("rectangles", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_hold_decision_project_id")),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name=op.f("fk_hold_decision_user_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_hold_decision")),
    )
    with op.batch_alter_table("hold_decision", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_hold_decision_project_id"), ["project_id"], unique=False)

    op.create_table(
        "identity",
        sa.Column("user_id", sa.String(length=32), nullable=False),
        sa.Column("issuer", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name=op.f("fk_identity_user_id")),
        sa.PrimaryKeyConstraint("user_id", name=op.f("pk_identity")),
        sa.UniqueConstraint("issuer", "subject", name=op.f("uq_identity_issuer_subject")),
    )
    op.create_table(
        "import_run",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("erase_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("ending", sa.String(length=20), nullable=True),
        sa.Column("dry_run", sa.Boolean(), nullable=False),
        sa.Column("scan_pixels", sa.Boolean(), nullable=False),
        sa.Column("report", sa.JSON(), nullable=True),
        sa.Column("imported", sa.Integer(), nullable=False),
        sa.Column("held", sa.Integer(), nullable=False),
        sa.Column("settled", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_import_run_project_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_import_run")),
    )
    with op.batch_alter_table("import_run", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_import_run_erase_at"), ["erase_at"], unique=False)
        batch_op.create_index(batch_op.f("ix_import_run_project_id"), ["project_id"], unique=False)

    op.create_table(
        "login",
        sa.Column("token_hash", sa.String(length=64), nullable=False),
        sa.Column("user_id", sa.String(length=32), nullable=False),
        sa.Column("means", sa.String(length=20), nullable=False),
        sa.Column("browser", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name=op.f("fk_login_user_id")),
        sa.PrimaryKeyConstraint("token_hash", name=op.f("pk_login")),
    )
    with op.batch_alter_table("login", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_login_user_id"), ["user_id"], unique=False)

    op.create_table(
        "mail",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("user_id", sa.String(length=32), nullable=False),
        sa.Column("kind", sa.String(length=20), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("token_hash", sa.String(length=64), nullable=True),
        sa.Column("link_expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("sent_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name=op.f("fk_mail_user_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_mail")),
        sa.UniqueConstraint("token_hash", name=op.f("uq_mail_token_hash")),
    )
    with op.batch_alter_table("mail", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_mail_user_id"), ["user_id"], unique=False)

    op.create_table(
        "mask",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("device_key", sa.String(length=64), nullable=False),
        sa.Column("width_px", sa.Integer(), nullable=False),
        sa.Column("height_px", sa.Integer(), nullable=False),
        sa.Column("rectangles", sa.JSON(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_mask_project_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_mask")),
        sa.UniqueConstraint(
            "project_id",
            "device_key",
            "width_px",
            "height_px",
            name=op.f("uq_mask_project_id_device_key_width_px_height_px"),
        ),
    )
    op.create_table(
        "member",
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("user_id", sa.String(length=32), nullable=False),
        sa.Column("role", sa.String(length=20), nullable=False),
        sa.Column("pseudonym", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("country", sa.String(length=2), nullable=True),
        sa.Column("languages", sa.JSON(), nullable=False),
        sa.Column("level", sa.String(length=20), nullable=True),
        sa.Column("years", sa.Integer(), nullable=True),
        sa.Column("profile_given_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("voice_released", sa.Boolean(), nullable=False),
        sa.Column("terms_version", sa.Integer(), nullable=True),
        sa.Column("practised_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("cap", sa.Integer(), nullable=True),
        sa.Column("qualified", sa.Boolean(), nullable=True),
        sa.Column("excluded_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("withdrawn_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("removed_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_member_project_id")),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name=op.f("fk_member_user_id")),
        sa.PrimaryKeyConstraint("project_id", "user_id", name=op.f("pk_member")),
    )
    with op.batch_alter_table("member", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_member_user_id"), ["user_id"], unique=False)

    op.create_table(
        "open_batch",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_open_batch_project_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_open_batch")),
    )
    op.create_table(
        "patient",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("source_key", sa.String(length=64), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_patient_project_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_patient")),
        sa.UniqueConstraint("project_id", "source_key", name=op.f("uq_patient_project_id_source_key")),
    )
    op.create_table(
        "plan",
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("is_applied", sa.Boolean(), nullable=False),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=False),
        sa.Column("changes", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_plan_project_id")),
        sa.PrimaryKeyConstraint("project_id", name=op.f("pk_plan")),
    )
    op.create_table(
        "project_link",
        sa.Column("user_id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("token_hash", sa.String(length=64), nullable=True),
        sa.Column("proves_address", sa.Boolean(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("opened_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name=op.f("fk_project_link_user_id")),
        sa.PrimaryKeyConstraint("user_id", "project_id", name=op.f("pk_project_link")),
        sa.UniqueConstraint("token_hash", name=op.f("uq_project_link_token_hash")),
    )
    op.create_table(
        "protocol_version",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.Column("published_by_id", sa.String(length=32), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_protocol_version_project_id")),
        sa.ForeignKeyConstraint(
            ["published_by_id"], ["account.id"], name=op.f("fk_protocol_version_published_by_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_protocol_version")),
        sa.UniqueConstraint("project_id", "version", name=op.f("uq_protocol_version_project_id_version")),
    )
    op.create_table(
        "reader_exclusion",
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("reader_id", sa.String(length=32), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_reader_exclusion_project_id")),
        sa.ForeignKeyConstraint(["reader_id"], ["account.id"], name=op.f("fk_reader_exclusion_reader_id")),
        sa.PrimaryKeyConstraint("project_id", "reader_id", name=op.f("pk_reader_exclusion")),
    )
    op.create_table(
        "release",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("format", sa.Text(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("folder", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("progress", sa.JSON(), nullable=True),
        sa.Column("key", sa.Text(), nullable=True),
        sa.Column("size_bytes", sa.BigInteger(), nullable=True),
        sa.Column("sha256", sa.String(length=64), nullable=True),
        sa.Column("reads", sa.Integer(), nullable=True),
        sa.Column("contents", sa.JSON(), nullable=True),
        sa.Column("downloaded_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("recalled_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("deleted_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_release_project_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_release")),
    )
    with op.batch_alter_table("release", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_release_project_id"), ["project_id"], unique=False)

    op.create_table(
        "seen_prior",
        sa.Column("case_id", sa.Text(), nullable=False),
        sa.Column("reader_id", sa.String(length=32), nullable=False),
        sa.ForeignKeyConstraint(["reader_id"], ["account.id"], name=op.f("fk_seen_prior_reader_id")),
        sa.PrimaryKeyConstraint("case_id", "reader_id", name=op.f("pk_seen_prior")),
    )
    op.create_table(
        "sheet_column",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(length=20), nullable=False),
        sa.Column("showable", sa.Boolean(), nullable=False),
        sa.Column("releasable", sa.Boolean(), nullable=False),
        sa.Column("public_key", sa.Boolean(), nullable=False),
        sa.Column("samples", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_sheet_column_project_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_sheet_column")),
        sa.UniqueConstraint("project_id", "key", name=op.f("uq_sheet_column_project_id_key")),
    )
    op.create_table(
        "sign_in_link",
        sa.Column("token_hash", sa.String(length=64), nullable=False),
        sa.Column("user_id", sa.String(length=32), nullable=False),
        sa.Column("reusable", sa.Boolean(), nullable=False),
        sa.Column("by_operator", sa.Boolean(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name=op.f("fk_sign_in_link_user_id")),
        sa.PrimaryKeyConstraint("token_hash", name=op.f("pk_sign_in_link")),
        sa.UniqueConstraint("user_id", name=op.f("uq_sign_in_link_user_id")),
    )
    op.create_table(
        "terms_acceptance",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("user_id", sa.String(length=32), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_terms_acceptance_project_id")),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name=op.f("fk_terms_acceptance_user_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_terms_acceptance")),
    )
    with op.batch_alter_table("terms_acceptance", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_terms_acceptance_project_id_user_id"), ["project_id", "user_id"], unique=False
        )

    op.create_table(
        "terms_version",
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("version", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("texts", sa.JSON(), nullable=False),
        sa.Column("published_by_id", sa.String(length=32), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_terms_version_project_id")),
        sa.ForeignKeyConstraint(
            ["published_by_id"], ["account.id"], name=op.f("fk_terms_version_published_by_id")
        ),
        sa.PrimaryKeyConstraint("project_id", "version", name=op.f("pk_terms_version")),
    )
    op.create_table(
        "turns",
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("reader_id", sa.String(length=32), nullable=False),
        sa.Column("taken", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_turns_project_id")),
        sa.ForeignKeyConstraint(["reader_id"], ["account.id"], name=op.f("fk_turns_reader_id")),
        sa.PrimaryKeyConstraint("project_id", "reader_id", name=op.f("pk_turns")),
    )
    op.create_table(
        "voice_choice",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("user_id", sa.String(length=32), nullable=False),
        sa.Column("released", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_voice_choice_project_id")),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name=op.f("fk_voice_choice_user_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_voice_choice")),
    )
    with op.batch_alter_table("voice_choice", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_voice_choice_project_id_user_id"), ["project_id", "user_id"], unique=False
        )

    op.create_table(
        "withdrawal",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("user_id", sa.String(length=32), nullable=False),
        sa.Column("entered_by_id", sa.String(length=32), nullable=False),
        sa.Column("reads", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("erased_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("acknowledged_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["entered_by_id"], ["account.id"], name=op.f("fk_withdrawal_entered_by_id")),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_withdrawal_project_id")),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name=op.f("fk_withdrawal_user_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_withdrawal")),
        sa.UniqueConstraint("user_id", "project_id", name=op.f("uq_withdrawal_user_id_project_id")),
    )
    with op.batch_alter_table("withdrawal", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_withdrawal_project_id"), ["project_id"], unique=False)

    op.create_table(
        "import_input",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("import_id", sa.String(length=32), nullable=False),
        sa.Column("kind", sa.String(length=20), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.String(length=64), nullable=False),
        sa.Column("size_bytes", sa.BigInteger(), nullable=False),
        sa.Column("received_bytes", sa.BigInteger(), nullable=False),
        sa.Column("whole", sa.Boolean(), nullable=False),
        sa.Column("mapping", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(["import_id"], ["import_run.id"], name=op.f("fk_import_input_import_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_import_input")),
        sa.UniqueConstraint("import_id", "fingerprint", name=op.f("uq_import_input_import_id_fingerprint")),
    )
    with op.batch_alter_table("import_input", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_import_input_import_id_kind"), ["import_id", "kind"], unique=False
        )

    op.create_table(
        "import_line",
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("import_id", sa.String(length=32), nullable=False),
        sa.Column("input_id", sa.String(length=32), nullable=True),
        sa.Column("file", sa.Text(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["import_id"], ["import_run.id"], name=op.f("fk_import_line_import_id")),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_import_line")),
    )
    with op.batch_alter_table("import_line", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_import_line_import_id"), ["import_id"], unique=False)

    op.create_table(
        "model_read",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("case_id", sa.String(length=32), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("protocol_version_id", sa.String(length=32), nullable=False),
        sa.Column("digest", sa.String(length=64), nullable=False),
        sa.Column("is_whole", sa.Boolean(), nullable=False),
        sa.Column("reasoning", sa.JSON(), nullable=False),
        sa.Column("answers", sa.JSON(), nullable=False),
        sa.Column("boxes", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_model_read_project_id")),
        sa.ForeignKeyConstraint(
            ["protocol_version_id"], ["protocol_version.id"], name=op.f("fk_model_read_protocol_version_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_model_read")),
        sa.UniqueConstraint("case_id", "digest", name=op.f("uq_model_read_case_id_digest")),
    )
    with op.batch_alter_table("model_read", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_model_read_project_id_id_case_id"), ["project_id", "id", "case_id"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_model_read_project_id_model_id"), ["project_id", "model", "id"], unique=False
        )

    op.create_table(
        "release_reader",
        sa.Column("release_id", sa.String(length=32), nullable=False),
        sa.Column("user_id", sa.String(length=32), nullable=False),
        sa.Column("reads", sa.Integer(), nullable=False),
        sa.Column("with_voice", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["release_id"], ["release.id"], name=op.f("fk_release_reader_release_id")),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name=op.f("fk_release_reader_user_id")),
        sa.PrimaryKeyConstraint("release_id", "user_id", name=op.f("pk_release_reader")),
    )
    with op.batch_alter_table("release_reader", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_release_reader_user_id"), ["user_id"], unique=False)

    op.create_table(
        "study",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("patient_id", sa.String(length=32), nullable=False),
        sa.Column("source_key", sa.String(length=64), nullable=False),
        sa.Column("day", sa.Date(), nullable=True),
        sa.Column("time_of_day_s", sa.Double(), nullable=True),
        sa.Column("rank", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["patient_id"], ["patient.id"], name=op.f("fk_study_patient_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_study")),
        sa.UniqueConstraint("patient_id", "source_key", name=op.f("uq_study_patient_id_source_key")),
    )
    op.create_table(
        "reading_case",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("study_id", sa.String(length=32), nullable=False),
        sa.Column("source_key", sa.String(length=64), nullable=False),
        sa.Column("source_name", sa.Text(), nullable=False),
        sa.Column("is_planned", sa.Boolean(), nullable=False),
        sa.Column("begun_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_reading_case_project_id")),
        sa.ForeignKeyConstraint(["study_id"], ["study.id"], name=op.f("fk_reading_case_study_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_reading_case")),
        sa.UniqueConstraint("project_id", "number", name=op.f("uq_reading_case_project_id_number")),
        sa.UniqueConstraint("project_id", "source_key", name=op.f("uq_reading_case_project_id_source_key")),
    )
    with op.batch_alter_table("reading_case", schema=None) as batch_op:
        batch_op.create_index("ix_case_by_planning", ["project_id", "is_planned", "number"], unique=False)
        batch_op.create_index(batch_op.f("ix_reading_case_study_id"), ["study_id"], unique=False)

    op.create_table(
        "series",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("study_id", sa.String(length=32), nullable=False),
        sa.Column("source_key", sa.String(length=64), nullable=False),
        sa.Column("number", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["study_id"], ["study.id"], name=op.f("fk_series_study_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_series")),
        sa.UniqueConstraint("study_id", "source_key", name=op.f("uq_series_study_id_source_key")),
    )
    op.create_table(
        "assignment",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("case_id", sa.String(length=32), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("reader_id", sa.String(length=32), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("state", sa.String(length=20), nullable=False),
        sa.Column("purpose", sa.String(length=20), nullable=False),
        sa.Column("level", sa.String(length=20), nullable=True),
        sa.Column("exclusion", sa.Text(), nullable=True),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("queued", sa.Boolean(), nullable=False),
        sa.Column("reserved", sa.Boolean(), nullable=False),
        sa.Column("last_seen_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["reading_case.id"], name=op.f("fk_assignment_case_id")),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_assignment_project_id")),
        sa.ForeignKeyConstraint(["reader_id"], ["account.id"], name=op.f("fk_assignment_reader_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_assignment")),
        sa.UniqueConstraint(
            "case_id", "reader_id", "round", name=op.f("uq_assignment_case_id_reader_id_round")
        ),
    )
    with op.batch_alter_table("assignment", schema=None) as batch_op:
        batch_op.create_index("ix_assignment_by_state", ["project_id", "state", "purpose"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_assignment_project_id_reader_id_last_seen_at"),
            ["project_id", "reader_id", "last_seen_at"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_assignment_project_id_reader_id_state_queued_position"),
            ["project_id", "reader_id", "state", "queued", "position"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_assignment_project_id_state_expires_at"),
            ["project_id", "state", "expires_at"],
            unique=False,
        )
        batch_op.create_index(
            "ix_assignment_volumes", ["project_id", "reader_id", "state", "purpose"], unique=False
        )

    op.create_table(
        "comparison",
        sa.Column("case_id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("state", sa.String(length=20), nullable=True),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("reads", sa.Integer(), nullable=False),
        sa.Column("disputed", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["reading_case.id"], name=op.f("fk_comparison_case_id")),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_comparison_project_id")),
        sa.PrimaryKeyConstraint("case_id", name=op.f("pk_comparison")),
    )
    with op.batch_alter_table("comparison", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_comparison_project_id_state_position"),
            ["project_id", "state", "position"],
            unique=False,
        )

    op.create_table(
        "image",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("case_id", sa.String(length=32), nullable=False),
        sa.Column("series_id", sa.String(length=32), nullable=False),
        sa.Column("source_key", sa.String(length=64), nullable=False),
        sa.Column("source_sha256", sa.String(length=64), nullable=False),
        sa.Column("source_name", sa.Text(), nullable=False),
        sa.Column("source_path", sa.Text(), nullable=False),
        sa.Column("sheet_keys", sa.JSON(), nullable=False),
        sa.Column("position", sa.Double(), nullable=False),
        sa.Column("instance_number", sa.Double(), nullable=False),
        sa.Column("modality", sa.Text(), nullable=True),
        sa.Column("width_px", sa.Integer(), nullable=False),
        sa.Column("height_px", sa.Integer(), nullable=False),
        sa.Column("frames", sa.Integer(), nullable=False),
        sa.Column("geometry", sa.JSON(), nullable=False),
        sa.Column("header", sa.JSON(), nullable=False),
        sa.Column("display", sa.JSON(), nullable=False),
        sa.Column("frame_order", sa.JSON(), nullable=False),
        sa.Column("has_exact", sa.Boolean(), nullable=False),
        sa.Column("checksums", sa.LargeBinary(), nullable=False),
        sa.Column("hold", sa.Text(), nullable=True),
        sa.Column("device_key", sa.String(length=64), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["reading_case.id"], name=op.f("fk_image_case_id")),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_image_project_id")),
        sa.ForeignKeyConstraint(["series_id"], ["series.id"], name=op.f("fk_image_series_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_image")),
        sa.UniqueConstraint("project_id", "source_key", name=op.f("uq_image_project_id_source_key")),
        sa.UniqueConstraint("project_id", "source_sha256", name=op.f("uq_image_project_id_source_sha256")),
    )
    with op.batch_alter_table("image", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_image_case_id"), ["case_id"], unique=False)
        batch_op.create_index(
            "ix_image_held",
            ["project_id", "case_id"],
            unique=False,
            postgresql_where=sa.text("hold IS NOT NULL"),
            sqlite_where=sa.text("hold IS NOT NULL"),
        )
        batch_op.create_index(
            "ix_image_holds",
            ["project_id", "hold", "case_id"],
            unique=False,
            postgresql_where=sa.text("hold IS NOT NULL"),
            sqlite_where=sa.text("hold IS NOT NULL"),
        )
        batch_op.create_index(batch_op.f("ix_image_series_id"), ["series_id"], unique=False)
        batch_op.create_index("ix_image_source_name", ["project_id", "source_name"], unique=False)

    op.create_table(
        "reference_case",
        sa.Column("case_id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("purpose", sa.String(length=20), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["reading_case.id"], name=op.f("fk_reference_case_case_id")),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_reference_case_project_id")),
        sa.PrimaryKeyConstraint("case_id", name=op.f("pk_reference_case")),
    )
    with op.batch_alter_table("reference_case", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_reference_case_project_id_purpose_position"),
            ["project_id", "purpose", "position"],
            unique=False,
        )

    op.create_table(
        "ruling",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("case_id", sa.String(length=32), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("reviewer_id", sa.String(length=32), nullable=False),
        sa.Column("protocol_version_id", sa.String(length=32), nullable=False),
        sa.Column("answers", sa.JSON(), nullable=False),
        sa.Column("undecidable", sa.Boolean(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("letters", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["reading_case.id"], name=op.f("fk_ruling_case_id")),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_ruling_project_id")),
        sa.ForeignKeyConstraint(
            ["protocol_version_id"], ["protocol_version.id"], name=op.f("fk_ruling_protocol_version_id")
        ),
        sa.ForeignKeyConstraint(["reviewer_id"], ["account.id"], name=op.f("fk_ruling_reviewer_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_ruling")),
        sa.UniqueConstraint("case_id", "number", name=op.f("uq_ruling_case_id_number")),
    )
    with op.batch_alter_table("ruling", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_ruling_project_id"), ["project_id"], unique=False)

    op.create_table(
        "slots",
        sa.Column("case_id", sa.String(length=32), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("asked", sa.Integer(), nullable=False),
        sa.Column("tie_breaks", sa.Integer(), nullable=False),
        sa.Column("wanted", sa.Integer(), nullable=False),
        sa.Column("free", sa.Integer(), nullable=False),
        sa.Column("kept_for", sa.Integer(), nullable=False),
        sa.Column("changed", sa.BigInteger(), nullable=False),
        sa.CheckConstraint("free BETWEEN 0 AND wanted", name=op.f("ck_slots_free")),
        sa.ForeignKeyConstraint(["case_id"], ["reading_case.id"], name=op.f("fk_slots_case_id")),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_slots_project_id")),
        sa.PrimaryKeyConstraint("case_id", "round", name=op.f("pk_slots")),
    )
    with op.batch_alter_table("slots", schema=None) as batch_op:
        batch_op.create_index("ix_slots_by_room", ["project_id", "free", "wanted"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_slots_project_id_changed"), ["project_id", "changed"], unique=False
        )
        batch_op.create_index(
            batch_op.f("ix_slots_project_id_kept_for_position"),
            ["project_id", "kept_for", "position"],
            unique=False,
            postgresql_where=sa.text("free > 0"),
            sqlite_where=sa.text("free > 0"),
        )

    op.create_table(
        "hold_decision_image",
        sa.Column("decision_id", sa.String(length=32), nullable=False),
        sa.Column("image_id", sa.String(length=32), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("done", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["decision_id"], ["hold_decision.id"], name=op.f("fk_hold_decision_image_decision_id")
        ),
        sa.ForeignKeyConstraint(["image_id"], ["image.id"], name=op.f("fk_hold_decision_image_image_id")),
        sa.PrimaryKeyConstraint("decision_id", "image_id", name=op.f("pk_hold_decision_image")),
    )
    with op.batch_alter_table("hold_decision_image", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_hold_decision_image_image_id"), ["image_id"], unique=False)

    op.create_table(
        "image_cells",
        sa.Column("image_id", sa.String(length=32), nullable=False),
        sa.Column("cells", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["image_id"], ["image.id"], name=op.f("fk_image_cells_image_id")),
        sa.PrimaryKeyConstraint("image_id", name=op.f("pk_image_cells")),
    )
    op.create_table(
        "read",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("assignment_id", sa.String(length=32), nullable=False),
        sa.Column("case_id", sa.String(length=32), nullable=False),
        sa.Column("reader_id", sa.String(length=32), nullable=False),
        sa.Column("protocol_version_id", sa.String(length=32), nullable=False),
        sa.Column("state", sa.String(length=20), nullable=False),
        sa.Column("prior_study_ids", sa.JSON(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("handed_out_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("language", sa.Text(), nullable=True),
        sa.Column("shown", sa.JSON(), nullable=True),
        sa.Column("answers", sa.JSON(), nullable=False),
        sa.Column("submitted_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("record_format", sa.Integer(), nullable=True),
        sa.Column("duration_s", sa.Double(), nullable=True),
        sa.Column("files", sa.JSON(), nullable=False),
        sa.Column("kept_fixations", sa.JSON(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["assignment_id"], ["assignment.id"], name=op.f("fk_read_assignment_id")),
        sa.ForeignKeyConstraint(["case_id"], ["reading_case.id"], name=op.f("fk_read_case_id")),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_read_project_id")),
        sa.ForeignKeyConstraint(
            ["protocol_version_id"], ["protocol_version.id"], name=op.f("fk_read_protocol_version_id")
        ),
        sa.ForeignKeyConstraint(["reader_id"], ["account.id"], name=op.f("fk_read_reader_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_read")),
        sa.UniqueConstraint("assignment_id", name=op.f("uq_read_assignment_id")),
    )
    with op.batch_alter_table("read", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_read_case_id"), ["case_id"], unique=False)
        batch_op.create_index("ix_read_durations", ["project_id", "reader_id", "duration_s"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_read_project_id_reader_id_number"),
            ["project_id", "reader_id", "number"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_read_project_id_reader_id_submitted_at"),
            ["project_id", "reader_id", "submitted_at"],
            unique=False,
        )
        batch_op.create_index(
            batch_op.f("ix_read_project_id_submitted_at"), ["project_id", "submitted_at"], unique=False
        )

    op.create_table(
        "skip",
        sa.Column("assignment_id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("reason", sa.String(length=20), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["assignment_id"], ["assignment.id"], name=op.f("fk_skip_assignment_id")),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_skip_project_id")),
        sa.PrimaryKeyConstraint("assignment_id", name=op.f("pk_skip")),
    )
    with op.batch_alter_table("skip", schema=None) as batch_op:
        batch_op.create_index("ix_skip_by_reason", ["project_id", "reason"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_skip_project_id_created_at"), ["project_id", "created_at"], unique=False
        )

    op.create_table(
        "answer_version",
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("author_id", sa.String(length=32), nullable=True),
        sa.Column("english", sa.Text(), nullable=True),
        sa.Column("english_author_id", sa.String(length=32), nullable=True),
        sa.Column("stale", sa.Boolean(), nullable=False),
        sa.Column("is_redaction", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["author_id"], ["account.id"], name=op.f("fk_answer_version_author_id")),
        sa.ForeignKeyConstraint(
            ["english_author_id"], ["account.id"], name=op.f("fk_answer_version_english_author_id")
        ),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_answer_version_read_id")),
        sa.PrimaryKeyConstraint("read_id", "key", "number", name=op.f("pk_answer_version")),
    )
    op.create_table(
        "assessment",
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("unchecked", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("reader_id", sa.String(length=32), nullable=False),
        sa.Column("submitted_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_assessment_read_id")),
        sa.PrimaryKeyConstraint("read_id", name=op.f("pk_assessment")),
    )
    with op.batch_alter_table("assessment", schema=None) as batch_op:
        batch_op.create_index("ix_assessment_by_reader", ["project_id", "reader_id", "flagged"], unique=False)
        batch_op.create_index(
            "ix_assessment_by_time", ["project_id", "flagged", "submitted_at"], unique=False
        )

    op.create_table(
        "caption",
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("sha256", sa.String(length=64), nullable=False),
        sa.Column("text", sa.Text(), nullable=True),
        sa.Column("times", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_caption_read_id")),
        sa.PrimaryKeyConstraint("read_id", name=op.f("pk_caption")),
    )
    op.create_table(
        "chunk",
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("take_id", sa.String(length=32), nullable=False),
        sa.Column("seq", sa.Integer(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_chunk_read_id")),
        sa.PrimaryKeyConstraint("read_id", "take_id", "seq", name=op.f("pk_chunk")),
    )
    op.create_table(
        "digest",
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("stamp", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_digest_read_id")),
        sa.PrimaryKeyConstraint("read_id", "part", name=op.f("pk_digest")),
    )
    op.create_table(
        "flag",
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("kind", sa.String(length=20), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.Column("moments", sa.JSON(), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("reader_id", sa.String(length=32), nullable=False),
        sa.Column("submitted_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_flag_read_id")),
        sa.PrimaryKeyConstraint("read_id", "kind", name=op.f("pk_flag")),
    )
    with op.batch_alter_table("flag", schema=None) as batch_op:
        batch_op.create_index("ix_flag_by_reader", ["project_id", "reader_id", "kind"], unique=False)
        batch_op.create_index("ix_flag_by_time", ["project_id", "kind", "submitted_at"], unique=False)

    op.create_table(
        "language_choice",
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("chosen_by_id", sa.String(length=32), nullable=False),
        sa.ForeignKeyConstraint(
            ["chosen_by_id"], ["account.id"], name=op.f("fk_language_choice_chosen_by_id")
        ),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_language_choice_read_id")),
        sa.PrimaryKeyConstraint("read_id", name=op.f("pk_language_choice")),
    )
    op.create_table(
        "rating",
        sa.Column("verdict", sa.String(length=20), nullable=False),
        sa.Column("scores", sa.JSON(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("corrected_reasoning", sa.JSON(), nullable=False),
        sa.Column("corrected_answers", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("text_cleared", sa.Boolean(), nullable=False),
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("case_id", sa.String(length=32), nullable=False),
        sa.Column("reviewer_id", sa.String(length=32), nullable=False),
        sa.Column("read_id", sa.String(length=32), nullable=True),
        sa.Column("model_read_id", sa.String(length=32), nullable=True),
        sa.Column("protocol_version_id", sa.String(length=32), nullable=False),
        sa.Column("is_whole", sa.Boolean(), nullable=False),
        sa.Column("transcript_id", sa.String(length=32), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.CheckConstraint("(read_id IS NULL) <> (model_read_id IS NULL)", name=op.f("ck_rating_one_author")),
        sa.ForeignKeyConstraint(["model_read_id"], ["model_read.id"], name=op.f("fk_rating_model_read_id")),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_rating_project_id")),
        sa.ForeignKeyConstraint(
            ["protocol_version_id"], ["protocol_version.id"], name=op.f("fk_rating_protocol_version_id")
        ),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_rating_read_id")),
        sa.ForeignKeyConstraint(["reviewer_id"], ["account.id"], name=op.f("fk_rating_reviewer_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_rating")),
        sa.UniqueConstraint("model_read_id", "reviewer_id", name=op.f("uq_rating_model_read_id_reviewer_id")),
        sa.UniqueConstraint("read_id", "reviewer_id", name=op.f("uq_rating_read_id_reviewer_id")),
    )
    with op.batch_alter_table("rating", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_rating_project_id_reviewer_id"), ["project_id", "reviewer_id"], unique=False
        )

    op.create_table(
        "rating_claim",
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("case_id", sa.String(length=32), nullable=False),
        sa.Column("reviewer_id", sa.String(length=32), nullable=False),
        sa.Column("read_id", sa.String(length=32), nullable=True),
        sa.Column("model_read_id", sa.String(length=32), nullable=True),
        sa.Column("protocol_version_id", sa.String(length=32), nullable=False),
        sa.Column("is_whole", sa.Boolean(), nullable=False),
        sa.Column("transcript_id", sa.String(length=32), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.CheckConstraint(
            "(read_id IS NULL) <> (model_read_id IS NULL)", name=op.f("ck_rating_claim_one_author")
        ),
        sa.ForeignKeyConstraint(
            ["model_read_id"], ["model_read.id"], name=op.f("fk_rating_claim_model_read_id")
        ),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_rating_claim_project_id")),
        sa.ForeignKeyConstraint(
            ["protocol_version_id"], ["protocol_version.id"], name=op.f("fk_rating_claim_protocol_version_id")
        ),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_rating_claim_read_id")),
        sa.ForeignKeyConstraint(["reviewer_id"], ["account.id"], name=op.f("fk_rating_claim_reviewer_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_rating_claim")),
        sa.UniqueConstraint(
            "model_read_id", "reviewer_id", name=op.f("uq_rating_claim_model_read_id_reviewer_id")
        ),
        sa.UniqueConstraint("read_id", "reviewer_id", name=op.f("uq_rating_claim_read_id_reviewer_id")),
    )
    with op.batch_alter_table("rating_claim", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_rating_claim_project_id_reviewer_id"), ["project_id", "reviewer_id"], unique=False
        )

    op.create_table(
        "redaction",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("start_s", sa.Double(), nullable=False),
        sa.Column("end_s", sa.Double(), nullable=False),
        sa.Column("words_start_s", sa.Double(), nullable=False),
        sa.Column("words_end_s", sa.Double(), nullable=False),
        sa.Column("author_id", sa.String(length=32), nullable=False),
        sa.Column("audio_key", sa.Text(), nullable=False),
        sa.Column("audio_sha256", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["author_id"], ["account.id"], name=op.f("fk_redaction_author_id")),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_redaction_read_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_redaction")),
        sa.UniqueConstraint("read_id", "number", name=op.f("uq_redaction_read_id_number")),
    )
    op.create_table(
        "ruling_read",
        sa.Column("ruling_id", sa.String(length=32), nullable=False),
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("letter", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_ruling_read_read_id")),
        sa.ForeignKeyConstraint(["ruling_id"], ["ruling.id"], name=op.f("fk_ruling_read_ruling_id")),
        sa.PrimaryKeyConstraint("ruling_id", "read_id", name=op.f("pk_ruling_read")),
    )
    with op.batch_alter_table("ruling_read", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_ruling_read_read_id"), ["read_id"], unique=False)

    op.create_table(
        "score",
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("purpose", sa.String(length=20), nullable=False),
        sa.Column("asked", sa.Integer(), nullable=False),
        sa.Column("correct", sa.Integer(), nullable=False),
        sa.Column("marks", sa.JSON(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("failed", sa.Boolean(), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.Column("reader_id", sa.String(length=32), nullable=False),
        sa.Column("submitted_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_score_read_id")),
        sa.PrimaryKeyConstraint("read_id", name=op.f("pk_score")),
    )
    with op.batch_alter_table("score", schema=None) as batch_op:
        batch_op.create_index(
            "ix_score_totals", ["project_id", "reader_id", "purpose", "asked", "correct"], unique=False
        )

    op.create_table(
        "take",
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("checksums", sa.LargeBinary(), nullable=False),
        sa.Column("start_s", sa.Double(), nullable=False),
        sa.Column("end_s", sa.Double(), nullable=False),
        sa.Column("codec", sa.Text(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("time_origin_ms", sa.Double(), nullable=True),
        sa.Column("input_latency_ms", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_take_read_id")),
        sa.PrimaryKeyConstraint("read_id", "id", name=op.f("pk_take")),
    )
    op.create_table(
        "take_tally",
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("take_id", sa.String(length=32), nullable=False),
        sa.Column("last_seq", sa.Integer(), nullable=False),
        sa.Column("chunks", sa.Integer(), nullable=False),
        sa.Column("size_bytes", sa.Integer(), nullable=False),
        sa.Column("entries", sa.Integer(), nullable=False),
        sa.Column("last_sample", sa.Integer(), nullable=False),
        sa.Column("sent_samples", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_take_tally_read_id")),
        sa.PrimaryKeyConstraint("read_id", "take_id", name=op.f("pk_take_tally")),
    )
    op.create_table(
        "transcript",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("is_current", sa.Boolean(), nullable=False),
        sa.Column("pinned", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("source", sa.String(length=20), nullable=False),
        sa.Column("language", sa.Text(), nullable=True),
        sa.Column("no_speech", sa.Boolean(), nullable=False),
        sa.Column("awaiting_translation", sa.Boolean(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("aligner", sa.Text(), nullable=True),
        sa.Column("pointer_method", sa.Text(), nullable=False),
        sa.Column("pointer_lag_s", sa.Double(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_transcript_read_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_transcript")),
        sa.UniqueConstraint("read_id", "version", name=op.f("uq_transcript_read_id_version")),
    )
    with op.batch_alter_table("transcript", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_transcript_read_id"),
            ["read_id"],
            unique=True,
            sqlite_where=sa.text("is_current"),
            postgresql_where=sa.text("is_current"),
        )

    op.create_table(
        "verify_claim",
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("reviewer_id", sa.String(length=32), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.ForeignKeyConstraint(
            ["read_id"], ["read.id"], name=op.f("fk_verify_claim_read_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["reviewer_id"], ["account.id"], name=op.f("fk_verify_claim_reviewer_id")),
        sa.PrimaryKeyConstraint("read_id", name=op.f("pk_verify_claim")),
    )
    with op.batch_alter_table("verify_claim", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_verify_claim_reviewer_id"), ["reviewer_id"], unique=False)

    op.create_table(
        "verify_entry",
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("outcome", sa.String(length=20), nullable=False),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.Column("awaiting_translation", sa.Boolean(), nullable=False),
        sa.Column("reader_id", sa.String(length=32), nullable=False),
        sa.Column("submitted_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.ForeignKeyConstraint(
            ["read_id"], ["read.id"], name=op.f("fk_verify_entry_read_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("read_id", name=op.f("pk_verify_entry")),
    )
    with op.batch_alter_table("verify_entry", schema=None) as batch_op:
        batch_op.create_index(
            "ix_verify_entry_in_order",
            [
                "project_id",
                "language",
                "outcome",
                "flagged",
                "submitted_at",
                "read_id",
                "reader_id",
                "awaiting_translation",
            ],
            unique=False,
        )

    op.create_table(
        "verify_pass",
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("reviewer_id", sa.String(length=32), nullable=False),
        sa.Column("project_id", sa.String(length=32), nullable=False),
        sa.ForeignKeyConstraint(
            ["read_id"], ["read.id"], name=op.f("fk_verify_pass_read_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["reviewer_id"], ["account.id"], name=op.f("fk_verify_pass_reviewer_id")),
        sa.PrimaryKeyConstraint("read_id", "reviewer_id", name=op.f("pk_verify_pass")),
    )
    with op.batch_alter_table("verify_pass", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_verify_pass_reviewer_id"), ["reviewer_id"], unique=False)

    op.create_table(
        "correction",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("based_on_id", sa.String(length=32), nullable=False),
        sa.Column("author_id", sa.String(length=32), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["author_id"], ["account.id"], name=op.f("fk_correction_author_id")),
        sa.ForeignKeyConstraint(["based_on_id"], ["transcript.id"], name=op.f("fk_correction_based_on_id")),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_correction_read_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_correction")),
        sa.UniqueConstraint("read_id", "number", name=op.f("uq_correction_read_id_number")),
    )
    op.create_table(
        "segment",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("transcript_id", sa.String(length=32), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("start_s", sa.Double(), nullable=False),
        sa.Column("end_s", sa.Double(), nullable=False),
        sa.Column("stage", sa.Text(), nullable=True),
        sa.Column("field", sa.Text(), nullable=True),
        sa.Column("pointer", sa.JSON(), nullable=True),
        sa.Column("gaze", sa.JSON(), nullable=True),
        sa.Column("views", sa.JSON(), nullable=True),
        sa.Column("words", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["transcript_id"], ["transcript.id"], name=op.f("fk_segment_transcript_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_segment")),
        sa.UniqueConstraint("transcript_id", "number", name=op.f("uq_segment_transcript_id_number")),
    )
    op.create_table(
        "unverifiable",
        sa.Column("obstacle", sa.String(length=20), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("transcript_id", sa.String(length=32), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("reviewer_id", sa.String(length=32), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_unverifiable_read_id")),
        sa.ForeignKeyConstraint(["reviewer_id"], ["account.id"], name=op.f("fk_unverifiable_reviewer_id")),
        sa.ForeignKeyConstraint(
            ["transcript_id"], ["transcript.id"], name=op.f("fk_unverifiable_transcript_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_unverifiable")),
    )
    with op.batch_alter_table("unverifiable", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_unverifiable_read_id"), ["read_id"], unique=False)
        batch_op.create_index(
            batch_op.f("ix_unverifiable_transcript_id_revision"), ["transcript_id", "revision"], unique=False
        )

    op.create_table(
        "verification",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("read_id", sa.String(length=32), nullable=False),
        sa.Column("transcript_id", sa.String(length=32), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("reviewer_id", sa.String(length=32), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["read_id"], ["read.id"], name=op.f("fk_verification_read_id")),
        sa.ForeignKeyConstraint(["reviewer_id"], ["account.id"], name=op.f("fk_verification_reviewer_id")),
        sa.ForeignKeyConstraint(
            ["transcript_id"], ["transcript.id"], name=op.f("fk_verification_transcript_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_verification")),
        sa.UniqueConstraint(
            "transcript_id",
            "revision",
            "reviewer_id",
            name=op.f("uq_verification_transcript_id_revision_reviewer_id"),
        ),
    )
    with op.batch_alter_table("verification", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_verification_read_id"), ["read_id"], unique=False)

    op.create_table(
        "translation",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("segment_id", sa.String(length=32), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("is_current", sa.Boolean(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("stale", sa.Boolean(), nullable=False),
        sa.Column("source", sa.String(length=20), nullable=False),
        sa.Column("author_id", sa.String(length=32), nullable=True),
        sa.Column("model", sa.Text(), nullable=True),
        sa.Column("checked", sa.Boolean(), nullable=False),
        sa.Column("flags", sa.JSON(), nullable=False),
        sa.Column("origin_start_s", sa.Double(), nullable=True),
        sa.Column("origin_end_s", sa.Double(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["author_id"], ["account.id"], name=op.f("fk_translation_author_id")),
        sa.ForeignKeyConstraint(["segment_id"], ["segment.id"], name=op.f("fk_translation_segment_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_translation")),
        sa.UniqueConstraint("segment_id", "version", name=op.f("uq_translation_segment_id_version")),
    )
    with op.batch_alter_table("translation", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("ix_translation_segment_id"),
            ["segment_id"],
            unique=True,
            sqlite_where=sa.text("is_current"),
            postgresql_where=sa.text("is_current"),
        )

CREATE TABLE destinations (
    id           TEXT PRIMARY KEY,
    after_event  BIGINT NOT NULL,
    send_at      BIGINT NOT NULL,
    message_id   TEXT NOT NULL,
    composed_at  BIGINT NOT NULL,
    failures     INTEGER NOT NULL,
    delivered_at BIGINT NOT NULL,
    failed_at    BIGINT NOT NULL,
    problem      TEXT NOT NULL,
    message      {bytes}
);

CREATE TABLE notices (
    id           {serial},
    destination  TEXT NOT NULL,
    kind         TEXT NOT NULL,
    operation_id BIGINT NOT NULL,
    due_at       BIGINT NOT NULL,
    expires_at   BIGINT NOT NULL,
    giver        TEXT NOT NULL,
    receiver     TEXT NOT NULL
);

CREATE INDEX notices_due ON notices (destination, due_at);

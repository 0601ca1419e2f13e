CREATE TABLE clients (
    name         TEXT PRIMARY KEY,
    token_digest {bytes} UNIQUE,
    token_hint   TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    issued_at    BIGINT NOT NULL,
    revoked_at   BIGINT NOT NULL
);

CREATE TABLE users (
    name          TEXT PRIMARY KEY,
    folded_name   TEXT NOT NULL UNIQUE,
    role          TEXT NOT NULL,
    disabled      BOOLEAN NOT NULL DEFAULT FALSE,
    password_hash TEXT NOT NULL DEFAULT '',
    created_at    BIGINT NOT NULL DEFAULT 0,
    signed_in_at  BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE user_tokens (
    digest     {bytes} PRIMARY KEY,
    kind       TEXT NOT NULL,
    user_name  TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
) {clustered};

CREATE INDEX user_tokens_user ON user_tokens (user_name);

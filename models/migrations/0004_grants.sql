CREATE TABLE grants (
    server           TEXT PRIMARY KEY,
    url_digest       {bytes} NOT NULL,
    connected_by     TEXT NOT NULL,
    connected_at     BIGINT NOT NULL,
    token_url        TEXT NOT NULL,
    resource         TEXT NOT NULL,
    client_id        TEXT NOT NULL,
    client_secret    TEXT NOT NULL,
    auth_style       INTEGER NOT NULL,
    access_token     TEXT NOT NULL,
    refresh_token    TEXT NOT NULL,
    issued_at        BIGINT NOT NULL,
    expires_at       BIGINT NOT NULL,
    refreshing_until BIGINT NOT NULL
);

CREATE TABLE grant_requests (
    state_digest {bytes} PRIMARY KEY,
    server       TEXT NOT NULL,
    actor        TEXT NOT NULL,
    expires_at   BIGINT NOT NULL,
    callback     TEXT NOT NULL,
    finished     BOOLEAN NOT NULL,
    problem      TEXT NOT NULL
);

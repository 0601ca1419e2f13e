CREATE TABLE tool_records (
    server     TEXT NOT NULL,
    name       TEXT NOT NULL,
    position   INTEGER NOT NULL,
    listed     BOOLEAN NOT NULL,
    floor      TEXT NOT NULL,
    idempotent BOOLEAN NOT NULL,
    changed_at BIGINT NOT NULL,
    definition {bytes} NOT NULL,
    reviewed   {bytes},
    PRIMARY KEY (server, name)
);

CREATE TABLE tool_settings (
    server     TEXT NOT NULL,
    tool       TEXT NOT NULL,
    client     TEXT NOT NULL,
    action     TEXT NOT NULL,
    class      TEXT NOT NULL,
    repeats    TEXT NOT NULL,
    idempotent BOOLEAN,
    watch      BOOLEAN,
    PRIMARY KEY (server, tool, client)
);

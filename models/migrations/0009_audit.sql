CREATE TABLE seals (
    id     {id},
    after  BIGINT NOT NULL,
    count  BIGINT NOT NULL,
    at     BIGINT NOT NULL,
    digest {bytes} NOT NULL,
    hash   {bytes} NOT NULL,
    links  {bytes}
);

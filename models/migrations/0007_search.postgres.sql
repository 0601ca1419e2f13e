-- Words are split and folded before they are stored, so no parser or dictionary is involved.
CREATE FUNCTION log_words(words TEXT) RETURNS TSVECTOR LANGUAGE SQL IMMUTABLE COST 1000
    AS $$ SELECT array_to_tsvector(array_remove(string_to_array(words, ' '), '')) $$;

-- A short pending list keeps both its flushes and every search short.
CREATE INDEX log_blocks_words ON log_blocks USING gin (log_words(words)) WITH (gin_pending_list_limit = 256);

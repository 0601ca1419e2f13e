-- Words are split and folded before they are stored, so the simplest tokenizer will do.
CREATE VIRTUAL TABLE log_words USING fts4 (content="log_blocks", words, order=DESC, matchinfo=fts3);

CREATE TRIGGER log_words_added AFTER INSERT ON log_blocks BEGIN
    INSERT INTO log_words (docid, words) VALUES (new.id, new.words);
END;

CREATE TRIGGER log_words_removed BEFORE DELETE ON log_blocks BEGIN
    DELETE FROM log_words WHERE docid = old.id;
END;

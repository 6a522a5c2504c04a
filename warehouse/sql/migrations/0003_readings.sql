-- A correction or a replay is tied to the text that it was made on, and its message_id follows that mail's.
-- The writer ties those of format 2. One that came before its mail has no tie until that is loaded.
ALTER TABLE hearsay_tables.corrections ADD COLUMN made_on VARCHAR;
CREATE TABLE hearsay_tables.replay_ties (replay VARCHAR NOT NULL, made_on VARCHAR NOT NULL);
-- The correction that a mail is read with. Copies that a gateway altered are different mails, and share one.
CREATE TABLE hearsay_tables.read_with (mail UBIGINT NOT NULL, correction VARCHAR NOT NULL);
INSERT INTO hearsay_tables.read_with SELECT mail, message_id FROM hearsay_tables.threads SEMI JOIN hearsay_tables.corrections USING (message_id);

-- The inputs that had each mail, or only the start of it. The file is '' for one of the untraced.
CREATE TABLE hearsay_tables.origins (mail UBIGINT NOT NULL, file VARCHAR NOT NULL, cut BOOLEAN NOT NULL);
INSERT INTO hearsay_tables.origins SELECT mail, '', false FROM hearsay_tables.mails;
-- The inputs that were loaded before origins were kept.
CREATE TABLE hearsay_tables.untraced (file VARCHAR NOT NULL);
INSERT INTO hearsay_tables.untraced SELECT path FROM hearsay_tables.files UNION SELECT file FROM hearsay_tables.problems;

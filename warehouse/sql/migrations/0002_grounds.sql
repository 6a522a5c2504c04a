-- The oldest parser that any derived row comes from; null while there is no mail.
ALTER TABLE hearsay_tables.meta ADD COLUMN parser INTEGER;
UPDATE hearsay_tables.meta SET parser = 1 WHERE EXISTS (FROM hearsay_tables.mails);

-- The parser's evidence. Rows from parser 1 have none.
ALTER TABLE hearsay_tables.results ADD COLUMN basis VARCHAR;
ALTER TABLE hearsay_tables.claims ADD COLUMN ground VARCHAR;
ALTER TABLE hearsay_tables.claims ADD COLUMN cause VARCHAR;
ALTER TABLE hearsay_tables.thread_verdicts ADD COLUMN ground VARCHAR;
ALTER TABLE hearsay_tables.thread_verdicts ADD COLUMN cause VARCHAR;

-- The Message-ID of a mail that was kept despite its problem.
ALTER TABLE hearsay_tables.problems ADD COLUMN id VARCHAR;

-- What tells a copy of a mail from a different mail: hashes of its text and of each attachment's.
-- The writer works them out for the mail of format 1, whose keys cover only the first words.
CREATE TABLE hearsay_tables.identities (mail UBIGINT NOT NULL, text UBIGINT NOT NULL, files UBIGINT[] NOT NULL);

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

-- A model's answers cannot be derived again. Each is tied to the text that it was given, and may come before its mail.
-- The id is the Message-ID as sent, and the question a hash of that text.
CREATE TABLE hearsay_tables.readings (
    id VARCHAR NOT NULL, made_on VARCHAR NOT NULL, read_at TIMESTAMP NOT NULL, question VARCHAR NOT NULL, answer VARCHAR NOT NULL
);
-- A mail's reading, in the line numbers of its present text, or else why that does not fit.
CREATE TABLE hearsay_tables.answered (mail UBIGINT NOT NULL, made_on VARCHAR NOT NULL, answer VARCHAR, misfit VARCHAR);
-- The mails that a model was to read, and did not.
CREATE TABLE hearsay_tables.unanswered (mail UBIGINT NOT NULL, reason VARCHAR NOT NULL);
-- The mails whose rows are not the parser's alone, and whether a model's reading is under them.
CREATE TABLE hearsay_tables.readers (mail UBIGINT NOT NULL, read_by VARCHAR NOT NULL, on_model BOOLEAN NOT NULL);
INSERT INTO hearsay_tables.readers SELECT mail, 'person', false FROM hearsay_tables.corrected WHERE misfit IS NULL;

ALTER TABLE hearsay_tables.results ADD COLUMN confidence DOUBLE;
ALTER TABLE hearsay_tables.comparisons ADD COLUMN confidence DOUBLE;
ALTER TABLE hearsay_tables.claims ADD COLUMN confidence DOUBLE;
-- Whether its setup has a comparison. Null in the rows of format 2.
ALTER TABLE hearsay_tables.results ADD COLUMN paired BOOLEAN;

-- Null in the rows of format 2, since a direction alone does not say whose gain it is.
ALTER TABLE hearsay_tables.claims ADD COLUMN sense VARCHAR;
ALTER TABLE hearsay_tables.claims ADD COLUMN claimed_speedup DOUBLE;
ALTER TABLE hearsay_tables.claims ADD COLUMN measured_speedup DOUBLE;
ALTER TABLE hearsay_tables.thread_verdicts ADD COLUMN sense VARCHAR;
ALTER TABLE hearsay_tables.thread_verdicts ADD COLUMN claimed_speedup DOUBLE;
ALTER TABLE hearsay_tables.thread_verdicts ADD COLUMN measured_speedup DOUBLE;
-- How sure the parser is that a claim speaks of its figures, if it has any.
ALTER TABLE hearsay_tables.claims ADD COLUMN linking DOUBLE;

-- The sources that are followed, each by its absolute path or its address. No login is ever stored.
CREATE TABLE hearsay_tables.followed (source VARCHAR NOT NULL, kind VARCHAR NOT NULL, since DATE, checked_at TIMESTAMP, problem VARCHAR);
-- What came of asking for each month of a list. They outlast the following, so that to follow again fetches none twice.
CREATE TABLE hearsay_tables.months (
    source VARCHAR NOT NULL, month DATE NOT NULL, asked_at TIMESTAMP NOT NULL, status VARCHAR NOT NULL,
    has_mail BOOLEAN NOT NULL, failures INTEGER NOT NULL, problem VARCHAR
);
-- The Message-IDs that a followed source may not bring back. The source is null for all, present and future.
CREATE TABLE hearsay_tables.forgotten (id VARCHAR NOT NULL, source VARCHAR);
-- The inputs of which following left some mail out, so that their stamps do not hold for an ingest.
CREATE TABLE hearsay_tables.partial (file VARCHAR NOT NULL);

-- Bisections cannot be derived again. They refer to nothing else, and only their user deletes one.
CREATE TABLE hearsay_tables.bisections (id VARCHAR NOT NULL, started_at TIMESTAMP NOT NULL, report VARCHAR NOT NULL);

-- When each mail first came, and in which load. A hash of its Message-ID and its date name it, so that neither
-- a fuller copy nor a reload makes it new again. Older mail counts as one load that came when it was sent.
CREATE TABLE hearsay_tables.arrivals (name UBIGINT NOT NULL, sent_at TIMESTAMP, load INTEGER NOT NULL, arrived_at TIMESTAMP);
INSERT INTO hearsay_tables.arrivals
SELECT DISTINCT md5_number_lower(id), sent_at, 1, if(sent_at <= make_timestamp(epoch_us(now())), sent_at, NULL) FROM hearsay_tables.mails;
-- The latest look at the news after each load.
CREATE TABLE hearsay_tables.looks (load INTEGER NOT NULL, looked_at TIMESTAMP NOT NULL);

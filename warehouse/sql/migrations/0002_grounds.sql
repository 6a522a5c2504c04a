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

-- What tells a copy of a mail from a different mail: hashes of its text and of each attachment's. The links are
-- hashes of all that may tie it to other mail. The writer works out this and the words for the mail of format 1.
CREATE TABLE hearsay_tables.identities (
    mail UBIGINT NOT NULL, text UBIGINT NOT NULL, files UBIGINT[] NOT NULL, links UBIGINT[] NOT NULL
);

-- The search index: the pages of one batch after another.
CREATE TABLE hearsay_tables.words (page INTEGER NOT NULL, entries BLOB NOT NULL USING COMPRESSION uncompressed);

-- A family is the threads that share links. It is threaded as a whole, and apart from all other mail.
-- The mail of format 1 is one family until new mail touches it.
ALTER TABLE hearsay_tables.threads ADD COLUMN family UBIGINT DEFAULT 0;

-- The mails that came or went since their families were threaded.
CREATE TABLE hearsay_tables.unsettled (mail UBIGINT NOT NULL);
INSERT INTO hearsay_tables.unsettled SELECT mail FROM hearsay_tables.mails, hearsay_tables.meta WHERE NOT settled;
CREATE OR REPLACE TABLE hearsay_tables.meta AS SELECT * EXCLUDE (settled) FROM hearsay_tables.meta;

-- The mails that show something that a replay could run, and what the plans of the claims about them lack.
CREATE TABLE hearsay_tables.workloads (mail UBIGINT NOT NULL);
CREATE TABLE hearsay_tables.plans (mail UBIGINT NOT NULL, n INTEGER NOT NULL, missing VARCHAR[] NOT NULL);

-- The messages that are commits', and what their trailers say. A link is as in identities.
CREATE TABLE hearsay_tables.commits (mail UBIGINT NOT NULL, hash VARCHAR NOT NULL, parent VARCHAR, repository VARCHAR NOT NULL, committed_at TIMESTAMP);
CREATE TABLE hearsay_tables.citations (mail UBIGINT NOT NULL, id VARCHAR NOT NULL, link UBIGINT NOT NULL);
CREATE TABLE hearsay_tables.reverts (mail UBIGINT NOT NULL, hash VARCHAR NOT NULL);
-- The mails that have, or refer to, a Message-ID that a commit cites.
CREATE TABLE hearsay_tables.cited (mail UBIGINT NOT NULL, link UBIGINT NOT NULL, thread_id VARCHAR NOT NULL);

-- The conditions that a row's own mail states. The bits of "unsaid" are those that it may inherit.
ALTER TABLE hearsay_tables.results ADD COLUMN pg_version VARCHAR;
ALTER TABLE hearsay_tables.results ADD COLUMN cores INTEGER;
ALTER TABLE hearsay_tables.results ADD COLUMN memory_gb DOUBLE;
ALTER TABLE hearsay_tables.results ADD COLUMN unsaid UTINYINT DEFAULT 0;
ALTER TABLE hearsay_tables.comparisons ADD COLUMN pg_version VARCHAR;
ALTER TABLE hearsay_tables.comparisons ADD COLUMN cores INTEGER;
ALTER TABLE hearsay_tables.comparisons ADD COLUMN memory_gb DOUBLE;
ALTER TABLE hearsay_tables.comparisons ADD COLUMN unsaid UTINYINT DEFAULT 0;
ALTER TABLE hearsay_tables.comparisons ADD COLUMN patch_version INTEGER;
-- What earlier mail in its thread says for a mail, each with the message_id of the one that says it.
CREATE TABLE hearsay_tables.inherited (
    mail UBIGINT NOT NULL, pg_version VARCHAR, version_id VARCHAR, cores INTEGER, memory_gb DOUBLE, machine_id VARCHAR,
    workload VARCHAR, workload_id VARCHAR, patch_version INTEGER, patch_id VARCHAR
);

-- Corrections cannot be derived again. Each is a TOML file, and may come before its mail.
CREATE TABLE hearsay_tables.corrections (message_id VARCHAR NOT NULL, stored_at TIMESTAMP NOT NULL, note VARCHAR, text VARCHAR NOT NULL);
-- The mails that were read with a correction, and why it does not fit, if it does not.
CREATE TABLE hearsay_tables.corrected (mail UBIGINT NOT NULL, misfit VARCHAR);
-- What the parser alone makes of those mails, so that quotes of a row that was taken out do not stand in for it.
CREATE TABLE hearsay_tables.superseded (
    mail UBIGINT NOT NULL, source VARCHAR NOT NULL, print UBIGINT NOT NULL, quoted BOOLEAN NOT NULL, kind VARCHAR NOT NULL, bare BOOLEAN NOT NULL
);
ALTER TABLE hearsay_tables.results ADD COLUMN corrected BOOLEAN DEFAULT false;
ALTER TABLE hearsay_tables.comparisons ADD COLUMN corrected BOOLEAN DEFAULT false;
ALTER TABLE hearsay_tables.claims ADD COLUMN corrected BOOLEAN DEFAULT false;
ALTER TABLE hearsay_tables.findings ADD COLUMN corrected BOOLEAN DEFAULT false;
ALTER TABLE hearsay_tables.thread_verdicts ADD COLUMN corrected BOOLEAN DEFAULT false;

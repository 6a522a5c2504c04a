-- The tables are private: users query the views in views.sql.
-- There are no keys or indexes, which would slow bulk loads; the writer keeps rows unique.
CREATE SCHEMA hearsay_tables;

CREATE TABLE hearsay_tables.meta (
    format  INTEGER NOT NULL,
    views   VARCHAR NOT NULL, -- a hash of the view definitions in the file
    settled BOOLEAN NOT NULL  -- false while threads lag behind the mail
);
INSERT INTO hearsay_tables.meta VALUES (0, '', true);

-- What was read. "mail" is a hash of the Message-ID and the first words.

CREATE TABLE hearsay_tables.mails (
    mail UBIGINT NOT NULL, rank UBIGINT NOT NULL, id VARCHAR NOT NULL,
    list VARCHAR, author VARCHAR, address VARCHAR, sent_at TIMESTAMP, subject VARCHAR, url VARCHAR,
    refs VARCHAR NOT NULL USING COMPRESSION uncompressed,
    body VARCHAR NOT NULL USING COMPRESSION uncompressed
);
CREATE TABLE hearsay_tables.attachments (
    mail UBIGINT NOT NULL, part INTEGER NOT NULL, name VARCHAR, type VARCHAR, size BIGINT NOT NULL,
    text VARCHAR USING COMPRESSION uncompressed
);
CREATE TABLE hearsay_tables.postings (mail UBIGINT NOT NULL, list VARCHAR NOT NULL);
CREATE TABLE hearsay_tables.files (path VARCHAR NOT NULL, stamp VARCHAR NOT NULL);
CREATE TABLE hearsay_tables.problems (file VARCHAR NOT NULL, source VARCHAR NOT NULL, reason VARCHAR NOT NULL);

-- What is derived from one mail. "n" numbers a mail's rows, and "print" is equal for a row and a quote of it.

CREATE TABLE hearsay_tables.results (
    mail UBIGINT NOT NULL, n INTEGER NOT NULL, print UBIGINT NOT NULL, quoted BOOLEAN NOT NULL, author VARCHAR,
    part INTEGER NOT NULL, span_start INTEGER NOT NULL, span_end INTEGER NOT NULL,
    run INTEGER NOT NULL, tool VARCHAR, workload VARCHAR, label VARCHAR, variant VARCHAR, role VARCHAR, query_mode VARCHAR,
    clients INTEGER, threads INTEGER, scale INTEGER, duration_s DOUBLE, metric VARCHAR NOT NULL, kind VARCHAR NOT NULL,
    value DOUBLE NOT NULL, unit VARCHAR, common DOUBLE, headline BOOLEAN NOT NULL, excerpt VARCHAR NOT NULL
);
CREATE TABLE hearsay_tables.comparisons (
    mail UBIGINT NOT NULL, n INTEGER NOT NULL, print UBIGINT NOT NULL, quoted BOOLEAN NOT NULL, author VARCHAR,
    part INTEGER NOT NULL, span_start INTEGER NOT NULL, span_end INTEGER NOT NULL,
    baseline VARCHAR NOT NULL, candidate VARCHAR NOT NULL, tool VARCHAR, workload VARCHAR, label VARCHAR,
    metric VARCHAR NOT NULL, kind VARCHAR NOT NULL, unit VARCHAR, clients INTEGER, scale INTEGER,
    baseline_value DOUBLE NOT NULL, candidate_value DOUBLE NOT NULL, baseline_runs INTEGER NOT NULL, candidate_runs INTEGER NOT NULL,
    ratio DOUBLE NOT NULL, speedup DOUBLE, ci_low DOUBLE, ci_high DOUBLE, evidence VARCHAR NOT NULL
);
CREATE TABLE hearsay_tables.claims (
    mail UBIGINT NOT NULL, n INTEGER NOT NULL, print UBIGINT NOT NULL, quoted BOOLEAN NOT NULL, author VARCHAR,
    part INTEGER NOT NULL, span_start INTEGER NOT NULL, span_end INTEGER NOT NULL,
    id VARCHAR NOT NULL, text VARCHAR NOT NULL, phrase VARCHAR NOT NULL, direction VARCHAR NOT NULL,
    verdict VARCHAR NOT NULL, evidence VARCHAR NOT NULL, reason VARCHAR NOT NULL, tool VARCHAR, claimed_pct DOUBLE, measured_pct DOUBLE
);
CREATE TABLE hearsay_tables.findings (
    mail UBIGINT NOT NULL, n INTEGER NOT NULL, print UBIGINT NOT NULL, quoted BOOLEAN NOT NULL, author VARCHAR,
    part INTEGER NOT NULL, span_start INTEGER NOT NULL, span_end INTEGER NOT NULL,
    rule VARCHAR NOT NULL, text VARCHAR NOT NULL
);
CREATE TABLE hearsay_tables.settings (
    mail UBIGINT NOT NULL, n INTEGER NOT NULL, print UBIGINT NOT NULL, quoted BOOLEAN NOT NULL, author VARCHAR,
    part INTEGER NOT NULL, span_start INTEGER NOT NULL, span_end INTEGER NOT NULL,
    name VARCHAR NOT NULL, value VARCHAR NOT NULL
);
CREATE TABLE hearsay_tables.environments (
    mail UBIGINT NOT NULL, n INTEGER NOT NULL, print UBIGINT NOT NULL, quoted BOOLEAN NOT NULL, author VARCHAR,
    part INTEGER NOT NULL, span_start INTEGER NOT NULL, span_end INTEGER NOT NULL,
    cpu VARCHAR, cores INTEGER, memory_gb DOUBLE, excerpt VARCHAR NOT NULL
);
CREATE TABLE hearsay_tables.progress (
    mail UBIGINT NOT NULL, run INTEGER NOT NULL, seconds DOUBLE NOT NULL, rate DOUBLE NOT NULL, latency_ms DOUBLE
);
CREATE TABLE hearsay_tables.run_parts (
    mail UBIGINT NOT NULL, run INTEGER NOT NULL, script VARCHAR, statement VARCHAR, weight DOUBLE, tps DOUBLE, latency_ms DOUBLE
);

-- What is derived from all the mail together, whatever order it came in.

CREATE TABLE hearsay_tables.threads (mail UBIGINT NOT NULL, message_id VARCHAR NOT NULL, thread_id VARCHAR NOT NULL, parent UBIGINT);
-- The few mails whose message_id is not their own id, so that most views need not join all the threads.
CREATE TABLE hearsay_tables.aliases (mail UBIGINT NOT NULL, message_id VARCHAR NOT NULL);
CREATE TABLE hearsay_tables.echoes (kind VARCHAR NOT NULL, mail UBIGINT NOT NULL, n INTEGER NOT NULL);
CREATE TABLE hearsay_tables.thread_verdicts (
    mail UBIGINT NOT NULL, n INTEGER NOT NULL, parent UBIGINT NOT NULL, parent_rank UBIGINT NOT NULL,
    verdict VARCHAR, evidence VARCHAR, reason VARCHAR, tool VARCHAR, measured_pct DOUBLE, parent_id VARCHAR
);

-- Replays cannot be derived again. They refer to nothing else, and only their user deletes one.

CREATE TABLE hearsay_tables.replays (
    id VARCHAR NOT NULL, message_id VARCHAR, claim_id VARCHAR, claim_text VARCHAR, started_at TIMESTAMP NOT NULL,
    finished BOOLEAN NOT NULL, outcome VARCHAR NOT NULL, control BOOLEAN NOT NULL, plan VARCHAR NOT NULL,
    report VARCHAR NOT NULL -- the whole replay as JSON
);
CREATE TABLE hearsay_tables.replay_cells (
    replay VARCHAR NOT NULL, cell INTEGER NOT NULL, workload VARCHAR NOT NULL, metric VARCHAR NOT NULL, clients INTEGER NOT NULL, scale INTEGER NOT NULL,
    claimed_ratio DOUBLE, ratio DOUBLE, ci_low DOUBLE, ci_high DOUBLE, rounds INTEGER NOT NULL, outcome VARCHAR NOT NULL, summary VARCHAR NOT NULL
);
CREATE TABLE hearsay_tables.replay_runs (
    replay VARCHAR NOT NULL, cell INTEGER NOT NULL, round INTEGER NOT NULL, side VARCHAR NOT NULL, started_at TIMESTAMP NOT NULL,
    tps DOUBLE NOT NULL, latency_ms DOUBLE NOT NULL, transactions BIGINT NOT NULL,
    wal_bytes BIGINT, checkpoints BIGINT, autovacuums BIGINT, output VARCHAR NOT NULL
);
-- So that collecting from a queue does not bring a deleted replay back.
CREATE TABLE hearsay_tables.deleted_replays (id VARCHAR NOT NULL);

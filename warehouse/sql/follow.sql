-- The statements of follow.go and intake.go.

-- name: followed
SELECT source, kind, since, checked_at, coalesce(problem, '') FROM hearsay_tables.followed ORDER BY source;

-- name: months
SELECT month, asked_at, status, has_mail, failures, coalesce(problem, '') FROM hearsay_tables.months WHERE source = $1 ORDER BY month;

-- name: follow
INSERT INTO hearsay_tables.followed (source, kind, since) VALUES ($1, $2, $3::TIMESTAMP::DATE);

-- name: followed among
SELECT source FROM hearsay_tables.followed WHERE source IN (SELECT unnest($1::VARCHAR[])) ORDER BY source;

-- name: unfollow
DELETE FROM hearsay_tables.followed WHERE source IN (SELECT unnest($1::VARCHAR[]));

-- name: note check
UPDATE hearsay_tables.followed SET checked_at = $2, problem = nullif($3, '') WHERE source = $1;

-- name: drop month
DELETE FROM hearsay_tables.months WHERE source = $1 AND month = $2::TIMESTAMP::DATE;

-- name: drop months
DELETE FROM hearsay_tables.months WHERE source IN (SELECT unnest($1::VARCHAR[]));

-- name: forgotten ids
SELECT id FROM hearsay_tables.forgotten WHERE source IS NULL OR source = $1;

-- name: keep out of all
INSERT INTO hearsay_tables.forgotten
SELECT id, NULL FROM hearsay_tables.mails WHERE mail IN (SELECT unnest($1::UBIGINT[])) EXCEPT FROM hearsay_tables.forgotten;

-- name: keep out of followed
INSERT INTO hearsay_tables.forgotten
SELECT id, source FROM hearsay_tables.mails, hearsay_tables.followed WHERE mail IN (SELECT unnest($1::UBIGINT[]))
EXCEPT FROM hearsay_tables.forgotten;

-- name: drop forgotten
DELETE FROM hearsay_tables.forgotten WHERE source IN (SELECT unnest($1::VARCHAR[]));

-- name: note partial
INSERT INTO hearsay_tables.partial SELECT unnest($1::VARCHAR[]) EXCEPT FROM hearsay_tables.partial;

-- name: partial files
FROM hearsay_tables.partial;

-- name: drop partial
DELETE FROM hearsay_tables.partial WHERE file IN (SELECT unnest($1::VARCHAR[]));

-- The statements that the Go code runs, each under its name.

-- name: format
SELECT format, views FROM hearsay_tables.meta;

-- name: set format
UPDATE hearsay_tables.meta SET format = $1, views = $2;

-- name: parser
SELECT coalesce(parser, $1) FROM hearsay_tables.meta;

-- name: set parser
UPDATE hearsay_tables.meta SET parser = $1;

-- name: note parser
-- Parser $1 has written rows.
UPDATE hearsay_tables.meta SET parser = $1 WHERE parser IS NULL OR parser > $1;

-- name: known texts
-- As a sieve, or null.
SELECT bitstring_agg((text % {bits})::INTEGER, 0, {bits} - 1)::BLOB FROM hearsay_tables.identities;

-- name: known mails
WITH shard AS (SELECT mail, text, files FROM hearsay_tables.identities WHERE text % $2::UBIGINT = $1::UBIGINT)
SELECT mail, rank, text, files, coalesce(lists, '')
FROM shard JOIN hearsay_tables.mails USING (mail) LEFT JOIN (
    SELECT mail, string_agg(list, chr(10)) AS lists FROM hearsay_tables.postings SEMI JOIN shard USING (mail) GROUP BY mail
) USING (mail);

-- name: lacks identities
SELECT (SELECT count(*) FROM hearsay_tables.identities) < (SELECT count(*) FROM hearsay_tables.mails);

-- name: identified mails
SELECT mail FROM hearsay_tables.identities;

-- name: all keys
SELECT mail FROM hearsay_tables.mails;

-- name: change keys
UPDATE hearsay_tables.{table} t SET mail = k.new
FROM (SELECT unnest($1::UBIGINT[]) AS old, unnest($2::UBIGINT[]) AS new) k WHERE t.mail = k.old;

-- name: census
SELECT count(*), (SELECT count(*) FROM hearsay_tables.aliases) FROM hearsay_tables.mails;

-- name: known files
SELECT path, stamp FROM hearsay_tables.files WHERE path IN (SELECT unnest($1::VARCHAR[]));

-- name: forget files
DELETE FROM hearsay_tables.files WHERE path IN (SELECT unnest($1::VARCHAR[]));

-- name: forget problems
DELETE FROM hearsay_tables.problems WHERE file IN (SELECT unnest($1::VARCHAR[]));

-- name: mails in order
SELECT mail, rank, id, message_id,
    coalesce(list, ''), coalesce(author, ''), coalesce(address, ''), sent_at, coalesce(subject, ''), coalesce(url, ''), refs, body
FROM hearsay_tables.named WHERE list_contains($1::UBIGINT[], mail) ORDER BY sent_at, message_id; -- unlike a join, this reads only the bodies that match

-- name: mails in rows
SELECT mail, rank, id, coalesce(a.message_id, id),
    coalesce(list, ''), coalesce(author, ''), coalesce(address, ''), sent_at, coalesce(subject, ''), coalesce(url, ''), refs, body
FROM hearsay_tables.mails m LEFT JOIN hearsay_tables.aliases a USING (mail) WHERE m.rowid BETWEEN $1 AND $2;

-- name: extent of mails
SELECT coalesce(max(rowid), -1), count(*) FROM hearsay_tables.mails;

-- name: attachments of
SELECT mail, coalesce(name, ''), coalesce(type, ''), size, coalesce(text, '')
FROM hearsay_tables.attachments WHERE list_contains($1::UBIGINT[], mail) ORDER BY mail, part;

-- name: find mail
SELECT mail FROM hearsay_tables.named WHERE message_id = $1;

-- name: corrected lender of
SELECT parent FROM hearsay_tables.thread_verdicts WHERE list_contains($1::UBIGINT[], mail) AND corrected LIMIT 1;

-- name: find claims
SELECT c.id, c.mail, coalesce(v.parent, 0::UBIGINT)
FROM hearsay_tables.claims c
LEFT JOIN hearsay_tables.thread_verdicts v ON v.mail = c.mail AND v.n = c.n AND v.verdict IS NOT NULL
WHERE starts_with(c.id, $1) ORDER BY c.id LIMIT 2;

-- name: find commits
SELECT mail FROM hearsay_tables.commits WHERE starts_with(hash, $1) LIMIT 2;

-- name: commits of
SELECT mail, hash, coalesce(parent, ''), repository FROM hearsay_tables.commits WHERE mail IN (SELECT unnest($1::UBIGINT[]));

-- name: citations of
WITH wanted AS MATERIALIZED (
    SELECT x.* FROM hearsay_tables.cited_threads x, hearsay_tables.threads t
    WHERE t.message_id = $1 AND (x.mail = t.mail OR x.thread_id = t.thread_id)
), subjects AS (
    SELECT thread_id, first(subject ORDER BY sent_at, message_id) AS subject
    FROM hearsay_tables.threads SEMI JOIN wanted USING (thread_id) JOIN hearsay_tables.mails USING (mail) GROUP BY thread_id
)
SELECT hash, message_id, coalesce(m.subject, ''), committed_at, coalesce(reverted_by, ''), thread_id, coalesce(s.subject, '')
FROM wanted JOIN hearsay_tables.commits USING (mail) JOIN hearsay_tables.named m USING (mail) JOIN subjects s USING (thread_id)
LEFT JOIN hearsay_tables.reverted USING (mail, hash) ORDER BY committed_at, hash, thread_id;

-- name: thread of
SELECT mail FROM hearsay_tables.threads WHERE thread_id = (SELECT thread_id FROM hearsay_tables.threads WHERE message_id = $1);

-- name: outline
WITH thread AS (
    SELECT * FROM hearsay_tables.threads
    WHERE thread_id = coalesce((SELECT any_value(thread_id) FROM hearsay_tables.threads WHERE message_id = $1), $1)
)
SELECT t.message_id, t.thread_id, coalesce(p.message_id, ''), coalesce(author, ''), coalesce(subject, ''), sent_at,
    coalesce(ends_with(' ' || refs, ' ' || p.message_id), false),
    (SELECT count(*) FROM hearsay_tables.results r WHERE r.mail = t.mail AND headline AND NOT quoted)
FROM thread t JOIN hearsay_tables.mails USING (mail) LEFT JOIN thread p ON p.mail = t.parent
ORDER BY sent_at NULLS LAST, t.message_id;

-- name: files of
SELECT mail, coalesce(name, ''), size FROM hearsay_tables.attachments WHERE list_contains($1::UBIGINT[], mail) ORDER BY mail, part;

-- name: versions measured
SELECT DISTINCT message_id, patch_version, patch_inherited FROM comparisons
WHERE list_contains($1::VARCHAR[], message_id) AND patch_version IS NOT NULL AND NOT quoted ORDER BY ALL;

-- name: index pages
-- In the order of the table, which a scan keeps.
SELECT page, entries FROM hearsay_tables.words WHERE list_contains($1::INTEGER[], page);

-- name: ranked mails
-- Those whose text passes the sieve or, with none, all the mail by its date alone.
SELECT mail, text FROM hearsay_tables.mails JOIN hearsay_tables.identities USING (mail)
WHERE ($all OR get_bit($sieve::BLOB::BIT, (text % {bits})::INTEGER) = 1)
  AND ($since::TIMESTAMP IS NULL OR sent_at >= $since) AND ($until::TIMESTAMP IS NULL OR sent_at < $until) {committed}
ORDER BY NOT $all AND mail IN (SELECT mail FROM hearsay_tables.results WHERE NOT quoted) DESC, sent_at DESC NULLS LAST, mail
LIMIT $limit;

-- name: named mails
-- Those that have an id, with the claim if the id is that of one. $hash is the start of a hash, or null.
SELECT mail, max(claim), max(said) FROM (
    SELECT mail, '' AS claim, '' AS said FROM hearsay_tables.named WHERE id = $id OR message_id = $id
    UNION ALL SELECT mail, '', '' FROM hearsay_tables.commits WHERE starts_with(hash, $hash::VARCHAR)
    UNION ALL SELECT mail, id, text FROM hearsay_tables.claims WHERE starts_with(id, $hash::VARCHAR)
) JOIN hearsay_tables.mails USING (mail)
WHERE ($since::TIMESTAMP IS NULL OR sent_at >= $since) AND ($until::TIMESTAMP IS NULL OR sent_at < $until) {committed}
GROUP BY mail, sent_at ORDER BY sent_at NULLS LAST, mail;

-- name: is committed
-- A condition for the two statements above.
AND $committed = (mail IN (
    SELECT mail FROM hearsay_tables.threads SEMI JOIN hearsay_tables.cited_threads USING (thread_id) UNION ALL SELECT mail FROM hearsay_tables.commits))

-- name: facts of matches
-- The commit is chosen as for claims.
SELECT f.*, coalesce(u.reverted_by, '') FROM (
    SELECT t.mail, t.thread_id, (SELECT count(*) FROM hearsay_tables.results r WHERE r.mail = t.mail AND headline AND NOT quoted), coalesce(own.hash, (
        SELECT first(c.hash ORDER BY c.committed_at < m.sent_at, abs(epoch(c.committed_at) - epoch(m.sent_at)), c.hash)
        FROM hearsay_tables.landed c WHERE c.thread_id = t.thread_id), '') AS commit
    FROM (SELECT unnest($1::UBIGINT[]) AS mail, unnest($2::TIMESTAMP[]) AS sent_at) m JOIN hearsay_tables.threads t USING (mail)
    LEFT JOIN hearsay_tables.commits own USING (mail)
) f LEFT JOIN hearsay_tables.reverted u ON u.hash = f.commit;

-- name: list claims
SELECT claim_id, message_id, sent_at, coalesce(author, ''), coalesce(subject, ''), text, coalesce(phrase, ''), verdict, evidence, reason,
    coalesce(ground, ''), coalesce(cause, ''), coalesce(tool, ''), quoted, coalesce(commit, ''), coalesce(reverted_by, ''), corrected,
    read_by, coalesce(confidence, 0), coalesce(sense, ''), coalesce(claimed_speedup, 0), coalesce(measured_speedup, 0), count(*) OVER ()
FROM (
    -- The terms are folded along with the texts, and letters are spelled as in a search of the mail.
    SELECT *, list_transform([coalesce(author, ''), $author::VARCHAR, concat_ws(chr(10), text, subject, author), $search::VARCHAR], lambda t:
        replace(replace(replace(replace(translate(strip_accents(lower(t)), 'øłđðıς', 'olddiσ'), 'ß', 'ss'), 'æ', 'ae'), 'œ', 'oe'), 'þ', 'th')) AS folded
    FROM claims
)
WHERE (len($verdicts::VARCHAR[]) = 0 OR list_contains($verdicts::VARCHAR[], verdict))
  AND (len($evidence::VARCHAR[]) = 0 OR list_contains($evidence::VARCHAR[], evidence))
  AND (len($grounds::VARCHAR[]) = 0 OR list_contains($grounds::VARCHAR[], ground))
  AND (len($causes::VARCHAR[]) = 0 OR list_contains($causes::VARCHAR[], cause))
  AND (len($senses::VARCHAR[]) = 0 OR list_contains($senses::VARCHAR[], sense))
  AND ($min_speedup::DOUBLE = 0 OR round(claimed_speedup, 9) >= $min_speedup)
  AND ($max_speedup::DOUBLE = 0 OR round(claimed_speedup, 9) <= $max_speedup)
  AND (len($readers::VARCHAR[]) = 0 OR list_contains($readers::VARCHAR[], read_by))
  AND ($tool = '' OR tool = lower($tool))
  AND (NOT $replayable OR claim_id IN (
    SELECT id FROM hearsay_tables.plans JOIN hearsay_tables.claims USING (mail, n) WHERE len(missing) = 0))
  AND ($committed::BOOLEAN IS NULL OR $committed = (commit IS NOT NULL))
  AND ($since::TIMESTAMP IS NULL OR sent_at >= $since) AND ($until::TIMESTAMP IS NULL OR sent_at < $until)
  AND ($year = 0 OR year(sent_at) = $year)
  AND ($author = '' OR list_bool_and([contains(folded[1], term) FOR term IN string_split(folded[2], chr(10))]))
  AND ($search = '' OR list_bool_and([contains(folded[3], term) FOR term IN string_split(folded[4], chr(10))]))
  AND ($message = '' OR message_id = $message)
  AND ($thread = '' OR message_id IN (SELECT message_id FROM hearsay_tables.threads WHERE thread_id = $thread))
ORDER BY CASE $order WHEN 'oldest' THEN epoch(sent_at) WHEN 'claimed' THEN -abs(ln(claimed_speedup)) WHEN 'measured' THEN -abs(ln(measured_speedup)) END NULLS LAST,
    CASE $order WHEN 'author' THEN lower(author) WHEN 'verdict' THEN verdict END NULLS LAST,
    sent_at DESC NULLS LAST, message_id, part, span_start, claim_id
LIMIT $limit OFFSET $offset;

-- name: totals
SELECT (SELECT count(*) FROM hearsay_tables.mails), (SELECT count(*) FROM results), (SELECT count(*) FROM comparisons),
       (SELECT count(*) FROM claims), (SELECT count(*) FROM findings), (SELECT count(*) FROM problems);

-- name: commit totals
SELECT (SELECT count(*) FROM hearsay_tables.commits), (SELECT count(DISTINCT mail) FROM hearsay_tables.citations),
       (SELECT count(DISTINCT mail) FROM hearsay_tables.cited_threads);

-- name: small tail
-- The first rowid and the number of the last row groups, as far back as each has at most $1 blocks and all have $2.
WITH groups AS (
    SELECT row_group_id AS id, sum(count) FILTER (column_path = '[0, 0]') AS size,
        len(list_distinct(flatten(list(list_append(additional_block_ids, nullif(block_id, -1)))))) AS blocks
    FROM pragma_storage_info('hearsay_tables.{table}') GROUP BY id
), marked AS (
    SELECT size, max(blocks) OVER later <= $1 AND sum(blocks) OVER later <= $2 AS small
    FROM groups WINDOW later AS (ORDER BY id DESC)
)
SELECT coalesce(sum(size) FILTER (NOT small), 0)::BIGINT, count(*) FILTER (small) FROM marked;

-- name: copy tail
CREATE TEMP TABLE tail AS FROM hearsay_tables.{table} WHERE rowid >= $1;

-- name: delete tail
DELETE FROM hearsay_tables.{table} WHERE rowid >= $1;

-- name: restore tail
INSERT INTO hearsay_tables.{table} FROM tail;
DROP TABLE tail;

-- name: find replays
SELECT report, coalesce(message_id, ''), coalesce(claim_id, '') FROM hearsay_tables.replays WHERE starts_with(id, $1) ORDER BY id LIMIT 2;

-- name: replays of
SELECT report, coalesce(message_id, ''), coalesce(claim_id, '') FROM hearsay_tables.replays WHERE $1 = '' OR message_id = $1 ORDER BY started_at, id;

-- name: delete replay
DELETE FROM hearsay_tables.replays WHERE id = $1;

-- name: delete replay cells
DELETE FROM hearsay_tables.replay_cells WHERE replay = $1;

-- name: delete replay runs
DELETE FROM hearsay_tables.replay_runs WHERE replay = $1;

-- name: note deleted replay
INSERT INTO hearsay_tables.deleted_replays VALUES ($1);

-- name: known replays
SELECT id FROM hearsay_tables.replays UNION SELECT id FROM hearsay_tables.deleted_replays;

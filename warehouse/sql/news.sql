-- The statements about what is new.

-- name: note arrivals
-- It is a step of settling, so no mail is news before its quotes are known for what they are.
INSERT INTO hearsay_tables.arrivals
SELECT m.*, (SELECT coalesce(max(load), 0) + 1 FROM hearsay_tables.arrivals), make_timestamp(epoch_us(now()))
FROM (SELECT DISTINCT md5_number_lower(id) AS name, sent_at FROM hearsay_tables.mails SEMI JOIN placed USING (mail)) m
ANTI JOIN hearsay_tables.arrivals a ON a.name = m.name AND a.sent_at IS NOT DISTINCT FROM m.sent_at;

-- name: looks
SELECT coalesce((SELECT max(load) FROM hearsay_tables.looks), 0), (SELECT max(looked_at) FROM hearsay_tables.looks),
    coalesce(max(load), 0), max(sent_at) FILTER (sent_at <= arrived_at + INTERVAL 1 DAY)
FROM hearsay_tables.arrivals;

-- name: save look
-- Replaced, since deleted rows would keep their room.
CREATE OR REPLACE TABLE hearsay_tables.looks AS SELECT load, max(looked_at) AS looked_at
FROM (FROM hearsay_tables.looks UNION ALL SELECT $1::INTEGER, $2::TIMESTAMP) GROUP BY load;

-- name: arrivals
-- The start of the next two. Mail is late if it was sent over a week before the load that the last look saw or, with no
-- look, before its own. Late mail is a back-fill in the first load, and where a day brings much of it between two looks.
WITH seen AS (
    SELECT load, max(arrived_at) AS current_at FROM hearsay_tables.arrivals SEMI JOIN hearsay_tables.looks USING (load) GROUP BY load
), timed AS (
    SELECT a.*, s.load AS after, coalesce(sent_at < coalesce(current_at, arrived_at) - INTERVAL 7 DAY, true) AS late
    FROM hearsay_tables.arrivals a ASOF LEFT JOIN seen s ON a.load > s.load
), floods AS (
    SELECT after, arrived_at::DATE AS day FROM timed WHERE late GROUP BY ALL HAVING count(*) > 20
), arrived AS (
    SELECT name, sent_at, arrived_at, late AND (load = 1 OR day IS NOT NULL) AS backfill,
        coalesce(load > $after::INTEGER OR arrived_at >= $arrived::TIMESTAMP, false) AS came,
        coalesce(sent_at >= $sent::TIMESTAMP AND arrived_at >= $sent::TIMESTAMP - INTERVAL 1 DAY, false) AS dated
    FROM timed t LEFT JOIN floods f ON f.after IS NOT DISTINCT FROM t.after AND day = arrived_at::DATE
)

-- name: count arrivals
SELECT count(*) FILTER (dated OR came AND NOT backfill), count(*) FILTER (came AND backfill AND NOT dated) FROM arrived;

-- name: news
-- One row for each mail or commit that has something to tell.
, fresh AS MATERIALIZED (
    SELECT m.mail, t.message_id, t.thread_id, a.arrived_at, m.sent_at, m.author, m.subject, m.url
    FROM (FROM arrived WHERE dated OR came AND NOT backfill) a
    JOIN hearsay_tables.mails m ON md5_number_lower(m.id) = a.name AND m.sent_at IS NOT DISTINCT FROM a.sent_at
    JOIN hearsay_tables.threads t USING (mail)
), said AS (
    -- The claim that stands for its mail. A slowdown that its figures speak against is not told as one.
    SELECT c.*, count(*) OVER (PARTITION BY message_id) AS claims, CASE
        WHEN sense = 'loss' AND verdict <> 'contradicted' AND cause IS DISTINCT FROM 'figures_differ' THEN 'slowdown'
        WHEN verdict IN ('overstated', 'understated', 'contradicted') OR cause = 'figures_differ' THEN 'differs'
        WHEN sense = 'gain' THEN 'gain' END AS kind
    FROM (FROM claims SEMI JOIN fresh USING (message_id) WHERE NOT quoted) c
    QUALIFY row_number() OVER (
        PARTITION BY message_id ORDER BY list_position(['slowdown', 'differs', 'gain'], kind) NULLS LAST, verdict = 'unverifiable',
            abs(ln(coalesce(measured_speedup, claimed_speedup))) DESC NULLS LAST, part, span_start, claim_id) = 1
), passed_over AS (
    SELECT message_id, first(text ORDER BY part, span_start) AS text FROM findings SEMI JOIN fresh USING (message_id)
    WHERE rule = 'unmentioned_regression' AND NOT quoted GROUP BY message_id
), versioned AS MATERIALIZED (
    SELECT c.*, thread_id, author, [lower(baseline), workload, label, metric, unit, clients::TEXT, scale::TEXT] AS setup
    FROM comparisons c JOIN hearsay_tables.threads USING (message_id) JOIN hearsay_tables.mails USING (mail)
    WHERE thread_id IN (SELECT thread_id FROM fresh) AND NOT quoted AND patch_version IS NOT NULL AND speedup IS NOT NULL
), singles AS (
    -- Where a mail has several candidates of one version, it is not known which goes with an earlier one.
    FROM versioned QUALIFY count(*) OVER (PARTITION BY message_id, setup, patch_version) = 1
), steps AS (
    -- Only one writer's figures for one setup are set side by side: another's come from another machine.
    SELECT b.message_id, b.patch_version, b.patch_inherited, b.baseline, b.metric, b.clients, b.speedup, a.patch_version AS before, a.speedup AS was
    FROM singles b JOIN singles a ON a.thread_id = b.thread_id AND a.author = b.author AND a.setup::JSON = b.setup::JSON
        AND a.patch_version < b.patch_version AND a.sent_at <= b.sent_at AND coalesce(a.cores = b.cores, true)
    QUALIFY row_number() OVER (PARTITION BY b.message_id, b.setup, b.patch_version ORDER BY a.patch_version DESC, a.sent_at DESC, a.message_id) = 1
        AND NOT (a.evidence = 'within_noise' AND b.evidence = 'within_noise') AND NOT coalesce(a.ci_low <= b.ci_high AND b.ci_low <= a.ci_high, false)
    UNION ALL
    -- Or the mail itself has an earlier version for its baseline.
    SELECT message_id, patch_version, patch_inherited, baseline, metric, clients, speedup, NULL, NULL FROM versioned
    WHERE TRY_CAST(regexp_extract(baseline, '(?i)\bv(\d+)\b', 1) AS INTEGER) < patch_version AND evidence <> 'within_noise'
), changed AS (
    SELECT *, abs(ln(speedup / coalesce(was, 1))) AS size FROM steps WHERE size >= ln(1.05)
    QUALIFY row_number() OVER (PARTITION BY message_id ORDER BY size DESC, patch_version DESC, clients, metric, baseline, speedup) = 1
), measured AS MATERIALIZED (
    -- Most commits have nothing to do with speed. These have a claim or a comparison, or cite a thread that has.
    WITH mails AS (SELECT mail FROM hearsay_tables.claims WHERE NOT quoted UNION SELECT mail FROM hearsay_tables.comparisons WHERE NOT quoted)
    SELECT c.mail, c.hash, min(x.thread_id) AS thread_id FROM hearsay_tables.commits c LEFT JOIN (
        FROM hearsay_tables.cited_threads WHERE thread_id IN (SELECT thread_id FROM hearsay_tables.threads SEMI JOIN mails USING (mail))
    ) x USING (mail) WHERE x.thread_id IS NOT NULL OR c.mail IN (FROM mails) GROUP BY c.mail, c.hash
), undone AS (
    SELECT r.reverted_by, list(r.hash ORDER BY r.hash) AS hashes, min(coalesce(m.thread_id, t.thread_id)) FILTER (m.mail IS NOT NULL) AS thread_id
    FROM hearsay_tables.reverted r JOIN hearsay_tables.threads t USING (mail) LEFT JOIN measured m USING (mail) GROUP BY r.reverted_by
), told AS MATERIALIZED (
    SELECT f.*, c.hash, u.hashes, s.kind AS claim_kind, CASE
        WHEN u.thread_id IS NOT NULL OR u.hashes IS NOT NULL AND m.mail IS NOT NULL THEN 'reverted'
        WHEN s.kind = 'slowdown' OR p.text IS NOT NULL THEN 'slowdown'
        WHEN s.kind = 'differs' THEN 'differs'
        WHEN m.mail IS NOT NULL THEN 'committed'
        WHEN s.kind = 'gain' THEN 'gain'
        WHEN v.message_id IS NOT NULL THEN 'version' END AS kind,
        coalesce(u.thread_id, m.thread_id, x.thread_id, f.thread_id) AS home, p.text AS regression, s, v
    FROM fresh f LEFT JOIN said s USING (message_id) LEFT JOIN passed_over p USING (message_id) LEFT JOIN changed v USING (message_id)
    LEFT JOIN hearsay_tables.commits c USING (mail) LEFT JOIN measured m USING (mail) LEFT JOIN undone u ON u.reverted_by = c.hash
    LEFT JOIN (SELECT mail, min(thread_id) AS thread_id FROM hearsay_tables.cited_threads GROUP BY mail) x USING (mail)
), subjects AS (
    SELECT thread_id AS home, first(subject ORDER BY sent_at, message_id) AS title
    FROM hearsay_tables.threads JOIN hearsay_tables.mails USING (mail) WHERE thread_id IN (SELECT home FROM told WHERE kind IS NOT NULL) GROUP BY thread_id
)
SELECT kind, message_id, home, coalesce(title, ''), coalesce(author, ''), coalesce(subject, ''), coalesce(url, ''), sent_at, arrived_at,
    coalesce(hash, ''), coalesce(array_to_string(hashes, ' '), ''), coalesce(regression, ''), coalesce(s.claims, 0),
    if(claim_kind IS NULL, '', s.claim_id), coalesce(s.text, ''), coalesce(s.phrase, ''), coalesce(s.verdict, ''), coalesce(s.evidence, ''),
    coalesce(s.reason, ''), coalesce(s.cause, ''), coalesce(s.read_by, ''), coalesce(s.sense, ''),
    coalesce(s.claimed_speedup, 0), coalesce(s.measured_speedup, 0),
    coalesce(v.patch_version, 0), coalesce(v.patch_inherited, false), coalesce(v.baseline, ''), coalesce(v.metric, ''), coalesce(v.clients, 0),
    coalesce(v.speedup, 0), coalesce(v.before, 0), coalesce(v.was, 0)
FROM told LEFT JOIN subjects USING (home) WHERE kind IS NOT NULL ORDER BY sent_at DESC NULLS LAST, message_id;

-- The statements of readings.go and reread.go.

-- name: list readings
SELECT message_id, id, made_on, read_at, question, answer, status, coalesce(problem, '')
FROM hearsay_tables.readings_in_use ORDER BY message_id, made_on;

-- name: readings under
SELECT id, made_on, read_at, question, answer FROM hearsay_tables.readings
WHERE id IN (SELECT unnest($1::VARCHAR[])) ORDER BY read_at DESC, made_on;

-- name: delete readings under
DELETE FROM hearsay_tables.readings WHERE id IN (SELECT unnest($1::VARCHAR[]));

-- name: answers of
SELECT mail, answer FROM hearsay_tables.answered WHERE answer IS NOT NULL AND mail IN (SELECT unnest($1::UBIGINT[]));

-- name: readings only of
SELECT made_on FROM hearsay_tables.answered GROUP BY made_on HAVING bool_and(mail IN (SELECT unnest($1::UBIGINT[])));

-- name: delete readings made on
DELETE FROM hearsay_tables.readings WHERE made_on IN (SELECT unnest($1::VARCHAR[]));

-- name: mails in doubt
-- A claim that may gain a verdict counts for more than figures that may gain a pair. One figure alone has none to gain.
WITH doubts AS (
    SELECT message_id, true AS of_claim FROM claims
    WHERE cause IN ('unpaired', 'ambiguous', 'other_subject', 'figures_differ') OR confidence < $1
    UNION ALL SELECT message_id, true FROM hearsay_tables.threads JOIN hearsay_tables.claims USING (mail) WHERE NOT quoted AND linking < $1
    UNION ALL SELECT message_id, false FROM hearsay_tables.threads SEMI JOIN (
        SELECT mail FROM hearsay_tables.results WHERE headline AND NOT quoted AND kind <> 'other' GROUP BY mail
        HAVING count(*) > 1 AND NOT bool_and(coalesce(paired, role IS NOT NULL)) OR min(confidence) < $1
        UNION SELECT mail FROM hearsay_tables.comparisons WHERE NOT quoted AND confidence < $1
    ) USING (mail)
)
SELECT message_id FROM doubts JOIN hearsay_tables.named USING (message_id)
GROUP BY message_id, sent_at ORDER BY bool_or(of_claim) DESC, sent_at DESC NULLS LAST, message_id;

-- name: mails to reread
-- In the given order, but those that failed before come last, so that they cannot use up every run's limit.
SELECT mail FROM (SELECT unnest($1::VARCHAR[]) AS message_id, generate_subscripts($1::VARCHAR[], 1) AS turn)
JOIN hearsay_tables.named USING (message_id)
WHERE mail NOT IN (SELECT mail FROM hearsay_tables.answered WHERE answer IS NOT NULL)
GROUP BY mail ORDER BY mail IN (SELECT mail FROM hearsay_tables.unanswered), min(turn);

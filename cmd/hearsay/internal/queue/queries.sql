-- name: is set up
SELECT to_regclass('hearsay_queue.format') IS NOT NULL;

-- name: format
SELECT max(version) FROM hearsay_queue.format;

-- name: add job
INSERT INTO hearsay_queue.jobs (claim_id, subject, needs, request) VALUES ($1, $2, $3, $4) RETURNING id;

-- name: link job
UPDATE hearsay_queue.jobs SET river_id = $2, worker = '', lease_until = NULL, note = '' WHERE id = $1;

-- name: jobs
SELECT j.id, coalesce(j.ended, CASE WHEN r.state = 'running' THEN 'running' ELSE 'waiting' END), j.queued_at,
       nullif(j.claim_id, ''), nullif(j.subject, ''), j.needs, nullif(j.worker, ''), j.deaths,
       CASE WHEN j.ended IS NULL AND j.lease_until < now() THEN 'its worker is silent; the next free one takes it up' ELSE nullif(j.note, '') END,
       nullif(j.replay_id, ''), CASE WHEN $1::bigint[] IS NOT NULL THEN nullif(j.log, '') END
FROM hearsay_queue.jobs j LEFT JOIN hearsay_queue.river_job r ON r.id = j.river_id
WHERE $1::bigint[] IS NULL OR j.id = ANY ($1) ORDER BY j.id;

-- name: report
SELECT report FROM hearsay_queue.jobs WHERE id = $1;

-- name: cancel
UPDATE hearsay_queue.jobs SET ended = 'cancelled', note = '' WHERE id = $1 AND ended IS NULL RETURNING river_id;

-- name: offers
SELECT offers FROM hearsay_queue.workers WHERE lease_until > now() AND id <> ALL ($1);

-- name: announce
INSERT INTO hearsay_queue.workers VALUES ($1, $2, $3, now() + $4::interval) ON CONFLICT (id) DO UPDATE SET lease_until = excluded.lease_until;

-- name: leave
DELETE FROM hearsay_queue.workers WHERE id = $1 OR lease_until < now() - interval '1 day';

-- name: open needs
SELECT j.needs, min(j.id), bool_or(r.state = 'available')
FROM hearsay_queue.jobs j JOIN hearsay_queue.river_job r ON r.id = j.river_id
WHERE j.ended IS NULL GROUP BY j.needs ORDER BY min(j.id) FILTER (WHERE r.state = 'available');

-- name: take
UPDATE hearsay_queue.jobs SET worker = $3, lease_until = now() + $4::interval WHERE id = $1 AND river_id = $2 AND ended IS NULL RETURNING request;

-- name: renew
UPDATE hearsay_queue.jobs SET lease_until = now() + $3::interval, note = $4 WHERE id = $1 AND river_id = $2 AND ended IS NULL;

-- name: hand back
UPDATE hearsay_queue.jobs SET worker = '', lease_until = NULL, note = '', log = log || $3 WHERE id = $1 AND river_id = $2 AND ended IS NULL;

-- name: decline
UPDATE hearsay_queue.jobs SET declined = array_remove(declined, $3) || $3::text WHERE id = $1 AND river_id = $2 RETURNING declined, needs;

-- name: end
UPDATE hearsay_queue.jobs SET ended = $3, note = $4, log = log || $5, replay_id = $6, report = $7 WHERE id = $1 AND river_id = $2 AND ended IS NULL;

-- name: abandoned
UPDATE hearsay_queue.jobs SET deaths = deaths + 1, log = log || 'the worker ' || worker || E' fell silent\n'
WHERE id IN (
    SELECT j.id FROM hearsay_queue.jobs j JOIN hearsay_queue.river_job r ON r.id = j.river_id
    WHERE j.ended IS NULL AND r.state <> 'available'
      AND greatest(j.lease_until, r.attempted_at + $1::interval, pg_postmaster_start_time() + $1::interval) < now()
    FOR UPDATE OF j SKIP LOCKED)
RETURNING id, river_id, needs, deaths;

-- name: discard
-- River has no call that ends a running job.
UPDATE hearsay_queue.river_job SET state = 'discarded', finalized_at = now() WHERE id = $1;

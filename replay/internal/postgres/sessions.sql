-- The processes that serve a database's sessions. pg_stat_activity has renamed its column for them; these functions have stayed.
SELECT pg_catalog.pg_stat_get_backend_pid(b.id) AS pid
FROM pg_catalog.pg_stat_get_backend_idset() AS b (id), pg_catalog.pg_database d
WHERE d.datname = $1 AND d.oid = pg_catalog.pg_stat_get_backend_dbid(b.id)

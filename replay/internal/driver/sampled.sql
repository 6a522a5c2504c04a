-- The tables whose statistics come from a random sample: ANALYZE reads 300 rows for each unit of its target.
SELECT c.oid::regclass, c.relname::text
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE c.oid >= 16384 AND c.relkind IN ('r', 'm', 'p')
	AND 300 * pg_catalog.current_setting('default_statistics_target')::int < CASE
		WHEN c.relhassubclass THEN (SELECT sum(reltuples) FROM pg_catalog.pg_class WHERE oid >= 16384 AND relkind = 'r')
		ELSE c.reltuples END
	AND EXISTS (SELECT 1 FROM pg_catalog.pg_stats s WHERE s.schemaname = n.nspname AND s.tablename = c.relname)
ORDER BY c.oid

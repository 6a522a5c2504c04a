SELECT * REPLACE (date_trunc('second', checked_at) AS checked_at, len(missing_months) AS missing_months) FROM followed ORDER BY source

/* Slows every statement by a known time, so that a patch can make a known change in speed. */
#include "postgres.h"
#include "executor/executor.h"
#include "fmgr.h"

#include "brake.h"

PG_MODULE_MAGIC;

void _PG_init(void);

static void
brake(QueryDesc *query)
{
	pg_usleep(WAIT_MICROSECONDS);
	standard_ExecutorEnd(query);
}

void
_PG_init(void)
{
	ExecutorEnd_hook = brake;
}

/* How long each statement waits. */
#define WAIT_MICROSECONDS 4000

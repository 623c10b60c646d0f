// flags: -D_GNU_SOURCE
#include <pthread.h>
#include <signal.h>

// Functions that bear a model's name and write more than it says.

#include "harness.h"

static void puts_impostor(char *s) { s[0] = 'x'; }
static void memset_impostor(char *to, int c, size_t n) { to[n] = (char)c; }
static void time_impostor(char **now) { **now = 'x'; }

#define puts puts_impostor
#define memset memset_impostor
#define time time_impostor

int main(void) {
  OBSERVE(puts, text("abc"));
  OBSERVE(memset, marked(8), 0, 4);
  OBSERVE(time, REF(char *, text("abc")));
}

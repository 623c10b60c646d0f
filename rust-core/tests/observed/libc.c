// Calls the C library on marked buffers. It expects an empty working folder.

#define _GNU_SOURCE
#include <arpa/inet.h>
#include <execinfo.h>
#include <fcntl.h>
#include <fenv.h>
#include <getopt.h>
#include <glob.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <regex.h>
#include <sched.h>
#include <search.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

#include "harness.h"

#define OUT(type) ((type *)marked(sizeof(type)))
#define WIDE(string) ((wchar_t *)holding(string, sizeof string))

static char *with_room(const char *string) {
  return strcpy(marked(64), string);
}

static int compare(const void *a, const void *b) {
  return *(const int *)a - *(const int *)b;
}

static void *run_thread(void *argument) { return argument; }

static void strings(void) {
  OBSERVE(memcpy, marked(32), text("abcdefgh"), 5);
  OBSERVE(memmove, marked(32), text("abcdefgh"), 5);
  OBSERVE(mempcpy, marked(32), text("abcdefgh"), 5);
  OBSERVE(memccpy, marked(32), text("abcdefgh"), 'z', 5);
  OBSERVE(memset, marked(32), 0, 7);
  OBSERVE(bcopy, text("abcdefgh"), marked(32), 5);
  OBSERVE(bzero, marked(32), 7);
  OBSERVE(explicit_bzero, marked(32), 7);
  OBSERVE(swab, text("abcdefgh"), marked(32), 6);
  OBSERVE(strcpy, marked(32), text("abc"));
  OBSERVE(stpcpy, marked(32), text("abc"));
  OBSERVE(strncpy, marked(32), text("abc"), 9);
  OBSERVE(stpncpy, marked(32), text("abc"), 9);
  OBSERVE(strcat, with_room("abc"), text("defg"));
  OBSERVE(strncat, with_room("abc"), text("defg"), 2);
  OBSERVE(strncat, with_room("abc"), text("defg"), 9);
  OBSERVE(strxfrm, marked(32), text("abc"), 4);
  OBSERVE(strtok, text("a,b"), text(","));
  char **rest = OUT(char *);
  OBSERVE(strtok_r, text("a,b,c"), text(","), rest);
  OBSERVE(strtok_r, NULL, text(","), rest);
  OBSERVE(strsep, REF(char *, text("a,b")), text(","));
  OBSERVE(strerror_r, 12345, marked(32), 8);
  OBSERVE(dirname, text("a/b"));
  OBSERVE(__xpg_basename, text("a/b/"));
  OBSERVE(memcmp, text("abc"), text("abd"), 3);
  OBSERVE(memchr, text("abc"), 'c', 3);
  OBSERVE(strlen, text("abc"));
  OBSERVE(strcmp, text("abc"), text("abd"));
  OBSERVE(strncmp, text("abc"), text("abd"), 3);
  OBSERVE(strcasecmp, text("abc"), text("ABC"));
  OBSERVE(strchr, text("abc"), 'b');
  OBSERVE(strstr, text("abc"), text("bc"));
  OBSERVE(strspn, text("abc"), text("ab"));
  OBSERVE(strpbrk, text("abc"), text("c"));
  OBSERVE(strdup, text("abc"));

  regex_t *regex = OUT(regex_t);
  OBSERVE(regcomp, regex, text("(a)b"), REG_EXTENDED);
  OBSERVE(regexec, regex, text("cab"), 2, marked(2 * sizeof(regmatch_t)), 0);
  OBSERVE(regerror, REG_NOMATCH, regex, marked(32), 5);
  OBSERVE(regfree, regex);
}

static void wide_strings(void) {
  OBSERVE(wmemcpy, marked(64), WIDE(L"abcd"), 3);
  OBSERVE(wmemmove, marked(64), WIDE(L"abcd"), 3);
  OBSERVE(wmemset, marked(64), L'a', 3);
  OBSERVE(wcscpy, marked(64), WIDE(L"abcd"));
  OBSERVE(wcsncpy, marked(64), WIDE(L"ab"), 5);
  OBSERVE(wcscat, wcscpy(marked(64), L"ab"), WIDE(L"cd"));
  OBSERVE(wcstok, WIDE(L"a,b"), WIDE(L","), OUT(wchar_t *));
  OBSERVE(wcstol, WIDE(L"12"), OUT(wchar_t *), 10);
  OBSERVE(swprintf, marked(64), 4, WIDE(L"%d"), 123);
  OBSERVE(mbstowcs, marked(64), text("abcd"), 3);
  OBSERVE(wcstombs, marked(64), WIDE(L"abcd"), 3);
  OBSERVE(mbtowc, OUT(wchar_t), text("a"), 1);
  OBSERVE(wctomb, marked(16), L'a');
  OBSERVE(mbrtowc, OUT(wchar_t), text("a"), 1, REF(mbstate_t, {}));
  OBSERVE(mbsrtowcs, marked(64), REF(const char *, text("abcd")), 3, NULL);
}

static void numbers(void) {
  OBSERVE(atoi, text("12"));
  OBSERVE(strtod, text("1.5x"), OUT(char *));
  OBSERVE(strtof, text("1.5x"), OUT(char *));
  OBSERVE(strtol, text("12x"), OUT(char *), 10);
  OBSERVE(strtoull, text("12x"), OUT(char *), 10);
  OBSERVE(strtoimax, text("12x"), OUT(char *), 10);
  OBSERVE(strfromd, marked(32), 4, text("%f"), 1.5);
  OBSERVE(ecvt, 1.5, 3, OUT(int), OUT(int));
  OBSERVE(frexp, 8.0, OUT(int));
  OBSERVE(modf, 1.5, OUT(double));
  OBSERVE(modff, 1.5f, OUT(float));
  OBSERVE(modfl, 1.5l, OUT(long double));
  OBSERVE(remquo, 7.0, 2.0, OUT(int));
  OBSERVE(lgamma_r, 2.5, OUT(int));
  OBSERVE(sincos, 1.0, OUT(double), OUT(double));
  OBSERVE(sincosf, 1.0f, OUT(float), OUT(float));
  OBSERVE(sincosl, 1.0l, OUT(long double), OUT(long double));
  OBSERVE(fegetenv, OUT(fenv_t));
  OBSERVE(rand_r, REF(unsigned, 1));
  OBSERVE(erand48, ARRAY(unsigned short, 1, 2, 3));
  OBSERVE(drand48_r, REF(struct drand48_data, {}), OUT(double));
  OBSERVE(getentropy, marked(32), 9);
  OBSERVE(qsort, ARRAY(int, 3, 2, -1, 0), 3, sizeof(int), compare);
  OBSERVE(bsearch, REF(int, 2), ARRAY(int, 1, 2, 3), 3, sizeof(int), compare);
  OBSERVE(lsearch, REF(int, -1), ARRAY(int, 1, 2, 0), REF(size_t, 2),
          sizeof(int), compare);
  OBSERVE(inet_pton, AF_INET6, text("::1"), marked(32));
  OBSERVE(inet_ntop, AF_INET, REF(int, 1), marked(32), 16);
}

static void lists_of_arguments(int unused, ...) {
  va_list *list = OUT(va_list);
  va_start(*list, unused);
  OBSERVE(vsscanf, text("1"), text("%d"), *list);
  va_end(*list);
  va_start(*list, unused);
  OBSERVE(vsnprintf, marked(32), 4, text("%p"), *list);
  va_end(*list);
}

static void streams(void) {
  OBSERVE(sprintf, marked(32), text("%s"), text("abc"));
  OBSERVE(snprintf, marked(32), 3, text("%s"), text("abc"));
  OBSERVE(asprintf, OUT(char *), text("%s"), text("abc"));
  OBSERVE(sscanf, text("1 abc"), text("%d %s"), OUT(int), marked(32));
  lists_of_arguments(0, OUT(int));

  // With a watched buffer, a call that writes to the stream shows as well.
  FILE *stream = fopen("stream", "w+");
  OBSERVE(setvbuf, stream, marked(256), _IOFBF, 256);
  OBSERVE(fputs, text("one\ntwo\n"), stream);
  OBSERVE(fprintf, stream, text("%s\n"), text("three"));
  OBSERVE(fwrite, text("four,5 abcdefghijkl"), 1, 19, stream);
  OBSERVE(fputc, '\n', stream);
  OBSERVE(fflush, stream);
  OBSERVE(rewind, stream);
  OBSERVE(fgets, marked(32), 3, stream);
  OBSERVE(fread, marked(32), 2, 3, stream);
  OBSERVE(getline, REF(char *, NULL), REF(size_t, 0), stream);
  OBSERVE(getdelim, REF(char *, marked(32)), REF(size_t, 32), ',', stream);
  OBSERVE(fscanf, stream, text("%d"), OUT(int));
  OBSERVE(fread_unlocked, marked(32), 3, 2, stream);
  OBSERVE(fgetpos, stream, OUT(fpos_t));
  OBSERVE(fclose, stream);
}

static void files(void) {
  int fd = open("file", O_RDWR | O_CREAT, 0600);
  OBSERVE(write, fd, text("abcdefghijklmnop"), 16);
  OBSERVE(lseek, fd, 0, SEEK_SET);
  OBSERVE(read, fd, marked(32), 5);
  OBSERVE(pread, fd, marked(32), 5, 1);
  OBSERVE(readv, fd, REF(struct iovec, ((struct iovec){marked(8), 4})), 1);
  OBSERVE(writev, fd, REF(struct iovec, ((struct iovec){text("ab"), 2})), 1);
  OBSERVE(fcntl, fd, F_GETLK, REF(struct flock, {.l_type = F_WRLCK}));
  OBSERVE(fstat, fd, OUT(struct stat));
  OBSERVE(stat, text("file"), OUT(struct stat));
  OBSERVE(lstat, text("file"), OUT(struct stat));
  OBSERVE(fstatat, AT_FDCWD, text("file"), OUT(struct stat), 0);
  OBSERVE(statvfs, text("."), OUT(struct statvfs));
  OBSERVE(access, text("file"), R_OK);
  OBSERVE(symlink, text("file"), text("link"));
  OBSERVE(readlink, text("link"), marked(32), 3);
  OBSERVE(realpath, text("link"), marked(PATH_MAX));
  OBSERVE(getcwd, marked(PATH_MAX), PATH_MAX);
  OBSERVE(mkstemp, text("fileXXXXXX"));
  OBSERVE(mkdtemp, text("folderXXXXXX"));
  OBSERVE(pipe, marked(32));
  OBSERVE(poll, REF(struct pollfd, ((struct pollfd){fd, POLLIN, -1})), 1, 0);
  glob_t *paths = OUT(glob_t);
  OBSERVE(glob, text("f*"), 0, NULL, paths);
  OBSERVE(globfree, paths);

  int *pair = marked(32);
  OBSERVE(socketpair, AF_UNIX, SOCK_STREAM, 0, pair);
  OBSERVE(send, pair[0], text("abcdefgh"), 8, 0);
  OBSERVE(recv, pair[1], marked(32), 3, MSG_DONTWAIT);
  OBSERVE(getsockname, pair[0], marked(32), REF(socklen_t, 2));
  OBSERVE(getsockopt, pair[0], SOL_SOCKET, SO_TYPE, marked(32),
          REF(socklen_t, 4));
}

static void clocks(void) {
  struct tm *parts = OUT(struct tm);
  OBSERVE(time, OUT(time_t));
  OBSERVE(gettimeofday, OUT(struct timeval), OUT(struct timezone));
  OBSERVE(clock_gettime, CLOCK_MONOTONIC, OUT(struct timespec));
  OBSERVE(clock_getres, CLOCK_MONOTONIC, OUT(struct timespec));
  OBSERVE(timespec_get, OUT(struct timespec), TIME_UTC);
  OBSERVE(times, OUT(struct tms));
  OBSERVE(getitimer, ITIMER_REAL, OUT(struct itimerval));
  OBSERVE(localtime_r, REF(time_t, 1000000), OUT(struct tm));
  OBSERVE(gmtime_r, REF(time_t, 1000000), parts);
  OBSERVE(asctime_r, parts, marked(32));
  OBSERVE(ctime_r, REF(time_t, 1000000), marked(32));
  OBSERVE(strftime, marked(32), 5, text("%Y"), parts);
  OBSERVE(strptime, text("1999"), text("%Y"), parts);
  OBSERVE(mktime, REF(struct tm, {.tm_mday = 40}));
}

static void process(void) {
  OBSERVE(posix_memalign, OUT(void *), 64, 64);
  OBSERVE(gethostname, marked(256), 256);
  OBSERVE(uname, OUT(struct utsname));
  OBSERVE(sysinfo, OUT(struct sysinfo));
  OBSERVE(confstr, _CS_PATH, marked(32), 4);
  OBSERVE(getloadavg, marked(32), 2);
  OBSERVE(getrusage, RUSAGE_SELF, OUT(struct rusage));
  OBSERVE(getrlimit, RLIMIT_STACK, OUT(struct rlimit));
  OBSERVE(sched_getaffinity, 0, sizeof(cpu_set_t), OUT(cpu_set_t));
  OBSERVE(backtrace, marked(64), 2);
  OBSERVE(getenv, text("PATH"));
  OBSERVE(setenv, text("OBSERVED"), text("1"), 1);

  sigset_t *set = OUT(sigset_t);
  OBSERVE(sigemptyset, set);
  OBSERVE(sigaddset, set, SIGUSR1);
  OBSERVE(sigprocmask, SIG_BLOCK, set, OUT(sigset_t));
  OBSERVE(sigaction, SIGUSR1, NULL, OUT(struct sigaction));

  // The second call moves the operand behind the option, through `const`.
  char **argv = ARRAY(char *, "driver", "operand", "-a", NULL);
  OBSERVE(getopt, 3, argv, text("a"));
  OBSERVE(getopt, 3, argv, text("a"));
  optind = 0;
  struct option options[] = {{"flag", no_argument, OUT(int), 1}, {}};
  OBSERVE(getopt_long, 2, ARRAY(char *, "driver", "--flag", NULL), text(""),
          holding(options, sizeof options), OUT(int));
}

static void threads(void) {
  pthread_attr_t *attributes = OUT(pthread_attr_t);
  pthread_t *thread = OUT(pthread_t);
  OBSERVE(pthread_attr_init, attributes);
  OBSERVE(pthread_attr_setstacksize, attributes, 1 << 20);
  OBSERVE(pthread_attr_getstacksize, attributes, OUT(size_t));
  OBSERVE(pthread_attr_getdetachstate, attributes, OUT(int));
  OBSERVE(pthread_create, thread, attributes, run_thread, NULL);
  OBSERVE(pthread_join, *thread, OUT(void *));
  OBSERVE(pthread_key_create, OUT(pthread_key_t), NULL);

  pthread_mutex_t *mutex = OUT(pthread_mutex_t);
  OBSERVE(pthread_mutex_init, mutex, NULL);
  OBSERVE(pthread_mutex_lock, mutex);
  OBSERVE(pthread_mutex_unlock, mutex);
  OBSERVE(pthread_mutex_destroy, mutex);
  OBSERVE(pthread_cond_init, OUT(pthread_cond_t), NULL);
  OBSERVE(pthread_barrier_init, OUT(pthread_barrier_t), NULL, 1);

  sem_t *semaphore = OUT(sem_t);
  OBSERVE(sem_init, semaphore, 0, 0);
  OBSERVE(sem_post, semaphore);
  OBSERVE(sem_getvalue, semaphore, OUT(int));
  OBSERVE(sem_wait, semaphore);
}

int main(void) {
  strings();
  wide_strings();
  numbers();
  streams();
  files();
  clocks();
  process();
  threads();
}

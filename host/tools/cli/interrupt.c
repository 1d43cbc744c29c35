#include "tools/cli/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

/* One request often arrives twice at once, as `timeout` signals both a child and its group. */
enum {
    ECHO_SECONDS = 1
};

/* Atomic because the driver's threads may run the handler. 0 until the first signal. */
static atomic_long first_request_time;

static void on_signal(int number)
{
    const long now = (long)time(NULL);
    long first = 0;
    if (!atomic_compare_exchange_strong(&first_request_time, &first, now) &&
        now - first > ECHO_SECONDS) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* A terminal that closes must not take the results with it. Under nohup, the run goes on. */
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
    /* The write then fails, and the other outputs are still saved. */
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
}

bool interrupt_requested(void)
{
    return first_request_time != 0;
}

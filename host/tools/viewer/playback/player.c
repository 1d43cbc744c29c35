#include "tools/viewer/playback/player.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"

/* All in wall seconds. */
#define SLICE_SECONDS 0.012
#define LONGEST_ARREARS 0.25 /* Time that was lost beyond this is not made up. */
#define NAP_SECONDS 0.05
#define SAMPLE_SECONDS 0.5

/* What the two threads share. */
typedef struct Mailbox {
    PlayerSettings settings;
    bool is_playing;
    bool must_stop;
    bool has_changed; /* Since the player last looked. */
    Orders orders;
    Snapshot *blank;
} Mailbox;

/* Work since the figures were last brought up to date. */
typedef struct Sample {
    double start, simulated, stepping;
    uint64_t steps;
    bool is_profiled;
} Sample;

struct Player {
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t has_mail;
    void (*wake)(void);
    Mailbox mailbox;
    bool is_collectable;
    PlayerNews posted;

    /* The rest is the thread's own. */
    Session *session;
    PlayerNews news;
    ShoalError failure;
    bool is_stale;  /* The last snapshot no longer shows the session. */
    double arrears; /* Simulated seconds behind the wall clock; negative inside the last step. */
    double last_look;
    double slice; /* In steps. */
    Sample sample;
};

static void report(Player *player, const ShoalError *problem)
{
    player->news.problem = *problem;
    player->news.problem_count++;
    player->is_stale = true;
}

static void fail(Player *player, const ShoalError *failure)
{
    player->failure = *failure;
    report(player, failure);
    player_play(player, false);
}

static void obey(Player *player, const Orders *orders)
{
    const Order *list = orders->items;
    for (size_t i = 0; i < orders->count; i++) {
        ShoalError error;
        if (session_obey(player->session, &list[i], &error))
            player->failure.status =
                player->session->clock.step ? player->failure.status : SHOAL_OK;
        else
            (list[i].kind == ORDER_STEP ? fail : report)(player, &error);
    }
}

static void take_slice(Player *player, uint64_t steps)
{
    const SessionClock before = player->session->clock, *after = &player->session->clock;
    const double start = clock_seconds();
    ShoalError error;
    if (!session_step(player->session, steps, &error))
        fail(player, &error);
    const double seconds = fmax(clock_seconds() - start, 1e-6);
    player->slice = fmax(fmin(SLICE_SECONDS / seconds, 4) * (double)steps, 1);
    player->arrears -= after->seconds - before.seconds;
    player->sample.simulated += after->seconds - before.seconds;
    player->sample.steps += after->step - before.step;
    player->sample.stepping += seconds;
}

/* Returns whether more steps are due. */
static bool keep_up(Player *player, const Mailbox *mail)
{
    const SessionClock *clock = &player->session->clock;
    const PlayerSettings *settings = &mail->settings;
    const double now = clock_seconds(), elapsed = fmax(now - player->last_look, 1e-9);
    player->last_look = now;
    if (!mail->is_playing || !player->news.is_playing) {
        player->arrears = 0;
        return mail->is_playing;
    }
    player->arrears =
        fmin(player->arrears + elapsed * settings->speed, LONGEST_ARREARS * settings->speed);
    const uint64_t left =
        clock->step < settings->pause_at ? settings->pause_at - clock->step : UINT64_MAX;
    const double due = ceil(player->arrears / clock->timestep);
    const uint64_t steps = (uint64_t)fmax(fmin(fmin(due, player->slice), (double)left), 0);
    if (steps > 0)
        take_slice(player, steps);
    if (clock->is_over || steps == left)
        player_play(player, false);
    return player->arrears > 0;
}

static void copy_profile(Player *player)
{
    PlayerNews *news = &player->news;
    memset(news->profile, 0, sizeof news->profile);
    news->profile_seconds = 0;
    const ShoalKernelTime *row;
    for (size_t i = 0; (row = shoal_device_profile(player->session->device, i)); i++) {
        if (i < PLAYER_PROFILE_ROWS)
            news->profile[i] = *row;
        news->profile_seconds += row->seconds;
    }
}

static void sum_up(Player *player, bool profiles)
{
    ShoalDevice *device = player->session->device;
    const Sample sample = player->sample;
    const double now = clock_seconds();
    if (now - sample.start < SAMPLE_SECONDS)
        return;
    player->news.speed = sample.simulated / (now - sample.start);
    if (sample.steps > 0)
        player->news.step_seconds = sample.stepping / (double)sample.steps;
    if (sample.is_profiled && shoal_device_profile_stop(device, NULL) && sample.steps > 0)
        copy_profile(player);
    player->sample =
        (Sample){.start = now,
                 .is_profiled = profiles && device && shoal_device_profile_start(device, NULL)};
}

static void fill(Player *player, const Mailbox *mail)
{
    Wishes wishes = mail->settings.wishes;
    const SessionClock *clock = &player->session->clock;
    wishes.lag = clock->step > 0 ? fmin(fmax(-player->arrears, 0), clock->timestep) : 0;
    const double start = clock_seconds();
    ShoalError error;
    const bool ok = session_capture(player->session, &wishes, mail->blank, &error);
    if (!ok)
        fail(player, &error);
    player->news.transfer_seconds = clock_seconds() - start;
    player->is_stale = ok && !mail->blank->is_filled;
    pthread_mutex_lock(&player->mutex);
    player->mailbox.blank = NULL;
    player->is_collectable = true;
    player->posted = player->news;
    pthread_mutex_unlock(&player->mutex);
    player->wake();
}

/* The caller frees the orders. */
static Mailbox take_mail(Player *player, bool may_nap)
{
    Mailbox *box = &player->mailbox;
    pthread_mutex_lock(&player->mutex);
    if (may_nap && !box->has_changed && !box->must_stop &&
        !(box->blank && (player->is_stale || box->is_playing))) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        const long nanoseconds = until.tv_nsec + (long)(1e9 * NAP_SECONDS);
        until =
            (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
        pthread_cond_timedwait(&player->has_mail, &player->mutex, &until);
    }
    const Mailbox mail = *box;
    box->orders = (Orders){0};
    box->has_changed = false;
    pthread_mutex_unlock(&player->mutex);
    return mail;
}

static void *run(void *context)
{
    Player *player = context;
    for (bool is_behind = false;;) {
        Mailbox mail = take_mail(player, !is_behind);
        obey(player, &mail.orders);
        array_free(&mail.orders.any);
        if (mail.must_stop)
            return NULL;
        is_behind = keep_up(player, &mail);
        if (!isfinite(player->arrears))
            player->arrears = 0;
        player->news.is_playing = mail.is_playing;
        player->is_stale |= mail.has_changed || mail.is_playing;
        sum_up(player, mail.settings.profiles);
        if (mail.blank && player->is_stale)
            fill(player, &mail);
    }
}

Player *player_start(Session *session, const PlayerSettings *settings, void (*wake)(void),
                     ShoalError *error)
{
    Player *player = allocate(1, sizeof *player, error);
    if (!player)
        return NULL;
    *player = (Player){.mutex = PTHREAD_MUTEX_INITIALIZER,
                       .has_mail = PTHREAD_COND_INITIALIZER,
                       .wake = wake,
                       .mailbox.settings = *settings,
                       .session = session,
                       .is_stale = true,
                       .slice = 1};
    const int code = pthread_create(&player->thread, NULL, run, player);
    if (code == 0)
        return player;
    error_set(error, SHOAL_FAILURE, "cannot start a thread: %s", strerror(code));
    free(player);
    return NULL;
}

static Mailbox *open_mailbox(Player *player)
{
    pthread_mutex_lock(&player->mutex);
    return &player->mailbox;
}

static void close_mailbox(Player *player, bool has_changed)
{
    player->mailbox.has_changed |= has_changed;
    pthread_cond_signal(&player->has_mail);
    pthread_mutex_unlock(&player->mutex);
}

bool player_stop(Player *player, ShoalError *error)
{
    if (!player)
        return true;
    open_mailbox(player)->must_stop = true;
    close_mailbox(player, true);
    pthread_join(player->thread, NULL);
    const bool ok = player->failure.status == SHOAL_OK;
    if (!ok && error)
        *error = player->failure;
    free(player);
    return ok;
}

void player_configure(Player *player, const PlayerSettings *settings)
{
    open_mailbox(player)->settings = *settings;
    close_mailbox(player, true);
}

void player_play(Player *player, bool plays)
{
    Mailbox *box = open_mailbox(player);
    const bool has_changed = box->is_playing != plays;
    box->is_playing = plays;
    close_mailbox(player, has_changed);
}

bool player_is_playing(Player *player)
{
    const bool is_playing = open_mailbox(player)->is_playing;
    pthread_mutex_unlock(&player->mutex);
    return is_playing;
}

/* Of the orders that a moving mouse sends, only the latest matters. */
void player_order(Player *player, Order order)
{
    Orders *orders = &open_mailbox(player)->orders;
    const bool is_fleeting =
        order.kind == ORDER_PULL || order.kind == ORDER_TRY || order.kind == ORDER_SEEK;
    if (is_fleeting && orders->count > 0 && orders->items[orders->count - 1].kind == order.kind)
        orders->count--;
    ARRAY_ADD(orders, order);
    close_mailbox(player, true);
}

void player_lend(Player *player, Snapshot *snapshot)
{
    open_mailbox(player)->blank = snapshot;
    close_mailbox(player, false);
}

bool player_has_news(Player *player)
{
    pthread_mutex_lock(&player->mutex);
    const bool has_news = player->is_collectable;
    pthread_mutex_unlock(&player->mutex);
    return has_news;
}

bool player_collect(Player *player, PlayerNews *news)
{
    pthread_mutex_lock(&player->mutex);
    const bool is_collected = player->is_collectable;
    if (is_collected)
        *news = player->posted;
    player->is_collectable = false;
    pthread_mutex_unlock(&player->mutex);
    return is_collected;
}

/* Runs a session on a thread of its own, against the wall clock, so that the caller never waits
 * for a step. The session belongs to the player until it is stopped. */
#ifndef SHOAL_PLAYBACK_PLAYER_H
#define SHOAL_PLAYBACK_PLAYER_H

#include "tools/viewer/playback/session.h"

enum {
    PLAYER_PROFILE_ROWS = 8
};

typedef struct Player Player;

typedef struct PlayerSettings {
    double speed;      /* Simulated seconds in a second; infinity is flat out. */
    uint64_t pause_at; /* A step, or UINT64_MAX. */
    bool profiles;
    Wishes wishes;
} PlayerSettings;

/* As of the snapshot that it comes with. */
typedef struct PlayerNews {
    bool is_playing;
    double speed; /* That was reached. */
    double step_seconds;
    double transfer_seconds;
    ShoalKernelTime profile[PLAYER_PROFILE_ROWS]; /* Unused rows have no launches. */
    double profile_seconds;                       /* Of all kernels. */
    uint64_t problem_count;
    ShoalError problem; /* The latest. */
} PlayerNews;

/* It starts paused. `wake` is called, on the player's thread, when there is a snapshot to collect.
 */
Player *player_start(Session *session, const PlayerSettings *settings, void (*wake)(void),
                     ShoalError *error);
/* Carries out the orders that are left. Fails if the session failed and was not reset. */
bool player_stop(Player *player, ShoalError *error);

void player_configure(Player *player, const PlayerSettings *settings);
void player_play(Player *player, bool plays);
bool player_is_playing(Player *player);
void player_order(Player *player, Order order);

/* One snapshot at a time. The player keeps it until there is something new to show. */
void player_lend(Player *player, Snapshot *snapshot);
bool player_has_news(Player *player);
/* Whether the snapshot is the caller's again. */
bool player_collect(Player *player, PlayerNews *news);

#endif

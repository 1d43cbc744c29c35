/* The controller's tasks: see agenda.cl. */

/* clang-format off */
/* Those that set the valves from the structure. The viewer and the first step need no others. */
#define LED_VALVE_TASKS(X)                                                                         \
    X(open_first_sinks) X(reopen_sinks) X(close_found_cell) X(open_by_strategy)                    \
    X(open_lowest_rank) X(open_found_rank) X(set_found_of_rank)                                    \
    X(open_oldest_sink) X(open_found_entry)                                                        \
    X(adopt_plan) X(follow_plan) X(update_found_watch) X(look_ahead) X(open_found_cell)
#define SHARED_VALVE_TASKS(X)                                                                      \
    X(seek_cell_to_close) X(seek_reachable_cell) X(seek_change_in_rank)                            \
    X(sift_all_sinks) X(sift_queue) X(adopt_queue) X(seek_lowest_entry)                            \
    X(add_scaffolds) X(seek_changed_watch) X(sift_watches) X(seek_ready_cell) X(time_review)

/* Those that obey a user's strategy. */
#define LED_OWN_TASKS(X) X(take_orders) X(grant_found_wish)
#define SHARED_OWN_TASKS(X) X(seek_wish)

#define LED_EVENT_TASKS(X)                                                                         \
    X(run_tank_events) X(grant_lock) X(run_timers) X(review_structure) X(begin_next_task)          \
    X(clear_troubled_cell) X(restart_clock) X(finish_events) X(review_patience) X(set_patience)    \
    X(review_found_watch) X(begin_clearing) X(close_found_watch)              \
    X(blow_through_cell) X(release_and_reopen) X(condemn_for_plan) X(condemn_out_of_turn)          \
    X(spread_undone) X(condemn_unanchored) X(widen_anchoring) X(release_condemned)                 \
    X(count_released) X(damage_structure) X(widen_damage) X(release_structure) X(count_afloat)
#define SHARED_EVENT_TASKS(X)                                                                      \
    X(survey_waits) X(take_final_target) X(seek_overdue_watch) X(seek_watch_to_close)              \
    X(abandon_scaffolds) X(mark_sound_cells) X(undo_dependants) X(anchor_seeds)                    \
    X(anchor_neighbours) X(condemn_loose_cubes) X(pardon_condemned) X(sift_condemned)              \
    X(float_sifted) X(sift_locks) X(adopt_locks) X(sift_struck) X(remove_struck)                   \
    X(release_modules) X(propose_spawn_sites)
/* clang-format on */

#define TASK_NUMBER(name) TASK_##name,
enum Task {
    NO_TASK,
    LED_VALVE_TASKS(TASK_NUMBER)
    SHARED_VALVE_TASKS(TASK_NUMBER) LED_OWN_TASKS(TASK_NUMBER) SHARED_OWN_TASKS(TASK_NUMBER)
        LED_EVENT_TASKS(TASK_NUMBER) SHARED_EVENT_TASKS(TASK_NUMBER)
};

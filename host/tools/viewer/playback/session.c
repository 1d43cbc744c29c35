#include "tools/viewer/playback/session.h"

#include <stdlib.h>

#include "base/error.h"

Session *session_create(const Subject *subject, ShoalDevice *device, ShoalError *error)
{
    static const SessionKind *const kinds[] = {[SUBJECT_SCENE] = &scene_session,
                                               [SUBJECT_TANKS] = &tanks_session,
                                               [SUBJECT_RESULTS] = &results_session,
                                               [SUBJECT_TRAJECTORY] = &trajectory_session};
    Session *session = allocate(1, kinds[subject->kind]->size, error);
    if (!session)
        return NULL;
    *session = (Session){.kind = kinds[subject->kind], .subject = *subject, .device = device};
    if (session->kind->start(session, error))
        return session;
    session_free(session);
    return NULL;
}

void session_free(Session *session)
{
    if (session)
        session->kind->stop(session);
    free(session);
}

bool session_step(Session *session, uint64_t steps, ShoalError *error)
{
    return steps == 0 || session->clock.is_over || session->kind->step(session, steps, error);
}

bool session_capture(Session *session, const Wishes *wishes, Snapshot *snapshot, ShoalError *error)
{
    snapshot_clear(snapshot);
    snapshot->clock = session->clock;
    if (!session->kind->capture(session, wishes, snapshot, error) ||
        !snapshot_check(snapshot, error))
        return false;
    snapshot->is_filled = snapshot_has_room(snapshot);
    return true;
}

bool session_obey(Session *session, const Order *order, ShoalError *error)
{
    if (order->kind == ORDER_STEP && subject_is_simulated(&session->subject))
        return session_step(session, 1, error);
    if (order->kind == ORDER_RESET && subject_is_simulated(&session->subject))
        return session->kind->start(session, error);
    return session->kind->obey(session, order, error);
}

static void seek(SessionClock *clock, uint64_t step)
{
    step = step > clock->first_step ? step : clock->first_step;
    clock->is_over = step >= clock->last_step;
    clock->step = clock->is_over ? clock->last_step : step;
    clock->seconds = (double)clock->step * clock->timestep;
}

bool recording_step(Session *session, uint64_t steps, ShoalError *error)
{
    (void)error;
    SessionClock *clock = &session->clock;
    seek(clock, steps < clock->last_step - clock->step ? clock->step + steps : clock->last_step);
    return true;
}

bool recording_obey(Session *session, const Order *order, ShoalError *error)
{
    if (order->kind == ORDER_RESET || order->kind == ORDER_SEEK)
        seek(&session->clock, order->kind == ORDER_SEEK ? order->index : 0);
    return order->kind != ORDER_STEP || recording_step(session, 1, error);
}

#include "tools/viewer/window/view_report.h"

#include <inttypes.h>

#include "base/plural.h"
#include "io/text/json_writer.h"
#include "tools/cli/interrupt.h"
#include "tools/cli/warnings.h"

static uint64_t count_open_sinks(const Snapshot *snapshot)
{
    const Instances *list = &snapshot->fixtures[FIXTURE_SINKS];
    uint64_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        count += list->items[i].tag >> GUISE_SHIFT != GUISE_CLOSED_SINK;
    return count;
}

static bool write_tanks(JsonWriter *json, const Studio *studio, ShoalError *error)
{
    const Snapshot *snapshot = &studio->shown->snapshot;
    json_begin_object(json, "tank");
    const ShoalTank tank = tank_resolved(&snapshot->tank);
    for (size_t i = 0; i < tank_parameters.count; i++)
        json_number(json, tank_parameters.rows[i].about.name,
                    parameter_load(&tank_parameters.rows[i], &tank));
    json_end_object(json);
    json_begin_list(json, "runs");
    for (uint32_t run = 0; run < snapshot->backdrop.tank_count; run++) {
        const TankTally *tally = snapshot->tallies.items + run;
        uint64_t hash;
        if (!tanks_session.hash(studio->session, run, &hash, error))
            return false;
        json_begin_object(json, NULL);
        json_integer(json, "seed", tally->seed);
        json_integer(json, "placed", tally->placed);
        json_hash(json, "state_hash", hash);
        json_end_object(json);
    }
    json_end_list(json);
    return true;
}

static void write_view(JsonWriter *json, const Studio *studio)
{
    const Inspection *inspection = &studio->shown->snapshot.inspection;
    json_string(json, "renderer", context_renderer());
    json_string(json, "transfer", feed_transfer_name(studio->shown));
    json_integer(json, "frames", studio->frames);
    json_begin_object(json, "camera");
    json_number(json, "yaw", studio->camera.yaw);
    json_number(json, "pitch", studio->camera.pitch);
    json_number(json, "distance", studio->camera.distance);
    json_end_object(json);
    if (inspection->body == NO_BODY)
        return;
    json_begin_object(json, "selected");
    json_integer(json, "index", inspection->body);
    json_begin_list(json, "position");
    for (int axis = 0; axis < 3; axis++)
        json_number(json, NULL, inspection->position.at[axis]);
    json_end_list(json);
    json_end_object(json);
}

static bool write_json(Report *report, const Studio *studio, const uint64_t *hash,
                       ShoalError *error)
{
    const Snapshot *snapshot = &studio->shown->snapshot;
    JsonWriter json = json_begin(&report->text);
    json_string(&json, "subject", studio->session->subject.name);
    json_bool(&json, "interrupted", report->interrupted);
    json_integer(&json, "steps", snapshot->clock.step);
    json_number(&json, "simulated_seconds", snapshot->clock.seconds);
    json_integer(&json, "moving_bodies", snapshot->moving_bodies);
    json_integer(&json, "particles", snapshot->particles);
    json_integer(&json, "placed", snapshot->placed);
    if (hash)
        json_hash(&json, "state_hash", *hash);
    const ShoalScene *scene = studio->session->subject.scene;
    if (scene && *shoal_scene_notes(scene))
        json_string(&json, "notes", shoal_scene_notes(scene));
    warnings_write_json(&json, scene ? shoal_scene_warnings(scene) : NULL);
    write_view(&json, studio);
    if (hash && snapshot->part_noun) {
        json_string(&json, "strategy", snapshot->strategy);
        json_integer(&json, "open_sinks", count_open_sinks(snapshot));
    }
    if (studio->session->subject.kind == SUBJECT_TANKS && !write_tanks(&json, studio, error))
        return false;
    json_end(&json);
    return true;
}

bool view_report_write(const Studio *studio, const Request *request, bool as_json, Report *report,
                       ShoalError *error)
{
    const Session *session = studio->session;
    const SessionClock *clock = &studio->shown->snapshot.clock;
    uint64_t hash = 0;
    if (session->kind->hash && !session->kind->hash(session, 0, &hash, error))
        return false;
    report->interrupted = interrupt_requested() && (request->screenshot || request->video);
    if (as_json)
        return write_json(report, studio, session->kind->hash ? &hash : NULL, error);
    if (session->subject.scene)
        text_printf(&report->text, "%s", shoal_scene_notes(session->subject.scene));
    text_printf(&report->text, "%s: %g s, in %" PRIu64 " step%s", session->subject.name,
                clock->seconds, clock->step, plural(clock->step));
    if (session->kind->hash)
        text_printf(&report->text, "; state hash %016" PRIx64, hash);
    text_printf(&report->text, "\n");
    if (claim_is_fulfilled(request->video))
        text_printf(&report->text, "Saved the video as %s\n", claim_path(request->video));
    if (claim_is_fulfilled(request->screenshot))
        text_printf(&report->text, "Saved the picture as %s\n", claim_path(request->screenshot));
    return true;
}

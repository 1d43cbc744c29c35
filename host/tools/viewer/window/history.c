#include "tools/viewer/window/history.h"

void history_record(History *history, const Snapshot *snapshot)
{
    HistorySample *samples = history->samples;
    const double now = snapshot->clock.seconds;
    while (history->count > 0 && samples[history->count - 1].seconds >= now)
        history->count--;
    if (history->count <= 1)
        history->spacing = 0;
    else if (samples[history->count - 1].seconds - samples[history->count - 2].seconds <
             history->spacing)
        history->count--;
    if (history->count == HISTORY_SAMPLES) {
        history->count /= 2;
        for (size_t i = 0; i < history->count; i++)
            samples[i] = samples[2 * i];
        history->spacing = (now - samples[0].seconds) / (double)history->count;
    }
    samples[history->count++] = (HistorySample){
        now,
        {[SERIES_COMPLETION] = (double)snapshot->placed / fmax((double)snapshot->target_cubes, 1),
         [SERIES_ENERGY] = snapshot->kinetic_energy}};
}

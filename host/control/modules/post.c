#include "control/modules/post.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "control/modules/controllers.h"

enum {
    MOST_BYTES_IN_FLIGHT = 1 << 30
};

bool post_add(Post *post, Envelope envelope, const void *data, ShoalError *error)
{
    if (post->bytes + post->count * sizeof(Letter) > MOST_BYTES_IN_FLIGHT)
        return BAD_INPUT(
            error,
            "%zu messages are on their way, which is over 1 GiB; send fewer, or shorten the delay",
            post->count);
    if (post->count == post->room) {
        Letter *letters = realloc(post->letters, (2 * post->room + 16) * sizeof *letters);
        if (!letters)
            return FAILURE(error, "out of memory");
        post->letters = letters;
        post->room = 2 * post->room + 16;
    }
    char *bytes = allocate(envelope.size, 1, error);
    if (!bytes)
        return false;
    if (envelope.size)
        memcpy(bytes, data, envelope.size);
    post->letters[post->count++] = (Letter){envelope, bytes};
    post->bytes += envelope.size;
    return true;
}

static bool dispatch(Team *team, Envelope envelope, const void *data, ShoalError *error)
{
    const Signalling *rules = &team->controllers->signalling;
    const bool is_radio = envelope.connector == BY_RADIO;
    const double delay = is_radio ? rules->radio_delay : rules->dock_delay;
    envelope.due = team_step(team) + (uint64_t)fmax(round(delay / team->controllers->timestep), 1);
    envelope.serial = team->post.serial++;
    return team_chance(team, CHANCE_LOSS, envelope.serial, 0) <
               (is_radio ? rules->radio_loss : rules->dock_loss) ||
           post_add(&team->post, envelope, data, error);
}

static int compare_antennas(const void *left, const void *right)
{
    const Antenna *a = left, *b = right;
    const double x = a->position.at[0], y = b->position.at[0];
    return x != y ? (x > y) - (x < y) : (a->module > b->module) - (a->module < b->module);
}

static bool locate_antennas(Team *team, ShoalError *error)
{
    Post *post = &team->post;
    const size_t count = team_population(team)->module_count;
    const int32_t *roles = team_fetch(team, FIELD_role, error);
    if (!roles || (!post->antennas && !(post->antennas = allocate(count, sizeof(Antenna), error))))
        return false;
    post->antenna_count = 0;
    for (uint32_t i = 1; i < count; i++) {
        ShoalBodyState body;
        if (!shoal_module_body(&team->modules[i], 0, &body, error))
            return false;
        if (roles[team->modules[i].plan->first_body] != ROLE_UNBORN)
            post->antennas[post->antenna_count++] = (Antenna){vector_of(body.position), i};
    }
    qsort(post->antennas, post->antenna_count, sizeof(Antenna), compare_antennas);
    post->antenna_stamp = team->controllers->stamp;
    return true;
}

/* The scene's own script is heard everywhere. */
static bool broadcast(ShoalModule *module, Envelope envelope, const void *data, ShoalError *error)
{
    Team *team = module->team;
    const Post *post = &team->post;
    const double range = envelope.sender ? team->controllers->signalling.radio_range : INFINITY;
    ShoalBodyState body = {0};
    if ((post->antenna_stamp != team->controllers->stamp && !locate_antennas(team, error)) ||
        (envelope.sender && !shoal_module_body(module, 0, &body, error)))
        return false;
    size_t first = 0;
    for (size_t end = post->antenna_count; first < end;) {
        const size_t middle = (first + end) / 2;
        if (post->antennas[middle].position.at[0] < body.position[0] - range)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first;
         i < post->antenna_count && post->antennas[i].position.at[0] <= body.position[0] + range;
         i++) {
        envelope.receiver = post->antennas[i].module;
        if (envelope.receiver != envelope.sender &&
            vector_length(vector_sub(post->antennas[i].position, vector_of(body.position))) <=
                range &&
            !dispatch(team, envelope, data, error))
            return false;
    }
    return true;
}

bool post_send(ShoalModule *module, size_t connector, const void *data, size_t size, bool is_packed,
               ShoalError *error)
{
    if (size > SHOAL_MESSAGE_BYTES)
        return BAD_INPUT(error, "a message holds %d bytes at most, and this one has %zu",
                         SHOAL_MESSAGE_BYTES, size);
    Envelope envelope = {.connector = BY_RADIO,
                         .sender = (uint32_t)module_number(module),
                         .sender_connector = (uint32_t)connector,
                         .size = (uint32_t)size,
                         .is_packed = is_packed};
    if (connector == SHOAL_RADIO)
        return broadcast(module, envelope, data, error);
    ShoalConnectorState own;
    if (!shoal_module_connector(module, connector, &own, error))
        return false;
    envelope.receiver = (uint32_t)own.module;
    envelope.connector = (uint32_t)own.part;
    return own.dock != SHOAL_DOCKED || dispatch(module->team, envelope, data, error);
}

bool shoal_module_send(ShoalModule *module, size_t connector, const void *data, size_t size,
                       ShoalError *error)
{
    return post_send(module, connector, data, size, false, error);
}

static bool has_way(const Team *team, const Port *ports, const Envelope *envelope)
{
    return envelope->connector == BY_RADIO ||
           ports[team->modules[envelope->sender].plan->first_connector + envelope->sender_connector]
                   .partner ==
               team->modules[envelope->receiver].plan->first_connector + envelope->connector + 1;
}

static int compare_letters(const void *left, const void *right)
{
    const Envelope *a = &((const Letter *)left)->envelope, *b = &((const Letter *)right)->envelope;
    return a->receiver != b->receiver ? (a->receiver > b->receiver) - (a->receiver < b->receiver)
                                      : (a->serial > b->serial) - (a->serial < b->serial);
}

bool post_deliver(Team *team, ShoalError *error)
{
    Post *post = &team->post;
    if (post->count == 0)
        return true;
    const Port *ports = team_fetch(team, FIELD_ports, error);
    if (!ports)
        return false;
    const size_t count = post->count;
    post->count = post->arrived = 0;
    for (size_t i = 0; i < count; i++) {
        const Letter letter = post->letters[i];
        if (letter.envelope.due < team_step(team) || !has_way(team, ports, &letter.envelope)) {
            post->bytes -= letter.envelope.size;
            free(letter.bytes);
            continue;
        }
        post->letters[post->count++] = letter;
        if (letter.envelope.due == team_step(team)) {
            post->letters[post->count - 1] = post->letters[post->arrived];
            post->letters[post->arrived++] = letter;
        }
    }
    qsort(post->letters, post->arrived, sizeof(Letter), compare_letters);
    return true;
}

static size_t first_letter_for(const Post *post, size_t receiver)
{
    size_t first = 0;
    for (size_t end = post->arrived; first < end;) {
        const size_t middle = (first + end) / 2;
        if (post->letters[middle].envelope.receiver < receiver)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

Inbox post_inbox(const ShoalModule *module)
{
    const Post *post = &module->team->post;
    const size_t first = first_letter_for(post, module_number(module));
    return post->arrived ? (Inbox){post->letters + first,
                                   first_letter_for(post, module_number(module) + 1) - first}
                         : (Inbox){0};
}

bool shoal_module_message(const ShoalModule *module, size_t index, ShoalMessage *message)
{
    const Inbox inbox = post_inbox(module);
    if (index >= inbox.count)
        return false;
    const Envelope *envelope = &inbox.letters[index].envelope;
    *message = (ShoalMessage){inbox.letters[index].bytes, envelope->size,
                              envelope->connector == BY_RADIO ? SHOAL_RADIO : envelope->connector,
                              envelope->sender, envelope->is_packed};
    return true;
}

void post_free(Post *post)
{
    for (size_t i = 0; i < post->count; i++)
        free(post->letters[i].bytes);
    free(post->letters);
    free(post->antennas);
    *post = (Post){0};
}

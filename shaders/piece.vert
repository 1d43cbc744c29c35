// Places one instance of a BOX, a MESH or a POINT, and chooses its colour.
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 orientation;
layout(location = 2) in vec3 size;
layout(location = 3) in uint tag;
layout(location = 4) in vec3 corner;
layout(location = 5) in vec3 corner_normal;
layout(location = 6) in vec2 corner_inset;

uniform bool is_capsule;
uniform bool may_be_point;
uniform vec4 own_colour; // With w = 0, there is none.

out vec3 world;
out vec3 local;
flat out vec3 albedo;
flat out uvec2 identity; // The tag, and the instance.
flat out float pixel_size;
#ifdef TUBE
out vec2 sheen; // How much more glass the eye looks through, and a glint.
#endif
#ifdef MESH
out vec3 normal;
out vec2 inset;
#else
flat out vec3 normal;
flat out vec3 limit; // Where `local` meets the edges of this face.
#endif

vec3 turned(vec4 q, vec3 v)
{
    vec3 twice = 2.0 * cross(q.xyz, v);
    return v + q.w * twice + cross(q.xyz, twice);
}

vec3 colour_of(uint guise, uint number)
{
    bool moves = guise == GUISE_AWAKE || guise == GUISE_ASLEEP;
    // Scaffolds and faulty cubes keep their own colours.
    bool is_placed = guise == GUISE_PLACED || guise == GUISE_REPAIRED;
    if (guise < GUISE_PLACED && number == selected)
        return highlight.rgb;
    if (colour_by == COLOUR_BY_OWN && (guise < GUISE_PLACED || is_placed))
        return mix(guise_colours[guise].rgb, own_colour.rgb, own_colour.w);
    if (colour_by == COLOUR_BY_STATE || !(moves || is_placed))
        return guise_colours[guise].rgb;
    if (is_placed != (colour_by == COLOUR_BY_LOCK_TIME || colour_by == COLOUR_BY_PLAN))
        return neutral.rgb;
    bool is_by_number = colour_by == COLOUR_BY_ORDER || colour_by == COLOUR_BY_PLAN;
    return on_ramp(is_by_number ? float(number) : position.w);
}

void main()
{
    uint guise = tag >> GUISE_SHIFT;
    identity = uvec2(tag, gl_InstanceID);
    albedo = colour_of(guise, tag & NUMBER_MASK);
    vec3 toward_eye = eye.xyz - eye.w * position.xyz;
    float depth = (to_clip * vec4(position.xyz, 1.0)).w;
    pixel_size = 2.0 * max(size.x, max(size.y, size.z)) * focal_length / max(depth, 1.0 / FAR);
    bool is_left_out = may_be_point && pixel_size < point_size;

#if defined(BOX)
    // Only three faces can be seen, so the mesh has three, and is mirrored to face the eye.
    vec3 mirror = 2.0 * step(0.0, turned(vec4(-orientation.xyz, orientation.w), toward_eye)) - 1.0;
    local = corner * mirror * size;
    normal = turned(orientation, corner_normal * mirror);
    limit = size + FAR * corner_normal;
#ifdef TILE
    albedo.r = mirror.z;
#endif
#elif defined(MESH)
    local = is_capsule ? corner_normal * size.x + corner * (size.z - size.x) : corner * size;
    normal = turned(orientation, corner_normal);
    inset = is_capsule ? vec2(1.0) : corner_inset * (abs(corner_normal.z) > 0.5 ? size.x : size.z);
#else
    local = vec3(0.0);
    normal = normalize(normalize(toward_eye) + vec3(0.0, 0.0, 0.7));
    limit = vec3(FAR);
    gl_PointSize = max(1.15 * pixel_size, 1.0);
    is_left_out = !is_left_out;
#endif

    world = position.xyz + turned(orientation, local);
#ifdef TUBE
    vec2 level = normalize(eye.xy - world.xy), halfway = normalize(normalize(toward_light.xy) + level);
    sheen = vec2(pow(1.0 - min(abs(dot(normal.xy, level)), 1.0), 3.0), smoothstep(0.975, 1.0, dot(normal.xy, halfway)));
    sheen *= 1.0 - abs(normal.z);
#endif
    gl_Position = is_left_out || guise == GUISE_HIDDEN ? NOWHERE : to_clip * vec4(world, 1.0);
#ifdef POINT
    world += 2.0 * max(size.x, max(size.y, size.z)) * toward_light; // Out of its own shadow.
#endif
}

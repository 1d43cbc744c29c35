#include "features/forces/laws.h"

/* clang-format off */
#define LAWS(X) \
    X(load) \
    X(thruster) \
    X(current) \
    X(sink) \
    X(dipole) \
    X(magnetic_field)
/* clang-format on */

#define DECLARE(name) extern const ForceLaw name##_law;
LAWS(DECLARE)

#define ADDRESS(name) &name##_law,
const ForceLaw *const force_laws[] = {LAWS(ADDRESS) NULL};

/* Each key has a slot of 16 bytes. */
void law_declare_keys(Text *source, const ForceLaw *law)
{
    text_printf(source, "typedef struct {%s", law->keys.count ? "" : " float none;");
    for (const Parameter *key = law->keys.rows; key < law->keys.rows + law->keys.count; key++)
        text_printf(source, " float%s %s __attribute__((aligned(16)));",
                    key->type == PARAMETER_VECTOR ? "3" : "", key->about.name);
    text_printf(source, " } %s_keys;\n", law->name);
}

static void include_laws(Text *prelude)
{
    for (size_t i = 0; force_laws[i]; i++)
        text_printf(prelude, "#include \"features/forces/laws/%s.cl\"\n", force_laws[i]->name);
}

void plan_accelerations(BatchPlan *plan)
{
    if (plan->layout.has_accelerations)
        return;
    plan->layout.has_accelerations = true;
    plan->lengths[FIELD_accelerations] = 1;
    plan_option(plan, "WITH_ACCELERATIONS");
    plan_option(plan, "WITH_FLUID");
    Text *prelude = &plan->prelude;
    text_printf(prelude, "#define FORCE_LAWS(X)");
    for (size_t i = 0; force_laws[i]; i++)
        text_printf(prelude, " X(%s)", force_laws[i]->name);
    for (size_t i = 0; force_laws[i]; i++) {
        text_printf(prelude, "\n#define LAW_%s %zu\n", force_laws[i]->name, i);
        law_declare_keys(prelude, force_laws[i]);
    }
    include_laws(prelude);
}

/* Grows the wrench in eight tanks at 4% and prints how far they got. */
#include <stdio.h>

#include <shoal/shoal.h>

int main(void)
{
    ShoalError error;
    ShoalAssemblyOptions options = shoal_assembly_default_options();
    options.runs = 8;
    options.duration = 300.0;

    ShoalShape *shape = shoal_shape_load("wrench", &error);
    ShoalTank *tank = shape ? shoal_tank_create("reference", &error) : NULL;
    ShoalAssembly *assembly = tank && shoal_tank_set(tank, "concentration", "4%", &error)
                                  ? shoal_assembly_create(shape, tank, &options, NULL, &error)
                                  : NULL;
    ShoalAssemblySummary summary;
    const bool done = assembly && shoal_assembly_step(assembly, UINT64_MAX, &error) &&
                      shoal_assembly_summary(assembly, &summary, &error);
    if (done)
        printf("%.1f%% complete\n", 100.0 * summary.completion.mean);
    else
        fprintf(stderr, "%s\n", error.message);

    shoal_assembly_free(assembly);
    shoal_tank_free(tank);
    shoal_shape_free(shape);
    return done ? 0 : (int)error.status;
}

/* The feature, and what it measures. */
#include "features/bonds/bonds.h"

#include "features/bonds/clusters.h"

const Bonds *bonds_of(const ShoalScene *scene)
{
    static const Bonds none;
    const Bonds *bonds = scene_record(scene, &bonds_feature);
    return bonds ? bonds : &none;
}

static bool has_clusters(const ShoalScene *scene)
{
    return scene->population.connector_count > 0 || bonds_of(scene)->has_gap;
}

static bool add_yield(const Structure *wanted, const Clusters *all, ShoalMeasures *measures,
                      ShoalError *error)
{
    size_t copies;
    if (!structure_count_copies(wanted, all, &copies, error))
        return false;
    measures_add(measures, "yield", "Yield",
                 all->present ? (double)(copies * wanted->size) / (double)all->present : NAN);
    return true;
}

static bool measure(const Survey *survey, ShoalMeasures *measures, ShoalError *error)
{
    if (!has_clusters(survey->scene))
        return true;
    const Structure *wanted = &bonds_of(survey->scene)->structure;
    Clusters all;
    bool ok = clusters_find(&all, survey, error);
    if (ok) {
        size_t largest = 0;
        for (size_t i = 0; i < all.count; i++)
            largest = cluster_size(&all, i) > largest ? cluster_size(&all, i) : largest;
        measures_add(measures, "bonds", "Bonds", (double)all.bonds);
        measures_add(measures, "clusters", "Clusters", (double)all.count);
        measures_add(measures, "largest_cluster", "Largest cluster", (double)largest);
        measures_add(measures, "mean_cluster", "Mean cluster",
                     all.count ? (double)all.present / (double)all.count : NAN);
        ok = !wanted->size || add_yield(wanted, &all, measures, error);
    }
    clusters_free(&all);
    return ok;
}

static size_t at_most_listed(size_t size)
{
    return size < SHOAL_MOST_CLUSTER_SIZES ? size : SHOAL_MOST_CLUSTER_SIZES;
}

bool bonds_count_clusters(const Survey *survey, ShoalClusterSizes *sizes, ShoalError *error)
{
    if (!has_clusters(survey->scene))
        return true;
    Clusters all;
    const bool ok = clusters_find(&all, survey, error);
    sizes->count = at_most_listed(all.parts.count);
    for (size_t i = 0; ok && i < all.count; i++)
        sizes->clusters[at_most_listed(cluster_size(&all, i)) - 1]++;
    clusters_free(&all);
    return ok;
}

const Feature bonds_feature = {.key = "bonds",
                               .read = bonds_read,
                               .longest_timestep = wells_longest_timestep,
                               .plan = docks_plan,
                               .draft = docks_draft,
                               .measure = measure};

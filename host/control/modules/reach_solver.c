/* Levenberg-Marquardt, with a joint left out while it presses on its limit. */
#include "control/modules/reach_solver.h"

#include <string.h>

/* In lengths of a link. */
#define CLOSE_ENOUGH 1e-5
#define FIRST_DAMPING 1.0
#define MOST_DAMPING 1e6
/* Spreads the fresh starts evenly. */
#define GOLDEN_SHARE 0.6180339887498949

enum {
    MOST_ITERATIONS = 120,
    MOST_STARTS = 16
};

typedef struct Fit {
    double cost, miss;
    double gradient[SHOAL_REACH_JOINTS];
} Fit;

/* The mean, by which angles weigh against distances. */
static double link_length(const ReachProblem *problem)
{
    double sum = 0, count = 0;
    for (const ReachChain *chain = problem->chains; chain < problem->chains + problem->chain_count;
         chain++)
        for (size_t i = 0; i < chain->link_count; i++, count++)
            sum += vector_length(chain->links[i].onward.at);
    return sum > 0 ? sum / count : 1;
}

/* Adds three rows to the normal equations. */
static double add_rows(ReachProblem *problem, const ReachChain *chain, Vector error,
                       const Vector *slopes, Fit *fit)
{
    fit->cost += vector_dot(error, error);
    for (size_t i = 0; i < chain->link_count; i++) {
        const size_t row = chain->links[i].variable;
        fit->gradient[row] += vector_dot(slopes[i], error);
        for (size_t j = 0; j < chain->link_count; j++)
            problem->normal[row][chain->links[j].variable] += vector_dot(slopes[i], slopes[j]);
    }
    return vector_length(error);
}

static void fit_chain(ReachProblem *problem, const ReachChain *chain, const double *at,
                      double length, Fit *fit)
{
    Vector axes[SHOAL_REACH_JOINTS], slopes[SHOAL_REACH_JOINTS];
    Pose tip = chain->start;
    for (size_t i = chain->link_count; i-- > 0;) {
        const ReachLink *link = &chain->links[i];
        axes[i] = vector_scale(pose_axis(tip, 2), link->sign);
        slopes[i] = tip.at;
        const Pose travel =
            joint_travel(problem->variables[link->variable].kind, link->sign * at[link->variable]);
        tip = pose_product(pose_product(tip, travel), link->onward);
    }
    for (size_t i = 0; i < chain->link_count; i++) {
        const bool slides = problem->variables[chain->links[i].variable].kind == JOINT_SLIDER;
        slopes[i] = slides ? axes[i] : vector_cross(axes[i], vector_sub(tip.at, slopes[i]));
        axes[i] = vector_scale(axes[i], slides ? 0 : length);
    }
    double miss = add_rows(problem, chain, vector_sub(chain->position, tip.at), slopes, fit);
    for (int axis = 0; axis <= 2; axis += 2) {
        const Vector wanted = axis ? chain->normal : chain->up, actual = pose_axis(tip, axis);
        if (vector_length(wanted) == 0)
            continue;
        for (size_t i = 0; i < chain->link_count; i++)
            slopes[i] = vector_cross(axes[i], actual);
        miss += add_rows(problem, chain,
                         vector_scale(vector_sub(vector_direction(wanted), actual), length), slopes,
                         fit);
    }
    fit->miss = fmax(fit->miss, miss);
}

static Fit fit_at(ReachProblem *problem, const double *at, double length)
{
    Fit fit = {0};
    for (size_t i = 0; i < problem->variable_count; i++)
        memset(problem->normal[i], 0, problem->variable_count * sizeof(double));
    for (size_t i = 0; i < problem->chain_count; i++)
        fit_chain(problem, &problem->chains[i], at, length, &fit);
    return fit;
}

/* By Cholesky's method. A joint at its limit gets so much damping that it stays. */
static void take_step(ReachProblem *problem, const Fit *fit, double damping, double *at)
{
    const size_t count = problem->variable_count;
    double step[SHOAL_REACH_JOINTS];
    for (size_t i = 0; i < count; i++) {
        const ReachVariable *own = &problem->variables[i];
        const bool is_stopped = fit->gradient[i] > 0 ? at[i] >= own->upper : at[i] <= own->lower;
        step[i] = fit->gradient[i];
        for (size_t j = 0; j <= i; j++) {
            double sum = problem->normal[i][j] + (i != j ? 0 : is_stopped ? 1e30 : damping);
            for (size_t k = 0; k < j; k++)
                sum -= problem->factor[i][k] * problem->factor[j][k];
            problem->factor[i][j] = i == j ? sqrt(fmax(sum, damping)) : sum / problem->factor[j][j];
            step[i] = i == j ? step[i] / problem->factor[i][i]
                             : step[i] - problem->factor[i][j] * step[j];
        }
    }
    for (size_t i = count; i-- > 0;) {
        for (size_t j = i + 1; j < count; j++)
            step[i] -= problem->factor[j][i] * step[j];
        step[i] /= problem->factor[i][i];
        at[i] =
            fmin(fmax(at[i] + step[i], problem->variables[i].lower), problem->variables[i].upper);
    }
}

static double descend(ReachProblem *problem, double *at, double length)
{
    double damping = FIRST_DAMPING, tried[SHOAL_REACH_JOINTS];
    Fit fit = fit_at(problem, at, length);
    for (int i = 0;
         i < MOST_ITERATIONS && damping < MOST_DAMPING && fit.miss > CLOSE_ENOUGH * length; i++) {
        memcpy(tried, at, sizeof tried);
        take_step(problem, &fit, damping * length * length, tried);
        const Fit next = fit_at(problem, tried, length);
        const bool is_better = next.cost < fit.cost;
        if (is_better)
            memcpy(at, tried, sizeof tried);
        fit = is_better ? next : fit_at(problem, at, length);
        damping = is_better ? fmax(0.4 * damping, 1e-9) : 5 * damping;
    }
    return fit.miss;
}

double reach_solve(ReachProblem *problem, double *positions)
{
    const double length = link_length(problem);
    double best = INFINITY, at[SHOAL_REACH_JOINTS] = {0};
    for (size_t start = 0; start < MOST_STARTS && best > 100 * CLOSE_ENOUGH * length; start++) {
        for (size_t i = 0; i < problem->variable_count; i++) {
            const ReachVariable *own = &problem->variables[i];
            const double share = fmod((double)(start * (i * i + 1) + i) * GOLDEN_SHARE, 1) - 0.5;
            const double range =
                (own->kind == JOINT_SLIDER ? length : 1.0) * 2 * M_PI * (double)start / MOST_STARTS;
            at[i] = fmin(fmax(own->start + share * range, own->lower), own->upper);
        }
        const double miss = descend(problem, at, length);
        /* A pose far from the present one must be clearly better. */
        if (miss < 0.9 * best) {
            best = miss;
            memcpy(positions, at, problem->variable_count * sizeof *at);
        }
    }
    return best;
}

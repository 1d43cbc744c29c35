/* Equal cubes on the ground z = 0, in terms that any engine can build. */
#ifndef SHOAL_BENCH_TESTBED_H
#define SHOAL_BENCH_TESTBED_H

#include <stdbool.h>
#include <stddef.h>

typedef enum Enclosure {
    ENCLOSURE_NONE,
    ENCLOSURE_BIN,     /* Four walls and no lid. */
    ENCLOSURE_CYLINDER /* With a lid. */
} Enclosure;

/* A cube whose centre leaves the extent or the height is lost, whether or not a wall is there. */
typedef struct Testbed {
    size_t cubes;
    double edge;
    double mass;
    double friction;
    Enclosure enclosure;
    double half_extent[2]; /* About the z axis. Both are a cylinder's radius. */
    double height;
} Testbed;

/* A static box, aligned with the axes. */
typedef struct Wall {
    double centre[3];
    double size[3];
} Wall;

enum {
    BIN_WALLS = 4
};

Wall testbed_wall(const Testbed *testbed, int index);
/* False for a point that is not finite. */
bool testbed_holds(const Testbed *testbed, const double point[3]);
/* How far a point lies beyond the ground or the enclosure; negative inside. */
double testbed_depth_outside(const Testbed *testbed, const double point[3]);

#endif

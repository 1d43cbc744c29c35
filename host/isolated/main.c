/* The program that the library spawns for Assimp and CoACD. cmake/isolated.cmake embeds it. */
#include "isolated/serve.h"

int main(int count, char **arguments)
{
    static const NamedJob jobs[] = {
#ifdef SHOAL_HAS_ASSIMP
        {"assimp", assimp_job},
#endif
        {"coacd", coacd_job},
        {NULL, NULL}};
    return isolated_serve(jobs, count, arguments);
}

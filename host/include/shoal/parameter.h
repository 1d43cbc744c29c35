/* A setting that can be changed by name, as with `--set`. */
#ifndef SHOAL_PARAMETER_H
#define SHOAL_PARAMETER_H

typedef struct ShoalParameter {
    const char *name;
    const char *unit;         /* The SI unit, or "" for a pure number or a switch. */
    const char *default_text; /* As a user would type it, such as "700cm/s". */
    const char *help;         /* One line. */
} ShoalParameter;

#endif

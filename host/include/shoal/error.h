/* How calls report failure. The library never prints and never exits. */
#ifndef SHOAL_ERROR_H
#define SHOAL_ERROR_H

/* The values are the exit codes of the command line. */
typedef enum ShoalStatus {
    SHOAL_OK = 0,
    SHOAL_FAILURE = 1,  /* The machine, the driver or the simulation failed. */
    SHOAL_BAD_INPUT = 2 /* The caller's file, value or argument is at fault. */
} ShoalStatus;

typedef struct ShoalError {
    ShoalStatus status;
    char message[1024]; /* Where, what and what to do, without a final newline. */
} ShoalError;

#endif

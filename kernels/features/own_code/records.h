/* What goes wrong in OpenCL C that a user wrote. */
#ifndef SHOAL_OWN_CODE_RECORDS_H
#define SHOAL_OWN_CODE_RECORDS_H

#include "shared/portable.h"

enum OwnFault {
    FAULT_NONE,
    FAULT_NOT_FINITE,
    FAULT_STATE,
    FAULT_CONNECTOR,
    FAULT_DOCKING,
    FAULT_MESSAGE,
    FAULT_MOTOR,
    FAULT_TARGET,
    FAULT_TIMER,
    FAULT_LOOP /* Last, so that it is what is reported: it leaves its function half done. */
};

/* A fault is one word: its cause, then a file, then a line. */
#define FAULT_CAUSE_SHIFT 27
#define FAULT_FILE_SHIFT 21
#define MOST_OWN_FILES (1u << (FAULT_CAUSE_SHIFT - FAULT_FILE_SHIFT))

/* Of all the loops in one call. */
#define MOST_OWN_TURNS 100000

/* Rows of the table in shared/fields.h. */
#define OWN_CODE_FIELDS(X) X(uint32_t, own_faults, PER_LIST, KEPT)

#endif

/* A Text as a list of records, to which TEXT_APPEND_RECORD adds. New code has base/array.h. */
#ifndef SHOAL_BASE_RECORDS_H
#define SHOAL_BASE_RECORDS_H

#include "base/cursor.h"
#include "base/text.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): they take types, and declare names. */
#define RECORDS(Type, text) ((Type *)(void *)(text)->data)
#define RECORD_COUNT(Type, text) ((text)->length / sizeof(Type))
/* Nothing may be added meanwhile. */
#define FOR_EACH_RECORD(Type, record, text)                                                        \
    for (Type *record = RECORDS(Type, text);                                                       \
         record && record < RECORDS(Type, text) + RECORD_COUNT(Type, text); record++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif

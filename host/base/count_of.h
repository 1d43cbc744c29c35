/* The number of items in an array. */
#ifndef SHOAL_BASE_COUNT_OF_H
#define SHOAL_BASE_COUNT_OF_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif

/* Chooses a study's plots from what it varies. */
#ifndef SHOAL_REPORT_PLOTS_H
#define SHOAL_REPORT_PLOTS_H

#include "tools/sweep/report/figure.h"

bool plots_save(const Gallery *gallery, ShoalError *error);

#endif

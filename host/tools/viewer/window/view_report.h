/* What `shoal view` prints when it is done. */
#ifndef SHOAL_WINDOW_VIEW_REPORT_H
#define SHOAL_WINDOW_VIEW_REPORT_H

#include "tools/viewer/window/studio.h"

/* The studio shows the session as it is. */
bool view_report_write(const Studio *studio, const Request *request, bool as_json, Report *report,
                       ShoalError *error);

#endif

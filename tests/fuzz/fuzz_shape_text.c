/* Text shapes, and telling the format of a file from its bytes. */
// Seeds: shapes/*.txt tests/fixtures/shape-*.txt
#include "fuzz/support.h"
#include "io/shapes/shape_sniff.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!shape_sniff((const char *)data, size))
        fuzz_shape("shape.txt", data, size);
    return 0;
}

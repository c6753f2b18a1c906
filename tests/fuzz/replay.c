/* Stands in for libFuzzer: gives a target each file that is named, once. */
#include "harness.h"

#include <stdio.h>

enum { LARGEST_INPUT = 1 << 20 };

static void replay(const char *path)
{
    static uint8_t data[LARGEST_INPUT];
    fprintf(stderr, "%s\n", path);
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    size_t size = fread(data, 1, sizeof data, file);
    REQUIRE(feof(file));
    fclose(file);
    LLVMFuzzerTestOneInput(data, size);
}

int main(int argc, char **argv)
{
    REQUIRE(argc > 1);
    for (int i = 1; i < argc; i++)
        replay(argv[i]);
    return 0;
}

// A program with no C runtime, so that linking it tries nothing but the import library.
#include <groundwork.h>

int start(void) { return gw_abi_version() == GW_ABI_VERSION ? 0 : 1; }

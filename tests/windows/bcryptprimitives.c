// Stands in for a DLL that Windows 10 has and Wine 8 lacks. It is only ever put in the tests' own
// Wine.
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) {
    return RtlGenRandom(bytes, (ULONG)count);
}

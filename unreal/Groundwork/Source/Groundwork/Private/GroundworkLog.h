#pragma once

#include "CoreMinimal.h"
#include "groundwork.hpp"

DECLARE_LOG_CATEGORY_EXTERN(LogGroundwork, Log, All);

namespace Groundwork {

/** Logs the cause of a failure. Its lengths are the core's: metres, with Y up. */
inline bool Succeeded(GwStatus Status) {
    if (Status != GW_OK) {
        UE_LOG(LogGroundwork, Error, TEXT("%s"), UTF8_TO_TCHAR(gw_last_error()));
    }
    return Status == GW_OK;
}

/** The value of a call, which is zeroed if it failed. */
template <class T> T Logged(groundwork::Result<T> Result) {
    Succeeded(Result.status);
    return MoveTemp(Result.value);
}

} // namespace Groundwork

#include "GroundworkLog.h"
#include "Modules/ModuleManager.h"

DEFINE_LOG_CATEGORY(LogGroundwork);

IMPLEMENT_MODULE(FDefaultModuleImpl, Groundwork)

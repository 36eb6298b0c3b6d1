#pragma once

#include "CoreMinimal.h"
#include "groundwork.hpp"

class UTexture2D;

namespace Groundwork {

/** A material's texture with all its mipmaps. If it is damaged, this logs why and gives null. */
UTexture2D *CreateTexture(const groundwork::Model &Model, size_t Material);

} // namespace Groundwork

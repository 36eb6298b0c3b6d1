#pragma once

#include "CoreMinimal.h"
#include "GroundworkTypes.h"
#include "groundwork.hpp"

/** Lots, streets and problems as Blueprints see them. */
namespace Groundwork {

FGroundworkLot ToLot(const GwLot &Core, const GwLotInfo &Info, int32 Index,
                     const FTransform &ToWorld);

/** An empty plan has none. */
TArray<FGroundworkLot> LotsOf(const groundwork::Plan &Plan, const FTransform &ToWorld);
TArray<FGroundworkStreet> StreetsOf(const groundwork::Plan &Plan, const FTransform &ToWorld);

FGroundworkProblem ToProblem(const GwProblem &Core, const GwProblemInfo &Info);

} // namespace Groundwork

#include "PlanParts.h"

#include "GroundworkAxes.h"

namespace Groundwork {

/** An id as recipes and city.json have it. */
static FString SpellId(uint64_t Id) {
    return FString::Printf(TEXT("%08llx"), static_cast<unsigned long long>(Id));
}

FGroundworkLot ToLot(const GwLot &Core, const GwLotInfo &Info, int32 Index,
                     const FTransform &ToWorld) {
    FGroundworkLot Lot;
    Lot.Index = Index;
    for (const GwPoint &Corner :
         {Core.front_start, Core.front_end, Core.back_end, Core.back_start}) {
        Lot.Footprint.Add(ToWorld.TransformPosition(ToUnreal(GwVec3{Corner.x, Core.y, Corner.z})));
    }
    Lot.Height = ToWorld.TransformVector(ToUnreal(GwVec3{0, Core.height, 0})).Size();
    Lot.Entrance = ToWorld.TransformPosition(ToUnreal(Core.entrance));
    Lot.bShoreline = Core.shoreline != 0;
    Lot.Id = SpellId(Info.id);
    // The zones are in the order of the core's bits.
    Lot.Zone = static_cast<EGroundworkZone>(FMath::FloorLog2(Info.zone));
    Lot.Model = UTF8_TO_TCHAR(Info.model);
    return Lot;
}

TArray<FGroundworkLot> LotsOf(const groundwork::Plan &Plan, const FTransform &ToWorld) {
    const std::vector<GwLot> Listed = Plan.lots().value;
    const std::vector<GwLotInfo> Infos = Plan.lot_infos().value;
    TArray<FGroundworkLot> Lots;
    for (size_t Index = 0; Index < Listed.size(); Index++) {
        Lots.Add(ToLot(Listed[Index], Infos[Index], Lots.Num(), ToWorld));
    }
    return Lots;
}

TArray<FGroundworkStreet> StreetsOf(const groundwork::Plan &Plan, const FTransform &ToWorld) {
    const std::vector<GwStreet> Listed = Plan.streets().value;
    TArray<FGroundworkStreet> Streets;
    for (const GwStreet &Core : Listed) {
        FGroundworkStreet Street;
        Street.Id = SpellId(Core.id);
        Street.RoadClass = UTF8_TO_TCHAR(Core.class_name);
        for (size_t Index = 0; Index < Core.count; Index++) {
            Street.Points.Add(ToWorld.TransformPosition(ToUnreal(Core.points[Index])));
        }
        Street.Width = ToWorld.TransformVector(FVector(ToCentimetres(Core.width), 0, 0)).Size();
        Streets.Add(Street);
    }
    return Streets;
}

FGroundworkProblem ToProblem(const GwProblem &Core, const GwProblemInfo &Info) {
    FGroundworkProblem Problem;
    Problem.Code = UTF8_TO_TCHAR(Core.code);
    Problem.Message = UTF8_TO_TCHAR(Core.message);
    Problem.bWarning = Info.is_warning != 0;
    Problem.bHasPlace = !FMath::IsNaN(Info.place.x);
    if (Problem.bHasPlace) {
        Problem.Place = FVector2D(ToCentimetres(Info.place.x), ToCentimetres(Info.place.z));
    }
    return Problem;
}

} // namespace Groundwork

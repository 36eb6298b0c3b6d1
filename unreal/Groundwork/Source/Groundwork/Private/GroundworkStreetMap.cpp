#include "GroundworkStreetMap.h"

#include "GroundworkAxes.h"
#include "GroundworkLog.h"
#include "GroundworkTravellers.h"

static TArray<int64> ToWayIds(groundwork::Result<std::vector<GwWayId>> Listed) {
    TArray<int64> Ids;
    for (const GwWayId Id : Groundwork::Logged(std::move(Listed))) {
        Ids.Add(static_cast<int64>(Id));
    }
    return Ids;
}

static TArray<FVector> ToWayLine(const std::vector<GwVec3> &Points) {
    TArray<FVector> Line;
    for (const GwVec3 &Point : Points) {
        Line.Add(Groundwork::ToUnreal(Point));
    }
    return Line;
}

TArray<int64> UGroundworkStreetMap::GetWays(EGroundworkTravelMode Mode) const {
    return ToWayIds(Core.ways(static_cast<GwTravelMode>(Mode)));
}

FGroundworkWay UGroundworkStreetMap::GetWay(int64 Id) const {
    using namespace Groundwork;
    const auto CoreId = static_cast<GwWayId>(Id);
    const GwWay Found = Logged(Core.way(CoreId));
    FGroundworkWay Way;
    Way.Kind = static_cast<EGroundworkWayKind>(Found.kind);
    Way.Points = ToWayLine(Logged(Core.way_points(CoreId)));
    Way.Length = ToCentimetres(Found.length);
    Way.Width = ToCentimetres(Found.width);
    Way.Speed = ToCentimetres(Found.speed);
    Way.Next = ToWayIds(Core.way_links(CoreId, GW_LINK_NEXT));
    Way.Crosses = ToWayIds(Core.way_links(CoreId, GW_LINK_CROSSES));
    Way.GivesWay = ToWayIds(Core.way_links(CoreId, GW_LINK_GIVES_WAY));
    Way.Cycle = Found.cycle;
    Way.GreenFrom = Found.green_from;
    Way.GreenFor = Found.green_for;
    return Way;
}

FGroundworkSpot UGroundworkStreetMap::Nearest(EGroundworkTravelMode Mode, FVector Location,
                                              FVector Heading) const {
    using namespace Groundwork;
    const GwSpot Found = Logged(
        Core.nearest(static_cast<GwTravelMode>(Mode), ToCore(Location), DirectionToCore(Heading)));
    if (Found.way == 0) {
        return {};
    }
    return {static_cast<int64>(Found.way), ToCentimetres(Found.along), ToUnreal(Found.point),
            DirectionToUnreal(Found.heading)};
}

FGroundworkRoute UGroundworkStreetMap::Route(EGroundworkTravelMode Mode, FVector From,
                                             FVector To) const {
    using namespace Groundwork;
    const groundwork::Route Found =
        Logged(Core.route(static_cast<GwTravelMode>(Mode), ToCore(From), ToCore(To)));
    return {ToWayIds({GW_OK, Found.ways}), ToCentimetres(Found.ends.start),
            ToCentimetres(Found.ends.end), ToWayLine(Found.points)};
}

bool UGroundworkStreetMap::IsGreen(int64 Lane, double Seconds) const {
    return Groundwork::Logged(Core.is_green(static_cast<GwWayId>(Lane), Seconds));
}

UGroundworkTravellers *UGroundworkStreetMap::CreateTravellers(int32 Count) {
    auto Made = groundwork::Travellers::create(Core, static_cast<size_t>(Count));
    if (!Groundwork::Succeeded(Made.status)) {
        return nullptr;
    }
    auto *Travellers = NewObject<UGroundworkTravellers>(this, NAME_None, RF_Transient);
    Travellers->Core = std::move(Made.value);
    return Travellers;
}

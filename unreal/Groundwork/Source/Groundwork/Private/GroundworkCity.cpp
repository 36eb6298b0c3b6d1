#include "GroundworkCity.h"

#include "GroundworkAxes.h"
#include "GroundworkLog.h"
#include "RecipeJob.h"

namespace Groundwork {

static GwPoint ToPlan(const AActor &City, const FVector &Location) {
    return ToCorePoint(City.GetActorTransform().InverseTransformPosition(Location));
}

static FVector FromPlan(const AActor &City, const GwVec3 &Point) {
    return City.GetActorTransform().TransformPosition(ToUnreal(Point));
}

} // namespace Groundwork

AGroundworkCity::AGroundworkCity() {
    GeneratorName = "city";
    RecipeJson = TEXT("{\"version\": 1, \"land\": {\"width\": 512, \"depth\": 512}}");
}

TFunction<void(FRecipeJob &)> AGroundworkCity::PrepareBuild() const {
    std::vector<groundwork::DrawnRoad> Drawn;
    for (const FGroundworkDrawnRoad &Road : Roads) {
        groundwork::DrawnRoad &Added = Drawn.emplace_back();
        Added.road_class = Road.bMinor ? GW_ROAD_MINOR : GW_ROAD_MAJOR;
        Added.width = Groundwork::ToMetres(Road.Width);
        for (const FVector &Point : Road.Points) {
            Added.points.push_back(Groundwork::ToCorePoint(Point));
        }
    }
    return [Drawn, Field = Land](FRecipeJob &Job) {
        const auto Given = Field ? groundwork::City::Land(*Field) : groundwork::City::Land();
        const auto City = groundwork::City::build(Job.Recipe, Job.Folder.c_str(), Given, Drawn,
                                                  [&Job](double Done) { return Job.Report(Done); });
        Job.Keep(City);
        if (City) {
            Job.Plan = City.value.plan().value;
            Job.Lots = Job.Plan.lots().value;
            Job.LotInfos = Job.Plan.lot_infos().value;
            Job.RoadMask = City.value.road_mask().value;
        }
    };
}

bool AGroundworkCity::NearestRoadPoint(FVector Location, FVector &Nearest) const {
    using namespace Groundwork;
    Nearest = Location;
    if (GetResult() == nullptr) {
        return false;
    }
    const GwPoint At = ToPlan(*this, Location);
    const GwVec3 Found = Logged(GetResult()->Plan.nearest_road_point(At.x, At.z));
    if (FMath::IsNaN(Found.y)) {
        return false;
    }
    Nearest = FromPlan(*this, Found);
    return true;
}

TArray<FVector> AGroundworkCity::Route(FVector From, FVector To) const {
    using namespace Groundwork;
    TArray<FVector> Points;
    if (GetResult() != nullptr) {
        for (const GwVec3 &Point :
             Logged(GetResult()->Plan.route(ToPlan(*this, From), ToPlan(*this, To)))) {
            Points.Add(FromPlan(*this, Point));
        }
    }
    return Points;
}

bool AGroundworkCity::LotAt(FVector Location, FGroundworkLot &Lot) const {
    using namespace Groundwork;
    const GwPoint At = ToPlan(*this, Location);
    const int32 Index = GetResult() != nullptr ? Logged(GetResult()->Plan.lot_at(At.x, At.z)) : -1;
    const auto Slot = static_cast<size_t>(Index);
    Lot = Index >= 0 ? ToLot(GetResult()->Lots[Slot], GetResult()->LotInfos[Slot], Index,
                             GetActorTransform())
                     : FGroundworkLot();
    return Index >= 0;
}

TArray<FGroundworkLot> AGroundworkCity::GetLots() const {
    return GetResult() != nullptr ? Groundwork::LotsOf(GetResult()->Plan, GetActorTransform())
                                  : TArray<FGroundworkLot>();
}

TArray<FGroundworkStreet> AGroundworkCity::GetStreets() const {
    return GetResult() != nullptr ? Groundwork::StreetsOf(GetResult()->Plan, GetActorTransform())
                                  : TArray<FGroundworkStreet>();
}

TArray<uint8> AGroundworkCity::GetRoadMask(int32 &Columns) const {
    Columns = 0;
    if (GetResult() == nullptr) {
        return {};
    }
    Columns = static_cast<int32>(Groundwork::Logged(GetResult()->Terrain.info()).columns);
    const std::vector<uint8_t> &Mask = GetResult()->RoadMask;
    return TArray<uint8>(Mask.data(), static_cast<int32>(Mask.size()));
}

FString AGroundworkCity::ToJson() const {
    const std::string Json =
        GetResult() != nullptr ? Groundwork::Logged(GetResult()->Plan.to_json()) : "";
    return FString(UTF8_TO_TCHAR(Json.c_str()));
}

#include "GroundworkCity.h"
#include "GroundworkModelComponent.h"
#include "GroundworkTravellers.h"
#include "game.h"

#include <groundwork.hpp>

namespace {

AGroundworkCity &BuildTown(const FGame &Game) {
    AGroundworkCity &City = *NewObject<AGroundworkCity>(Game.World, "City");
    City.RecipeJson = R"({"version": 1, "land": {"width": 320, "depth": 240}})";
    City.BuildInBackground();
    FVector Nearest(0, 0, 0);
    CHECK(!City.NearestRoadPoint(Nearest, Nearest) && City.GetLots().Num() == 0);
    Finish(City);
    return City;
}

} // namespace

TEST(queries_agree_with_the_parts_of_a_turned_city) {
    const FGame Game;
    const AGroundworkCity &City = BuildTown(Game);
    City.Model->Transform = FTransform(FRotator(0, 70, 0), FVector(30000, -20000, 1200));
    FTransform Start;
    FVector Nearest(0, 0, 0);
    CHECK(City.Model->FindMarker("spawn", Start) &&
          City.NearestRoadPoint(Start.Translation, Nearest));
    CHECK(IsNear(Nearest, Start.Translation));

    const FGroundworkLot Listed = City.GetLots()[7];
    const FVector Middle = (Listed.Footprint[0] + Listed.Footprint[2]) * 0.5;
    FGroundworkLot Lot;
    CHECK(City.LotAt(Middle, Lot) && Lot.Index == 7 && !City.LotAt(Listed.Entrance, Lot));
    const auto IsRoof = [&](const FTransform &Placed) {
        return IsNear(City.Model->Transform.TransformPosition(Placed.Translation),
                      Middle + FVector(0, 0, Listed.Height));
    };
    CHECK(City.Model->GetParts().ContainsByPredicate([&](UMeshComponent *Part) {
        const bool bIsLoneRoof = IsRoof(Part->Transform);
        const auto *Many = Cast<UInstancedStaticMeshComponent>(Part);
        return bIsLoneRoof || (Many != nullptr && Many->Instances.ContainsByPredicate(IsRoof));
    }));

    const TArray<FVector> Way = City.Route(Start.Translation, Listed.Entrance);
    CHECK(IsNear(Way[0], Start.Translation) && IsNear(Way[Way.Num() - 1], Listed.Entrance, 1));
    const groundwork::Plan Read = groundwork::Plan::from_json(*City.ToJson()).value;
    CHECK(static_cast<int32>(Read.lots().value.size()) == City.GetLots().Num());
}

TEST(a_material_without_a_texture_still_shows_roads_as_asphalt) {
    const FGame Game;
    const auto ColourOf = [Parts = BuildTown(Game).Model->GetParts()](const char *Prefix) {
        const auto Part = std::find_if(Parts.begin(), Parts.end(), [&](const UMeshComponent *Each) {
            return Each->ComponentTags.Num() > 0 &&
                   Each->ComponentTags[0].Text.Text.find(Prefix) == 0;
        });
        return Cast<UMaterialInstanceDynamic>((*Part)->GetMaterial(0))->Vectors.at("Color");
    };
    CHECK(ColourOf("road_major").G < 0.1F && ColourOf("road_minor").G < 0.1F);
    CHECK(ColourOf("marking").G > 0.7F);
}

TEST(a_drawn_road_crosses_the_callers_land) {
    const FGame Game;
    AGroundworkCity &City = *NewObject<AGroundworkCity>(Game.World);
    City.Land = std::make_shared<groundwork::Heightfield>(
        groundwork::Heightfield::create(std::vector<float>(3050, 30), 61, 4).value);
    City.Roads.Add({{FVector(2000, 6000, 0), FVector(22000, 18000, 0)}, false, 1100});
    City.BuildInBackground();
    City.Land = nullptr;
    Finish(City);
    LoggedLines.clear();
    FVector Nearest(0, 0, 0);
    CHECK(City.NearestRoadPoint(FVector(7000, 9000, 0), Nearest) &&
          IsNear(Nearest, FVector(7000, 9000, 3000), 50));
    CHECK(City.ToJson().Text.find("\"width\":11.0") != std::string::npos);
    int32 Columns = 0;
    CHECK(City.GetRoadMask(Columns)[30 * 61 + 30] == 1 && Columns == 61);
}

TEST(cars_keep_to_the_right_of_a_turned_citys_streets) {
    const FGame Game;
    AGroundworkCity &City = BuildTown(Game);
    City.Model->Transform = FTransform(FRotator(0, 70, 0), FVector(30000, -20000, 1200));
    City.Tick(0);
    const TArray<FGroundworkStreet> Streets = City.GetStreets();
    const TArray<FVector> Line =
        std::max_element(Streets.begin(), Streets.end(), [](const auto &A, const auto &B) {
            return A.Points.Num() < B.Points.Num();
        })->Points;
    const FVector Middle = Line[Line.Num() / 2];
    const FVector Ahead = (Line[Line.Num() / 2 + 1] - Middle).GetSafeNormal();
    const FVector Right = FVector(0, 0, 1) ^ Ahead;

    UGroundworkStreetMap &Map = *City.GetStreetMap();
    const FGroundworkSpot Spot = Map.Nearest(EGroundworkTravelMode::Driving, Middle, Ahead);
    const FGroundworkWay Lane = Map.GetWay(Spot.Way);
    CHECK(IsNear(Spot.Location, Middle + Right * (Lane.Width / 2), 50) &&
          IsNear(Spot.Heading, Ahead, 0.2));
    CHECK(Lane.Kind == EGroundworkWayKind::Lane && Lane.Speed > 500 && Map.IsGreen(Spot.Way, 0));
    CHECK(IsNear(Map.GetWay(Lane.Next[0]).Points[0], Lane.Points[Lane.Points.Num() - 1]));
    CHECK(Map.GetWays(EGroundworkTravelMode::Driving).ContainsByPredicate([&](int64 Id) {
        const FGroundworkWay Way = Map.GetWay(Id);
        return Way.Kind == EGroundworkWayKind::JunctionLane && Way.GivesWay.Num() > 0 &&
               Way.Crosses.Num() > Way.GivesWay.Num();
    }));

    UGroundworkTravellers &Cars = *Map.CreateTravellers(3);
    TArray<FTransform> Poses;
    CHECK(Cars.Place(0, Spot.Way, Spot.Along) && Cars.Place(1, Spot.Way, Spot.Along) &&
          !Cars.Place(2, 2, 0));
    Cars.KeepAside(1, 100);
    CHECK(Cars.Advance({0, 100, 0}, 0.5F, Poses) && IsNear(Cars.GetGaps(3000)[0], 50));
    CHECK(IsNear(Poses[0].Translation, Spot.Location, 1) &&
          IsNear(Poses[0].TransformVector({1, 0, 0}), Ahead, 0.2));
    CHECK(IsNear(Poses[1].Translation, Spot.Location + Right * 100 + Ahead * 50, 20) &&
          Poses[2].Scale.X == 0);
    CHECK(!Cars.Advance({0}, 1, Poses) && TakeLog("number of travellers"));
    CHECK(Map.CreateTravellers(-1) == nullptr && TakeLog("at most 1000000"));
}

TEST(a_walker_outlives_an_edit_elsewhere_and_is_lost_with_its_city) {
    const FGame Game;
    AGroundworkCity &City = BuildTown(Game);
    const TArray<FGroundworkLot> Listed = City.GetLots();
    std::vector<FGroundworkLot> Lots(Listed.begin(), Listed.end());
    std::sort(Lots.begin(), Lots.end(),
              [](const auto &A, const auto &B) { return A.Entrance.X < B.Entrance.X; });
    const auto Door = [&](size_t Index) {
        return (Lots[Index].Footprint[0] + Lots[Index].Footprint[1]) * 0.5;
    };
    UGroundworkStreetMap &Map = *City.GetStreetMap();
    UGroundworkTravellers &Walker = *Map.CreateTravellers(1);
    CHECK(Walker.Follow(0, Map.Route(EGroundworkTravelMode::Walking, Door(0), Door(9))));

    City.RecipeJson =
        FString::Printf(R"({"version": 1, "land": {"width": 320, "depth": 240}, "city": {"edits": [
        {"set_lot": {"id": "%s", "zone": "works"}}, {"remove_lot": {"at": [900, -30]}}]}})",
                        *Lots.back().Id);
    City.BuildInBackground();
    Finish(City);
    FGroundworkLot Edited;
    CHECK(City.LotAt((Lots.back().Footprint[0] + Lots.back().Footprint[2]) * 0.5, Edited));
    CHECK(Edited.Zone == EGroundworkZone::Works && Lots.back().Zone != EGroundworkZone::Works);
    const FGroundworkProblem Gone = City.Problems[0];
    CHECK(TakeLog("edit_target_gone") && Gone.bWarning && Gone.bHasPlace && Gone.Place.Y == -3000);

    TArray<FTransform> Poses;
    CHECK(Walker.Advance({90000}, 1, Poses) && IsNear(Poses[0].Translation, Door(9), 50));
    CHECK(Walker.GetState(0).Status == EGroundworkTravellerStatus::Arrived);
    City.Clear();
    CHECK(Walker.Advance({100}, 1, Poses) &&
          Walker.GetState(0).Status == EGroundworkTravellerStatus::Lost);
    CHECK(Map.Nearest(EGroundworkTravelMode::Walking, Door(0), {0, 0, 0}).Way == 0);
}

TEST(the_ground_has_the_roads_for_as_long_as_the_city_stands) {
    const FGame Game;
    AGroundworkCity &City = BuildTown(Game);
    City.Model->Transform.Translation = FVector(30000, -20000, 1200);
    City.Tick(0);
    const FVector House = City.GetLots()[3].Footprint[2];
    FVector Nearest(0, 0, 0);
    CHECK(City.NearestRoadPoint(House, Nearest) &&
          IsNear(Game.Ground->NearestRoadPoint(House), Nearest));
    City.Clear();
    CHECK(IsNear(Game.Ground->NearestRoadPoint(House), House) && CountParts() == 0);
}

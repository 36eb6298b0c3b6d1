#include "GroundworkModelComponent.h"
#include "GroundworkTravellers.h"
#include "GroundworkWorld.h"
#include "game.h"

namespace {

double Slope(const FVector2D &Point) { return 10000 + Point.X / 200 + Point.Y / 50; }

// Round the middle of a tile, it is near and its four neighbours are far.
struct FStreamed : FGame {
    explicit FStreamed(const TFunction<double(const FVector2D &)> &HeightSource = Slope) {
        Actor.RecipeJson = R"({"version": 1, "land": {"towns": 1}, "streaming":
            {"near_radius": 50, "far_radius": 150, "hysteresis": 0, "horizon": 0, "threads": 2}})";
        Actor.HeightSource = HeightSource;
        Actor.FrameBudgetMsec = 60000;
        Player.Transform.Translation = FVector(12800, 12800, 0);
        Actor.SetFocus({Player.Owner});
        Actor.OnTileReady.Listeners.emplace(
            this, [this](FIntPoint Tile, bool bSolid) { Note(bSolid ? "near" : "far", Tile); });
        Actor.OnTileGone.Listeners.emplace(this, [this](FIntPoint Tile) { Note("gone", Tile); });
        static_cast<AActor &>(Actor).BeginPlay();
    }

    void Note(const char *What, FIntPoint Tile) {
        Events.insert(Printed("%s %d %d", What, Tile.X, Tile.Y));
    }

    void Settle() {
        Events.clear();
        Actor.Tick(0);
        TickUntil(Actor, [this] { return Actor.Stats().Waiting == 0; });
    }

    UProceduralMeshComponent &Chunk(FIntPoint Tile) const {
        return dynamic_cast<UProceduralMeshComponent &>(*Actor.FindTile(Tile)->GetParts()[0]);
    }

    AGroundworkWorld &Actor = *NewObject<AGroundworkWorld>(World);
    USceneComponent &Player = *NewObject<AActor>(World)->AddComponent<USceneComponent>();
    std::multiset<std::string> Events;
};

} // namespace

TEST(tiles_become_components_round_the_focus_and_leave_nothing_behind) {
    FStreamed Game;
    Game.Settle();
    CHECK(Game.Events ==
          std::multiset<std::string>{"near 0 0", "far 0 1", "far 1 0", "far -1 0", "far 0 -1"});
    const UProceduralMeshComponent &Coarse = Game.Chunk({0, 1});
    CHECK(Game.Chunk({0, 0}).bTrianglesCollide && !Coarse.bTrianglesCollide &&
          Coarse.Owner == &Game.Actor);

    Game.Player.Transform.Translation.Y = 38400;
    Game.Settle();
    CHECK(Game.Events.count("gone 0 -1") == 1 && Game.Events.count("near 0 1") == 1);
    CHECK(!IsValid(&Coarse) && Game.Chunk({0, 1}).bTrianglesCollide &&
          Game.Actor.FindTile({0, -1}) == nullptr);

    Game.Actor.Evict({0, 1});
    Game.Settle();
    CHECK(Game.Events == std::multiset<std::string>{"gone 0 1", "near 0 1"});
    Game.Actor.SetFocus({});
    Game.Settle();
    CHECK(Game.Events.size() == 5 && CountParts() == 0);
}

TEST(with_no_budget_a_tick_makes_or_destroys_one_of_a_tiles_components) {
    FStreamed Game;
    Game.Actor.FrameBudgetMsec = 0;
    TickUntil(Game.Actor, [] { return CountParts() > 0; });
    Game.Actor.Tick(0);
    CHECK(CountParts() <= 2 && Game.Events.empty());
    Game.Settle();
    Game.Actor.Tick(0);
    const int64 Before = CountParts();
    Game.Actor.SetFocus({});
    Game.Actor.Tick(0);
    Game.Actor.Tick(0);
    CHECK(CountParts() < Before && CountParts() >= Before - 2);
    static_cast<AActor &>(Game.Actor).EndPlay(EEndPlayReason::Destroyed);
    CHECK(CountParts() == 0 && !Game.Actor.IsStreaming());
}

TEST(components_queries_and_the_ground_follow_the_actor) {
    FStreamed Game;
    Game.Settle();
    double Z = 0;
    FVector Road(0, 0, 0);
    CHECK(Game.Actor.HeightAt({10000, 40000}, Z) && IsNear(Z, Slope({10000, 40000}), 100));
    CHECK(Game.Actor.NearestRoadPoint({10000, 40000, 0}, Road));

    const FVector Shift(-30000, 5000, 0);
    Game.Actor.Model->Transform.Translation = Shift;
    Game.Player.Transform.Translation = Game.Player.Transform.Translation + Shift;
    FIntPoint Tile(9, 9);
    CHECK(Game.Actor.TileAt({-20000, 45000}, Tile) && Tile.X == 0 && Tile.Y == 1);
    Game.Settle();
    const UProceduralMeshComponent &Chunk = Game.Chunk({0, 0});
    const FVector Point = (Chunk.Transform * Chunk.AttachParent->Transform)
                              .TransformPosition(Chunk.Geometry.Positions[200]);
    CHECK(Game.Events.empty() && Game.Actor.HeightAt({Point.X, Point.Y}, Z) && IsNear(Z, Point.Z));
    CHECK(IsNear(Game.Z(Point.X, Point.Y), Z) &&
          IsNear(Game.Ground->NearestRoadPoint(Road + Shift), Road + Shift));
    const TArray<FVector> Way = Game.Actor.Route(Point, Road + Shift);
    CHECK(Way.Num() > 2 && IsNear(Way[Way.Num() - 1], Road + Shift));

    Game.Actor.StopStreaming();
    CHECK(std::isnan(Game.Z(Point.X, Point.Y)) && !Game.Actor.HeightAt({Point.X, Point.Y}, Z));
}

TEST(a_point_is_solid_only_once_every_tile_that_reaches_it_has_its_components) {
    FStreamed Game;
    const FVector Border(12800, 25400, 0);
    Game.Player.Transform.Translation = Border;
    Game.Actor.FrameBudgetMsec = 0;
    TickUntil(Game.Actor, [&] { return !Game.Events.empty(); });
    CHECK(Game.Events.size() == 1 && !Game.Actor.IsSolidAt(Border));
    TickUntil(Game.Actor, [&] { return Game.Actor.IsSolidAt(Border); });
    CHECK(Game.Events == std::multiset<std::string>{"near 0 0", "near 0 1"});
}

TEST(a_world_says_that_a_route_stops_short_or_that_it_has_no_roads) {
    FStreamed Game;
    Game.Settle();
    FVector Road(0, 0, 0);
    CHECK(Game.Actor.NearestRoadPoint({12800, 12800, 0}, Road) && Game.Actor.RouteReaches(Road));
    CHECK(!Game.Actor.RouteReaches({300000, 0, 0}) && Game.Actor.Problems.Num() == 0);
    Game.Actor.RecipeJson = R"({"version": 1, "city": {"water_level": 900}, "land": {"towns": 1},
        "streaming": {"near_radius": 50, "far_radius": 150}})";
    CHECK(Game.Actor.StartStreaming());
    Game.Settle();
    CHECK(Game.Actor.Problems.Num() == 1 && TakeLog("no_roads"));
}

TEST(a_world_knows_its_lots) {
    FStreamed Game;
    Game.Settle();
    FGroundworkLot Lot;
    int Found = 0;
    for (int Index = 0; Index < 64 * 64 && Found == 0; Index++) {
        const FVector Point(Index % 64 * 400, (Index >> 6) * 400, 0);
        Found += Game.Actor.LotAt(Point, Lot) ? 1 : 0;
        CHECK(Found == 0 || std::hypot(Lot.Entrance.X - Point.X, Lot.Entrance.Y - Point.Y) < 4000);
    }
    CHECK(Found == 1 && !Game.Actor.LotAt(Lot.Entrance, Lot));
}

TEST(the_horizon_is_no_tile_and_does_not_collide) {
    FStreamed Game;
    Game.Actor.RecipeJson = R"({"version": 1, "streaming": {"near_radius": 1, "far_radius": 1}})";
    Game.Actor.Model->TerrainMaterial = NewObject<UMaterialInterface>();
    CHECK(Game.Actor.StartStreaming());
    Game.Settle();
    CHECK(Game.Events == std::multiset<std::string>{"near 0 0"});
    CHECK(CountParts() == Game.Actor.FindTile({0, 0})->GetParts().Num() + 1);
    const auto Horizon = std::find_if(AllObjects.begin(), AllObjects.end(), [](const auto &Each) {
        const auto *Part = Cast<UProceduralMeshComponent>(Each.get());
        return Part != nullptr && Part->ComponentTags[0].Text.Text == "horizon";
    });
    const auto &Land = dynamic_cast<UProceduralMeshComponent &>(**Horizon);
    CHECK(Land.bVisible && Land.Response != ECR_Block && !Land.bTrianglesCollide);
    CHECK(Land.GetMaterial(0) == Game.Actor.Model->TerrainMaterial);
    Game.Actor.SetFocus({});
    Game.Settle();
    CHECK(Game.Events == std::multiset<std::string>{"gone 0 0"} && CountParts() == 0);
}

TEST(a_tiles_lots_streets_and_lanes_follow_the_actor_and_go_with_the_tile) {
    FStreamed Game;
    auto *Kit = Game.Actor.Kit = NewObject<UGroundworkKit>();
    FGroundworkKitEntry House;
    House.Mesh = NewObject<UStaticMesh>(nullptr, "House");
    House.Mesh->Box = {{0, 0, 0}, {800, 900, 500}};
    Kit->Buildings.Add(House);
    Game.Actor.Model->Transform.Translation = FVector(-3000, 2000, 700);
    CHECK(Game.Actor.StartStreaming());
    Game.Settle();
    CHECK(Game.Actor.FindTile({0, 0})->GetParts().ContainsByPredicate([&](UMeshComponent *Part) {
        const auto *Many = Cast<UInstancedStaticMeshComponent>(Part);
        return Many != nullptr && Many->Mesh == House.Mesh;
    }));
    const FGroundworkLot Listed = Game.Actor.GetLots({0, 0})[3];
    FGroundworkLot Lot;
    CHECK(Game.Actor.LotAt((Listed.Footprint[0] + Listed.Footprint[2]) * 0.5, Lot));
    CHECK(Lot.Id.Text == Listed.Id.Text && Lot.Model.Text == "House");
    const FVector Point = Game.Actor.GetStreets({0, 0})[0].Points[1];
    FVector Road(0, 0, 0);
    CHECK(Game.Actor.NearestRoadPoint(Point, Road) && IsNear(Road, Point));
    CHECK(Game.Actor.GetLots({9, 9}).Num() == 0);

    UGroundworkStreetMap &Map = *Game.Actor.GetStreetMap();
    const FGroundworkSpot Spot =
        Map.Nearest(EGroundworkTravelMode::Driving, Lot.Entrance, {0, 0, 0});
    UGroundworkTravellers &Car = *Map.CreateTravellers(1);
    CHECK(IsNear(Spot.Location, Lot.Entrance, 300) && Car.Place(0, Spot.Way, 0));
    Game.Actor.SetFocus({});
    Game.Settle();
    TArray<FTransform> Poses;
    CHECK(Car.Advance({100}, 1, Poses) &&
          Car.GetState(0).Status == EGroundworkTravellerStatus::Lost);
}

TEST(a_height_that_is_not_a_number_fails_one_tile) {
    FStreamed Game([](const FVector2D &Point) {
        return std::hypot(Point.X - 12800, Point.Y - 38400) < 900 ? NAN : 0;
    });
    Game.Actor.OnTileFailed.Listeners.emplace(
        &Game, [&](FIntPoint Tile, const FString &) { Game.Note("failed", Tile); });
    Game.Settle();
    CHECK(Game.Events.count("failed 0 1") == 1 && TakeLog("NaN") && Game.Actor.Stats().Loaded == 4);
}

TEST(a_wrong_recipe_changes_nothing_and_a_listener_may_stop_the_stream) {
    FStreamed Game;
    Game.Actor.RecipeJson = R"({"version": 1, "sead": 3})";
    CHECK(!Game.Actor.StartStreaming() && TakeLog("sead") && Game.Actor.IsStreaming());
    Game.Actor.OnTileReady.Listeners.emplace(&Game,
                                             [&](FIntPoint, bool) { Game.Actor.StopStreaming(); });
    TickUntil(Game.Actor, [&] { return !Game.Actor.IsStreaming(); });
    CHECK(Game.Events.size() == 1 && CountParts() == 0);
}

#include "game.h"

#include <fstream>
#include <sstream>

namespace {

const FBox2D Floor({-9000, -9000}, {9000, 9000});
const FBox2D OneTile({100, 100}, {800, 800});

// The scenarios are in metres with Y up, so N is scaled and each z is read as a Y.
bool Holds(const FGame &Game, const std::string &Verb, const std::string &Name,
           const std::vector<double> &N) {
    const FBox2D Area({N[0], N[1]}, {N[2], N[3]});
    if (Verb == "slab" || Verb == "mover") {
        UPrimitiveComponent *Slab = Game.Add(Area, N[4], Name.c_str(), {N[5] / 100, N[6] / 100});
        Slab->bSimulates = Verb == "mover";
        return true;
    }
    if (Verb == "remove") {
        const auto IsNamed = [&](const auto &Object) { return Object->GetName().Text == Name; };
        return Cast<AActor>(std::find_if(AllObjects.begin(), AllObjects.end(), IsNamed)->get())
            ->Destroy();
    }
    if (Verb == "tick" || Verb == "fill") {
        Verb == "tick" ? Game.Frames(static_cast<int>(N[0] / 100)) : Game.Fill(Area);
        return Verb == "tick" || Game.Ground->Stats().Queued == 0;
    }
    if (Verb == "invalidate") {
        return Game.Ground->Invalidate(Area) == N[4] / 100;
    }
    const int64 Cached = Game.Ground->Stats().Cached;
    if (double Z = 0; Verb == "below") {
        const FVector Location(N[0], N[2], N[1]);
        return Game.Ground->GroundZBelow(Location, Z) == EGroundworkAnswer::Ground &&
               IsNear(Z, N[3]) && IsNear(Game.Ground->GroundZBelowMany({Location})[0], N[3]) &&
               Game.Ground->Stats().Cached == Cached + 2;
    }
    if (Verb == "normal") {
        const FVector Normal = Game.Ground->GroundAt({N[0], N[1]}).Normal * 100;
        return IsNear(Normal.X, N[2]) && IsNear(Normal.Z, N[3]) && IsNear(Normal.Y, N[4]);
    }
    if (Verb == "none") {
        return Game.Ground->GroundAt({N[0], N[1]}).Answer == EGroundworkAnswer::NoGround;
    }
    return IsNear(Game.Z(N[0], N[1]), N[2]) &&
           Verb == (Game.Ground->Stats().Cached > Cached ? "cached" : "exact");
}

} // namespace

TEST(the_shared_scenarios_hold) {
    std::ifstream File("tests/scenarios.txt");
    std::unique_ptr<FGame> Game;
    for (std::string Line; std::getline(File, Line);) {
        std::istringstream Words(Line);
        std::string Verb;
        std::string Name;
        if (!(Words >> Verb) || Verb == "#") {
            continue;
        }
        if (Verb == "scenario") {
            UGroundworkSettings Settings;
            Settings.Ignore = {"roof"};
            Game.reset();
            Game = std::make_unique<FGame>(Settings);
            continue;
        }
        if (std::isalpha((Words >> std::ws).peek()) != 0) {
            Words >> Name;
        }
        std::vector<double> Numbers(7);
        for (double &Number : Numbers) {
            Number = Words >> Number ? Number * 100 : 0;
        }
        Test::check(Game && Holds(*Game, Verb, Name, Numbers), Line.c_str(), __LINE__);
    }
    CHECK(Game);
}

TEST(sampled_tiles_fill_a_frame_late_around_the_pawn_and_stale_traces_are_dropped) {
    UGroundworkSettings Settings;
    Settings.PrefetchRadius = 100;
    Settings.bSampling = true;
    const FGame Game(Settings);
    UPrimitiveComponent *Slab = Game.Add(Floor, 50);
    Game.World->Player = NewObject<APlayerController>();
    Game.World->Player->Pawn = Cast<APawn>(Game.Add<APawn>({{700, 2300}, {900, 2500}}, 230)->Owner);
    Game.Frames(1);
    CHECK(Game.Ground->Stats().Tiles == 0 && Game.Ground->Stats().InFlight == 801 &&
          Game.World->Pending.size() == 801);
    Slab->Transform.Translation.Z = 75;
    Game.Ground->InvalidateCircle({800, 2400}, 10);
    Game.Frames(2);
    CHECK(Game.Z(800, 2400) == 75 && Game.Ground->Stats().Cached == 1);
}

TEST(ground_is_what_blocks_pawns_and_stands_still) {
    UGroundworkSettings Settings;
    Settings.Ignore = {"Foliage"};
    const FGame Game(Settings);
    UPrimitiveComponent *Generated = Game.Add(Floor, 10);
    Generated->Mobility = EComponentMobility::Movable;
    UPrimitiveComponent *Lift = Game.Add(Floor, 20);
    Lift->Mobility = EComponentMobility::Movable;
    Lift->ObjectType = ECC_WorldDynamic;
    for (int Volume = 0; Volume < 9; Volume++) {
        Game.Add(Floor, 30)->Response = ECR_Overlap;
    }
    AActor *Tree = NewObject<AActor>();
    Tree->Tags = {"FoliageTall"};
    Game.Add(Floor, 40)->Owner->Parent = Tree;
    const FGroundworkHit Hit = Game.Ground->CastRay({5, 6});
    CHECK(Hit.Location == FVector(5, 6, 10) && Hit.Component.Get() == Generated &&
          Game.Ground->Stats().Moving == 1);
}

TEST(level_streaming_drops_tiles_watched_or_not_and_listeners_may_call_back) {
    for (const bool bWatches : {true, false}) {
        UGroundworkSettings Settings;
        Settings.bWatchColliders = bWatches;
        const FGame Game(Settings);
        Game.Add(Floor, 0);
        Game.Fill(OneTile);
        std::vector<double> Seen;
        Game.Ground->OnGroundChanged.Listeners.emplace(
            nullptr, [&](const FString &, const FBox2D &Area, int32) {
                Seen.push_back(Game.Z(400, 500));
                CHECK(Area.bIsValid == bWatches);
            });
        AActor *Streamed = Game.Add(OneTile, 300)->Owner;
        FWorldDelegates::LevelAddedToWorld.Broadcast(NewObject<ULevel>(), Game.World);
        CHECK(Game.Z(400, 500) == 300);
        Game.Frames(1);
        Game.Fill(OneTile);
        Streamed->Destroy();
        FWorldDelegates::LevelRemovedFromWorld.Broadcast(NewObject<ULevel>(), Game.World);
        Game.Frames(1);
        CHECK(Seen == std::vector<double>{300, 0});
    }
}

TEST(a_worker_reads_without_tracing) {
    const FGame Game;
    Game.Add(Floor, 50);
    Game.Fill(OneTile);
    TArray<double> Heights;
    std::thread([&] { Heights = Game.Ground->GroundZMany({{200, 300}, {5000, 5000}}); }).join();
    CHECK(Heights[0] == 50 && std::isnan(Heights[1]));
}

TEST(the_world_and_spawn_are_in_centimetres_with_z_up) {
    UGroundworkSettings Settings;
    Settings.Bounds = FBox2D({0, 1000}, {2000, 6000});
    Settings.Spawn = {300, 1400, 900};
    Settings.SpawnYaw = 30;
    Settings.InvalidateOn = {"dug"};
    const FGame Game(Settings);
    Game.Add(Floor, 200);
    Game.Ground->SetSpawnHook({[](FGroundworkSpawn Spawn) {
        Spawn.Yaw += Spawn.Location.Z;
        return Spawn;
    }});
    CHECK(Game.Ground->WorldBounds().Max == FVector(2000, 6000, 1000000) &&
          Game.Ground->Extent() == 5000);
    CHECK(Game.Ground->Inside({100, 5000, 0}) && !Game.Ground->Inside({5000, 100, 0}));
    CHECK(Game.Ground->DefaultSpawn().Location == FVector(300, 1400, 200) &&
          IsNear(Game.Ground->DefaultSpawn().Yaw, 230));
    CHECK(Game.Ground->NearestRoadPoint({100, 200, 900}) == FVector(100, 200, 200));
    Game.Fill(OneTile);
    CHECK(Game.Ground->Publish("other") == 0 && Game.Ground->Publish("dug") == 1);
    CHECK(!static_cast<UTickableWorldSubsystem *>(Game.Ground)
               ->DoesSupportWorldType(EWorldType::Editor));

    Settings.TileCells = 1;
    CHECK(!Game.Ground->ApplySettings(Settings) && LoggedLines.at(0).find("tile_cells is 1") == 0);
    Settings.ObjectTypes.Reset();
    CHECK(!Game.Ground->ApplySettings(Settings) && LoggedLines.at(1).find("ObjectTypes") == 0);
    LoggedLines.clear();
}

int main() { return Test::run_all(); }

TEST(a_client_that_begins_play_late_hears_that_the_world_is_ready) {
    const FGame Game;
    Game.World->bBegunPlay = false;
    Game.Frames(3);
    int Heard = 0;
    Game.Ground->OnWorldReady.Listeners.emplace(&Game, [&](const auto &) { Heard++; });
    Game.World->bBegunPlay = true;
    Game.Frames(3);
    CHECK(Heard == 1);
}

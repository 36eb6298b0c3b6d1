#include "GroundworkCity.h"
#include "GroundworkTravellers.h"
#include "unreal/game.h"

struct AWalker : AActor {
    FVector Location{300, 400, 0};

    void Step() {
        // example: GroundZ
    }
};

TEST(AWalkerStaysOnTheGround) {
    const FGame Game;
    Game.Add({{0, 0}, {1000, 1000}}, 250);
    AWalker *Walker = NewObject<AWalker>(Game.World);
    Walker->Step();
    CHECK(IsNear(Walker->Location.Z, 250));
}

TEST(ACarDrivesAcrossACity) {
    const FGame Game;
    auto *City = NewObject<AGroundworkCity>(Game.World);
    City->RecipeJson = R"({"version": 1, "land": {"width": 240, "depth": 240}})";
    City->Preview();
    const FVector From(-7000, 0, 0);
    const FVector To(7000, 0, 0);
    const float DeltaTime = 100;
    UGroundworkTravellers *Cars = nullptr;
    // example: CreateTravellers
    CHECK(Cars->GetState(0).Status == EGroundworkTravellerStatus::Arrived);
    CHECK(Poses[0].Translation.X > 3000);
}

int main() { return Test::run_all(); }

#include "GroundworkCity.h"
#include "GroundworkKit.h"
#include "GroundworkModelComponent.h"
#include "game.h"

#include <filesystem>

namespace {

struct FDressed : FGame {
    FDressed() {
        City.RecipeJson = R"({"version": 1, "land": {"width": 320, "depth": 240}})";
        City.Kit = NewObject<UGroundworkKit>();
        // Its front is its +Y, and it is modelled off its pivot at half its size.
        House.Mesh = NewObject<UStaticMesh>(nullptr, "House");
        House.Mesh->Box = {{700, 100, 50}, {1200, 500, 350}};
        House.Scale = 2;
        House.Yaw = -90;
    }

    bool HasItsDoorOnALot(const FTransform &Placed) const {
        FGroundworkLot Lot;
        return City.LotAt(Placed.TransformPosition({950, 300, 50}), Lot) &&
               Lot.Model.Text == "House" &&
               IsNear(Placed.TransformPosition({950, 500, 50}),
                      (Lot.Footprint[0] + Lot.Footprint[1]) * 0.5, 1);
    }

    const UProceduralMeshComponent &Tagged(const char *Prefix) const {
        const TArray<UMeshComponent *> Parts = City.Model->GetParts();
        return dynamic_cast<UProceduralMeshComponent &>(
            **std::find_if(Parts.begin(), Parts.end(), [&](const UMeshComponent *Each) {
                return Each->ComponentTags.Num() > 0 &&
                       Each->ComponentTags[0].Text.Text.find(Prefix) == 0;
            }));
    }

    AGroundworkCity &City = *NewObject<AGroundworkCity>(World, "City");
    FGroundworkKitEntry House;
};

} // namespace

TEST(a_kits_mesh_is_instanced_on_every_lot_and_faces_the_street) {
    FDressed Game;
    Game.City.Kit->Buildings.Add(Game.House);
    Game.City.Preview();
    int32 Houses = 0;
    for (UMeshComponent *Part : Game.City.Model->GetParts()) {
        const auto *Many = Cast<UInstancedStaticMeshComponent>(Part);
        if (Many != nullptr && Many->Mesh == Game.House.Mesh) {
            Houses += Many->Instances.Num();
            CHECK(Many->Response == ECR_Block && Many->bVisible && Many->LDMaxDrawDistance == 0);
            for (const FTransform &Placed : Many->Instances) {
                CHECK(Game.HasItsDoorOnALot(Placed));
            }
        }
    }
    CHECK(Houses > 20 && Houses == Game.City.GetLots().Num());
}

TEST(an_actor_class_is_spawned_hidden_on_every_lot_and_goes_with_the_city) {
    FDressed Game;
    std::vector<AActor *> Spawned;
    Game.House.ActorClass = {NewObject<UClass>()};
    Game.House.ActorClass.Class->Construct = [&](AActor &Actor) {
        CHECK(Spawned.empty() || Spawned.back()->bHidden);
        Spawned.push_back(&Actor);
    };
    Game.City.Kit->Buildings.Add(Game.House);
    Game.City.Preview();
    CHECK(Spawned.size() > 20 && static_cast<int32>(Spawned.size()) == Game.City.GetLots().Num());
    for (const AActor *Actor : Spawned) {
        CHECK(!Actor->bHidden && Game.HasItsDoorOnALot(Actor->GetActorTransform()));
    }
    Game.City.Clear();
    CHECK(std::none_of(Spawned.begin(), Spawned.end(),
                       [](const AActor *Each) { return IsValid(Each); }));
}

TEST(a_kits_actor_may_clear_the_city_as_it_is_spawned) {
    FDressed Game;
    Game.House.ActorClass = {NewObject<UClass>()};
    Game.House.ActorClass.Class->Construct = [&](AActor &) { Game.City.Clear(); };
    Game.City.Kit->Buildings.Add(Game.House);
    Game.City.Preview();
    CHECK(!Game.City.IsBuilding() && CountParts() == 0 && Game.City.GetLots().Num() == 0);
}

TEST(a_bad_entry_is_named_and_a_zone_with_no_building_is_a_warning) {
    FDressed Game;
    Game.City.Kit->Plants.Add({});
    Game.City.Preview();
    CHECK(TakeLog("kit.plants[0] (no mesh)") && CountParts() == 0);
    Game.City.Kit->Plants.Reset();
    Game.House.Zones = {EGroundworkZone::Centre, EGroundworkZone::Shop, EGroundworkZone::Works};
    Game.City.Kit->Buildings.Add(Game.House);
    Game.City.Preview();
    CHECK(TakeLog("\"house\"") && Game.City.Problems[0].bWarning &&
          !Game.City.Problems[0].bHasPlace);
}

TEST(own_materials_survive_a_rebuild_and_the_land_has_its_weights) {
    const FDressed Game;
    UGroundworkModelComponent &Look = *Game.City.Model;
    Look.TerrainMaterial = NewObject<UMaterialInterface>();
    Look.RoadMaterial = NewObject<UMaterialInterface>();
    Look.PavementMaterial = NewObject<UMaterialInterface>();
    UMaterialInterface *Setts =
        Look.NamedMaterials.Add("junction", NewObject<UMaterialInterface>());
    Game.City.Preview();
    Game.City.Preview();
    CHECK(Game.Tagged("road_minor").GetMaterial(0) == Look.RoadMaterial);
    CHECK(Game.Tagged("pavement").GetMaterial(0) == Look.PavementMaterial);
    CHECK(Game.Tagged("junction").GetMaterial(0) == Setts);
    CHECK(Cast<UMaterialInstanceDynamic>(Game.Tagged("marking").GetMaterial(0)) != nullptr);
    const UProceduralMeshComponent &Land = Game.Tagged("terrain");
    CHECK(Land.GetMaterial(0) == Look.TerrainMaterial &&
          Land.UV2.Num() == Land.Geometry.Positions.Num());
    CHECK(Land.UV1[9].X > 0.5 &&
          IsNear(Land.UV1[9].X + Land.UV1[9].Y + Land.UV2[9].X + Land.UV2[9].Y, 1, 0.01));

    Look.NamedMaterials.Add("marble", Setts);
    Game.City.Preview();
    CHECK(TakeLog("marble"));
}

TEST(parts_have_draw_distances_and_simpler_forms_and_flat_ones_cast_no_shadow) {
    const FDressed Game;
    Game.City.RecipeFolder = std::filesystem::absolute("tests/files").string().c_str();
    Game.City.RecipeJson = R"({"version": 1, "land": {"width": 320, "depth": 240},
                               "kit": {"plants": [{"file": "bush.gltf"}]}})";
    Game.City.Preview();
    CHECK(Game.Tagged("marking").LDMaxDrawDistance > 20000 && !Game.Tagged("marking").CastShadow);
    CHECK(Game.Tagged("terrain").LDMaxDrawDistance == 0);
    const TArray<UMeshComponent *> Parts = Game.City.Model->GetParts();
    CHECK(Parts.ContainsByPredicate([&](const UMeshComponent *Far) {
        return Far->MinDrawDistance > 5000 && Far->Response != ECR_Block &&
               Parts.ContainsByPredicate([&](const UMeshComponent *Fine) {
                   return Fine->CastShadow &&
                          IsNear(Fine->LDMaxDrawDistance * 0.99, Far->MinDrawDistance);
               });
    }));
}

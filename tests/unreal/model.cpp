#include "GroundworkModelComponent.h"
#include "GroundworkScan.h"
#include "GroundworkSite.h"
#include "game.h"

#include <filesystem>
#include <fstream>
#include <groundwork.hpp>
#include <sstream>

namespace {

const char *const Basin = R"({"version": 1, "landform": "basin", "size": 70, "seed": 3})";

// The file's parts come in this order: the wedges, the water and the roofs.
struct FWedges : FGame {
    FWedges() {
        Parent->bHasTextureParameter = true;
        Model->Material = Parent;
        CHECK(Model->ShowFile("files/wedges.gltf") && Model->GetParts().Num() == 3);
    }

    template <class T> T &Part(int32 Index) const {
        return dynamic_cast<T &>(*Model->GetParts()[Index]);
    }
    UInstancedStaticMeshComponent &Wedges() const { return Part<UInstancedStaticMeshComponent>(0); }
    UInstancedStaticMeshComponent &Roofs() const { return Part<UInstancedStaticMeshComponent>(2); }
    UProceduralMeshComponent &Water() const { return Part<UProceduralMeshComponent>(1); }

    UMaterialInterface *Parent = NewObject<UMaterialInterface>();
    UGroundworkModelComponent *Model =
        NewObject<AActor>(World)->AddComponent<UGroundworkModelComponent>();
};

UMaterialInstanceDynamic &SurfaceOf(const UMeshComponent &Part) {
    return dynamic_cast<UMaterialInstanceDynamic &>(*Part.GetMaterial(0));
}

// The engine's own rule for the normal of a front.
bool FrontsMatchNormals(const FGeometry &Mesh) {
    bool bMatch = Mesh.Indices.Num() > 0;
    for (int32 First = 0; First < Mesh.Indices.Num(); First += 3) {
        const auto Corner = [&](int32 Step) { return Mesh.Positions[Mesh.Indices[First + Step]]; };
        const FVector Front = ((Corner(1) - Corner(2)) ^ (Corner(0) - Corner(2))).GetSafeNormal();
        bMatch = bMatch && IsNear(Front, Mesh.Normals[Mesh.Indices[First]]);
    }
    return bMatch;
}

AGroundworkSite *Spawn(const FGame &Game, const char *RecipeJson) {
    auto *Site = NewObject<AGroundworkSite>(Game.World, "Site");
    Site->RecipeJson = RecipeJson;
    return Site;
}

} // namespace

TEST(an_instance_is_converted_as_a_whole) {
    const FWedges Game;
    const FTransform &Placed = Game.Wedges().Instances[0];
    // The file puts the corners at these points, in metres and with y and z exchanged.
    for (const FVector &Expected : {FVector(1000, -2000, 100), FVector(904, -2072, 260),
                                    FVector(640, -1520, 100), FVector(1768, -1424, 820)}) {
        const TArray<FVector> &Positions = Game.Wedges().Mesh->Geometry.Positions;
        CHECK(std::count_if(Positions.begin(), Positions.end(), [&](const FVector &Each) {
                  return IsNear(Placed.TransformPosition(Each), Expected);
              }) == 3);
    }
    CHECK(Game.Wedges().Instances.Num() == 2 && Game.Wedges().Mesh->Geometry.UVs[1].Y == 0.25);
    CHECK(IsNear(Game.Water().Transform.TransformPosition(Game.Water().Geometry.Positions[1]),
                 FVector(0, 200, 400)));
}

TEST(fronts_face_the_way_of_their_normals) {
    const FWedges Game;
    CHECK(FrontsMatchNormals(Game.Wedges().Mesh->Geometry));
    CHECK(FrontsMatchNormals(Game.Water().Geometry));
    CHECK(IsNear(Game.Water().Geometry.Normals[0], FVector(0, 0, 1)));
}

TEST(a_marker_faces_the_way_its_yaw_says) {
    const FWedges Game;
    Game.Model->Transform.Translation = FVector(5, 0, 0);
    FTransform Marker;
    CHECK(Game.Model->FindMarker("spawn", Marker));
    // 30 degrees turn the core's -Z towards -X.
    CHECK(IsNear(Marker.Translation, FVector(105, 300, 200)));
    CHECK(IsNear(Marker.TransformVector(FVector(1, 0, 0)), FVector(-0.5, -0.866, 0)));
    CHECK(!Game.Model->FindMarker("water", Marker));
}

TEST(only_solid_instances_collide_and_convex_ones_by_their_hull) {
    const FWedges Game;
    const UBodySetup &Hull = Game.Wedges().Mesh->Body;
    CHECK(Hull.CookedHulls == 1 && Hull.CollisionTraceFlag == CTF_UseSimpleAsComplex);
    CHECK(Game.Roofs().Mesh->Body.bTrianglesCollide && Game.Roofs().Mesh->Body.CookedHulls == 0);
    CHECK(Game.Wedges().Response == ECR_Block && Game.Wedges().Mesh->GetWorld() == Game.World);
    CHECK(Game.Water().Response != ECR_Block && !Game.Water().bTrianglesCollide);
    CHECK(Game.Water().ComponentTags[0].Text.Text == "water");
    CHECK(Game.Water().AttachParent == Game.Model && Game.Water().Owner == Game.Model->Owner);
}

TEST(materials_get_colours_and_textures_that_their_parent_can_show) {
    const FWedges Game;
    const UMaterialInstanceDynamic &Brick = SurfaceOf(Game.Wedges());
    CHECK(Brick.Parent == Game.Parent && Brick.Vectors.at("Color").G == 0.25F);
    CHECK(!Cast<UTexture2D>(Brick.Textures.at("Texture"))->Uploaded.empty());
    CHECK(&SurfaceOf(Game.Water()) == &SurfaceOf(Game.Roofs()));
    CHECK(SurfaceOf(Game.Water()).Vectors.at("Color").R == 0.25F);

    Game.Parent->bHasTextureParameter = false;
    Game.Model->VertexColourMaterial = NewObject<UMaterialInterface>();
    CHECK(Game.Model->ShowFile("files/wedges.gltf") && SurfaceOf(Game.Wedges()).Textures.empty());
    CHECK(SurfaceOf(Game.Water()).Parent == Game.Model->VertexColourMaterial);
    CHECK(SurfaceOf(Game.Water()).Vectors.at("Color").R == 1);
    CHECK(Game.Water().Geometry.Colours[1].G == 0.375F);
    CHECK(Game.Roofs().Mesh->Geometry.Colours[1].G == 0.375F);
}

TEST(a_texture_of_any_format_gets_every_mipmap) {
    const FWedges Game;
    CHECK(Game.Model->ShowFile("files/webp.gltf"));
    const auto &Texture =
        *Cast<UTexture2D>(SurfaceOf(*Game.Model->GetParts()[0]).Textures.at("Texture"));
    const std::vector<FTexture2DMipMap> &Mips = Texture.Uploaded;
    CHECK(Texture.SRGB && Texture.NeverStream && Mips.size() == 4);
    CHECK(Mips[1].SizeX == 4 && Mips[1].SizeY == 4 && Mips[1].BulkData.Bytes.size() == 64);
    // The picture is red above and blue below, and the engine's order is BGRA.
    CHECK(Mips[2].BulkData.Bytes[2] > 230 && Mips[2].BulkData.Bytes[12] > 230);
    CHECK(Mips[3].BulkData.Bytes[0] > 170 && !Mips[3].BulkData.bLocked);
}

TEST(parts_go_when_they_are_replaced_and_stay_when_that_fails) {
    const FWedges Game;
    const UMeshComponent *First = &Game.Water();
    CHECK(!Game.Model->ShowFile("files/none.glb") && TakeLog("none.glb") && IsValid(First));
    CHECK(!Game.Model->Show(groundwork::Model()) && TakeLog("GwModel") && IsValid(First));
    CHECK(Game.Model->ShowFile("files/wedges.gltf") && !IsValid(First));
    const UMeshComponent *Second = &Game.Water();
    Game.Model->DestroyComponent();
    CHECK(!IsValid(Second));
}

TEST(a_name_too_long_for_the_engine_is_cut) {
    const FWedges Game;
    const auto Folder = std::filesystem::temp_directory_path() / "groundwork-long-name";
    std::filesystem::remove_all(Folder);
    std::filesystem::copy("tests/files", Folder);
    std::stringstream File;
    File << std::ifstream(Folder / "wedges.gltf").rdbuf();
    std::string Text = File.str();
    Text.insert(Text.find("\"water\"") + 1, 2000, 'w');
    std::ofstream(Folder / "long.gltf") << Text;
    CHECK(Game.Model->ShowFile((Folder / "long.gltf").string().c_str()));
    CHECK(Game.Water().ComponentTags[0].Text.Text == std::string(1023, 'w'));
    std::filesystem::remove_all(Folder);
}

TEST(world_partition_keeps_a_generator_loaded) {
    const FGame Game;
    CHECK(!Spawn(Game, Basin)->bIsSpatiallyLoaded);
}

TEST(heights_are_ground_until_they_are_removed) {
    const FGame Game;
    const TArray<double> Slope = {0, 100, 400, 200, 700, 300};
    CHECK(Game.Ground->SetHeights("slope", Slope, 3, 200, FVector(0, 0, 0)));
    CHECK(Game.Ground->SetHeights("slope", Slope, 3, 200, FVector(1000, 2000, 50)));
    CHECK(IsNear(Game.Z(1300, 2000), 300) && IsNear(Game.Z(1100, 2050), 150));
    CHECK(std::isnan(Game.Z(100, 50)) && !Game.Ground->GroundAt({1100, 2050}).Component.IsValid());
    CHECK(!Game.Ground->SetHeights("slope", Slope, -3, 200, FVector(0, 0, 0)) && TakeLog("2"));
    CHECK(Game.Ground->RemoveHeightfield("slope") && !Game.Ground->RemoveHeightfield("slope"));
    CHECK(std::isnan(Game.Z(1100, 2050)));
}

TEST(a_site_appears_on_a_later_tick_with_its_spawn_facing_the_landmark) {
    const FGame Game;
    AGroundworkSite *Site = NewObject<AGroundworkSite>(Game.World);
    int Builds = 0;
    Site->OnBuilt.Listeners.emplace(Site, [&] { Builds++; });
    static_cast<AActor *>(Site)->BeginPlay();
    CHECK(Site->PrimaryActorTick.bCanEverTick && Site->Model->GetParts().Num() == 0);
    Finish(*Site);
    const TArray<UMeshComponent *> Parts = Site->Model->GetParts();
    CHECK(Parts.ContainsByPredicate([](UMeshComponent *Part) {
        const auto *Lone = Cast<UProceduralMeshComponent>(Part);
        return Lone != nullptr && Lone->Hull.Num() > 0 && !Lone->bUseComplexAsSimpleCollision;
    }));
    CHECK(Builds == 1 && Site->GetProgress() == 1 && Site->Problems.Num() == 0);

    FTransform Start;
    FTransform Landmark;
    CHECK(Site->Model->FindMarker("spawn", Start) && Site->Model->FindMarker("landmark", Landmark));
    const FVector View = (Landmark.Translation - Start.Translation) * FVector(1, 1, 0);
    CHECK(IsNear(Start.TransformVector(FVector(1, 0, 0)), View.GetSafeNormal()));
}

TEST(a_scan_has_collision_and_a_spawn_but_no_terrain) {
    const FGame Game;
    AGroundworkScan *Scan = NewObject<AGroundworkScan>(Game.World);
    const std::string Folder = std::filesystem::absolute("tests/files").string();
    Scan->RecipeFolder = Folder.c_str();
    Scan->RecipeJson = R"({"version": 1, "input": "room.ply"})";
    Scan->Preview();
    FTransform Start;
    CHECK(Scan->Model->FindMarker("spawn", Start) && std::abs(Start.Translation.Z) < 1);
    const auto &Chunk = dynamic_cast<UProceduralMeshComponent &>(*Scan->Model->GetParts()[0]);
    CHECK(Chunk.bTrianglesCollide && Scan->GetHeightfield() == nullptr);
}

TEST(the_ground_has_the_terrain_wherever_the_site_stands) {
    const FGame Game;
    AGroundworkSite *Site = Spawn(Game, Basin);
    Site->BuildInBackground();
    Finish(*Site);
    const auto &Chunk = dynamic_cast<UProceduralMeshComponent &>(*Site->Model->GetParts()[0]);
    CHECK(Chunk.bTrianglesCollide && Chunk.bUseComplexAsSimpleCollision);
    const TArray<FVector> &Vertices = Chunk.Geometry.Positions;
    const FVector Local = Chunk.Transform.TransformPosition(Vertices[Vertices.Num() / 3]);
    CHECK(IsNear(Game.Z(Local.X, Local.Y), Local.Z));

    Site->Model->Transform.Translation = FVector(30000, -20000, 1200);
    const FVector Moved = Site->Model->Transform.TransformPosition(Local);
    Site->Tick(0);
    CHECK(IsNear(Game.Z(Moved.X, Moved.Y), Moved.Z) && std::isnan(Game.Z(Local.X, Local.Y)));

    Site->Model->Transform.Scale = FVector(2, 2, 2);
    Site->Tick(0);
    CHECK(std::isnan(Game.Z(Moved.X, Moved.Y)));
    Site->Model->Transform.Scale = FVector(1, 1, 1);
    Site->Tick(0);
    CHECK(IsNear(Game.Z(Moved.X, Moved.Y), Moved.Z));
    static_cast<AActor *>(Site)->EndPlay(EEndPlayReason::Destroyed);
    CHECK(std::isnan(Game.Z(Moved.X, Moved.Y)) && !IsValid(&Chunk));
}

TEST(a_recipe_finds_its_textures_and_reports_its_problems) {
    const FGame Game;
    std::stringstream RecipeJson;
    RecipeJson << std::ifstream("tests/files/site.json").rdbuf();
    AGroundworkSite *Site = Spawn(Game, RecipeJson.str().c_str());
    Site->RecipeFolder = "files";
    Site->Model->Material = NewObject<UMaterialInterface>();
    Site->Model->Material->bHasTextureParameter = true;
    Site->BuildInBackground();
    Finish(*Site);
    CHECK(Site->Problems[0].Code.Text == "off_terrain");
    CHECK(LoggedLines.at(0).find("stray") != std::string::npos);
    CHECK(SurfaceOf(*Site->Model->GetParts()[0]).Textures.size() == 1);
    LoggedLines.clear();
}

TEST(with_no_budget_a_tick_takes_one_step_and_cancelling_takes_the_parts_away) {
    const FGame Game;
    AGroundworkSite *Site = Spawn(Game, Basin);
    Site->FrameBudgetMsec = 0;
    Site->BuildInBackground();
    TickUntil(*Site, [] { return CountParts() > 0; });
    // One step makes the next chunk's mesh, and one its part.
    Site->Tick(0);
    Site->Tick(0);
    CHECK(CountParts() == 2 && Site->IsBuilding() && Site->Model->GetParts().Num() == 0);
    Site->Cancel();
    CHECK(CountParts() == 0);
}

TEST(a_preview_is_whole_and_visible_without_a_tick) {
    const FGame Game;
    AGroundworkSite *Site = Spawn(Game, Basin);
    Site->Preview();
    const TArray<UMeshComponent *> Parts = Site->Model->GetParts();
    CHECK(!Site->IsBuilding() && Parts.Num() == CountParts() && Parts.Num() > 9);
    CHECK(!Parts.ContainsByPredicate([](UMeshComponent *Part) { return !Part->bVisible; }));
}

TEST(a_failed_or_cancelled_build_keeps_the_old_site) {
    const FGame Game;
    AGroundworkSite *Site = Spawn(Game, Basin);
    Site->BuildInBackground();
    Finish(*Site);
    const UMeshComponent *First = Site->Model->GetParts()[0];
    std::string Message;
    Site->OnFailed.Listeners.emplace(Site, [&](const FString &Told) { Message = Told.Text; });

    Site->BuildInBackground();
    Site->Cancel();
    Site->Tick(0);
    CHECK(!Site->IsBuilding() && Message.empty() && IsValid(First));

    Site->RecipeJson = R"({"version": 1, "landform": "basin", "sead": 3})";
    Site->BuildInBackground();
    Finish(*Site);
    CHECK(Message.find("sead") != std::string::npos && TakeLog("sead") && IsValid(First));

    // The actor is freed with this one running.
    Site->RecipeJson = Basin;
    Site->BuildInBackground();
}

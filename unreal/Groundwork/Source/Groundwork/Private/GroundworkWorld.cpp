#include "GroundworkWorld.h"

#include "FocusPoints.h"
#include "GroundworkLog.h"
#include "GroundworkModelComponent.h"
#include "GroundworkPaths.h"
#include "GroundworkStreetMap.h"
#include "PlanParts.h"
#include "RecipeArt.h"
#include "SceneGroundSubsystem.h"
#include "groundwork.hpp"

AGroundworkWorld::AGroundworkWorld() {
    RecipeJson = TEXT("{\"version\": 1}");
    FrameBudgetMsec = 2;
}

void AGroundworkWorld::BeginPlay() {
    Super::BeginPlay();
    // The Blueprint's own BeginPlay has just run, and may have started it.
    if (bStartOnBeginPlay && !IsStreaming()) {
        StartStreaming();
    }
}

void AGroundworkWorld::EndPlay(const EEndPlayReason::Type Reason) {
    Super::EndPlay(Reason);
    StopStreaming();
}

void AGroundworkWorld::Tick(float DeltaTime) {
    Super::Tick(DeltaTime);
    if (!FollowActor()) {
        return;
    }
    const std::vector<GwPoint> Points =
        Groundwork::FocusPoints(Focus, *GetWorld(), GW_WORLD_MAX_FOCUS);
    Groundwork::Succeeded(Stream->set_focus(Points.data(), Points.size()));
    Groundwork::Succeeded(Stream->feed());
    UpdateGround(bRegisterWithGround);
    Groundwork::Succeeded(Schedule->begin_frame(FrameBudgetMsec));
    TakeSteps();
    LogNewProblems();
}

bool AGroundworkWorld::StartStreaming() {
    using namespace Groundwork;
    groundwork::World::HeightSource InCore;
    if (HeightSource) {
        InCore = [InUnreal = HeightSource](double X, double Z) {
            return ToMetres(InUnreal(FVector2D(ToCentimetres(X), ToCentimetres(Z))));
        };
    }
    TArray<FGroundworkKitEntry> Models;
    const auto Dressed = FRecipeArt(Kit, *Model, Models).AddTo("world", TCHAR_TO_UTF8(*RecipeJson));
    if (!Succeeded(Dressed.status)) {
        return false;
    }
    auto Opened = groundwork::World::create(Dressed.value, InContent(RecipeFolder).c_str(), InCore);
    if (!Succeeded(Opened.status)) {
        return false;
    }
    StopStreaming();
    Stream = MakePimpl<groundwork::World>(std::move(Opened.value));
    Schedule = MakePimpl<groundwork::Schedule>(groundwork::Schedule::create().value);
    Model->KitModels = Models;
    return Succeeded(Stream->set_street_map(GetStreetMap()->Core)) &&
           Succeeded(Stream->set_schedule(*Schedule, GW_ABILITY_INSTANCING));
}

void AGroundworkWorld::StopStreaming() {
    UpdateGround(false);
    Stream = nullptr;
    TArray<TObjectPtr<UGroundworkModelComponent>> Doomed;
    Groups.GenerateValueArray(Doomed);
    for (UGroundworkModelComponent *Tile : Doomed) {
        if (IsValid(Tile)) {
            Tile->DestroyComponent();
        }
    }
    Tiles.Reset();
    Groups.Reset();
    Schedule = nullptr;
    Followed.Reset();
    Problems.Reset();
}

bool AGroundworkWorld::IsStreaming() const { return Stream.Get() != nullptr; }

void AGroundworkWorld::SetFocus(const TArray<AActor *> &Actors) {
    Focus.Reset();
    for (AActor *Actor : Actors) {
        Focus.Emplace(Actor);
    }
}

/** Keeps the stream's origin and the tiles where the actor is, and says whether there is a stream.
 */
bool AGroundworkWorld::FollowActor() {
    const FVector Now = GetActorLocation();
    if (!IsStreaming() || (Followed.IsSet() && Followed.GetValue() == Now)) {
        return IsStreaming();
    }
    Followed = Now;
    const GwPoint Corner = Groundwork::ToCorePoint(Now);
    Groundwork::Succeeded(Stream->set_origin(-Corner.x, -Corner.z));
    TakeSteps();
    return IsStreaming();
}

void AGroundworkWorld::UpdateGround(bool bServes) {
    USceneGroundSubsystem *Ground = GetWorld()->GetSubsystem<USceneGroundSubsystem>();
    if (IsStreaming() && Ground != nullptr) {
        groundwork::Ground &Service = Ground->GetService();
        Groundwork::Succeeded(bServes ? Stream->update_ground(Service)
                                      : Stream->leave_ground(Service));
    }
}

void AGroundworkWorld::LogNewProblems() {
    if (!IsStreaming()) {
        return;
    }
    const std::vector<GwProblem> All = Groundwork::Logged(Stream->problems());
    for (auto Index = static_cast<size_t>(Problems.Num()); Index < All.size(); Index++) {
        const FGroundworkProblem Problem =
            Groundwork::ToProblem(All[Index], Stream->problem_infos().value[Index]);
        UE_LOG(LogGroundwork, Warning, TEXT("%s: %s: %s"), *GetName(), *Problem.Code,
               *Problem.Message);
        Problems.Add(Problem);
    }
}

/** A listener may stop the streaming. */
void AGroundworkWorld::TakeSteps() {
    while (IsStreaming()) {
        const GwStep Step = Groundwork::Logged(Schedule->next());
        if (Step.kind == GW_STEP_NONE) {
            return;
        }
        if (Step.kind == GW_STEP_OPEN) {
            Groups.Add(Step.group, AddGroup());
        }
        UGroundworkModelComponent *Group = Groups.FindRef(Step.group);
        if (IsValid(Group)) {
            Group->Take(Step);
            if (Step.kind == GW_STEP_OPEN || Step.kind == GW_STEP_MOVE) {
                Group->SetWorldLocation(Groundwork::ToUnreal(Step.tile.position));
            } else if (Step.kind == GW_STEP_CLOSE) {
                Group->DestroyComponent();
            }
        }
        if (Step.kind == GW_STEP_CLOSE) {
            Groups.Remove(Step.group);
        } else if (Step.is_horizon == 0 && IsStreaming()) {
            Announce(Step, Group);
        }
    }
}

void AGroundworkWorld::Announce(const GwStep &Step, UGroundworkModelComponent *Group) {
    const FIntPoint Tile(Step.tile.column, Step.tile.row);
    const bool bSolid = Step.tile.detail == GW_DETAIL_NEAR;
    if (Step.kind == GW_STEP_SHOW) {
        Tiles.Add(Tile, Group);
        USceneGroundSubsystem *Ground = GetWorld()->GetSubsystem<USceneGroundSubsystem>();
        if (bSolid && Ground != nullptr) {
            // The ground would not notice the new components until it next listed them.
            Groundwork::Succeeded(Stream->refresh_ground(Ground->GetService(), Tile.X, Tile.Y));
        }
        OnTileReady.Broadcast(Tile, bSolid);
    } else if (Step.kind == GW_STEP_GONE) {
        Tiles.Remove(Tile);
        OnTileGone.Broadcast(Tile);
    } else if (Step.kind == GW_STEP_FAIL) {
        const FString Message(UTF8_TO_TCHAR(Step.message));
        UE_LOG(LogGroundwork, Error, TEXT("%s: tile %d, %d: %s"), *GetName(), Tile.X, Tile.Y,
               *Message);
        OnTileFailed.Broadcast(Tile, Message);
    }
}

UGroundworkModelComponent *AGroundworkWorld::AddGroup() {
    auto *Added = NewObject<UGroundworkModelComponent>(this, NAME_None, RF_Transient);
    Added->Material = Model->Material;
    Added->VertexColourMaterial = Model->VertexColourMaterial;
    Added->TerrainMaterial = Model->TerrainMaterial;
    Added->RoadMaterial = Model->RoadMaterial;
    Added->PavementMaterial = Model->PavementMaterial;
    Added->NamedMaterials = Model->NamedMaterials;
    Added->KitModels = Model->KitModels;
    Added->SetAbsolute(true, true, true);
    Added->SetupAttachment(Model);
    Added->RegisterComponent();
    return Added;
}

void AGroundworkWorld::Evict(FIntPoint Tile) {
    if (IsStreaming()) {
        Groundwork::Succeeded(Stream->evict(Tile.X, Tile.Y));
    }
}

UGroundworkModelComponent *AGroundworkWorld::FindTile(FIntPoint Tile) const {
    UGroundworkModelComponent *Found = Tiles.FindRef(Tile);
    return IsValid(Found) ? Found : nullptr;
}

bool AGroundworkWorld::IsSolidAt(FVector Location) {
    const GwPoint At = Groundwork::ToCorePoint(Location);
    return FollowActor() && Groundwork::Logged(Stream->is_solid_at(At.x, At.z));
}

bool AGroundworkWorld::LotAt(FVector Location, FGroundworkLot &Lot) {
    const GwPoint At = Groundwork::ToCorePoint(Location);
    GwLot Found{};
    const int32 Index = FollowActor() ? Groundwork::Logged(Stream->lot_at(At.x, At.z, Found)) : -1;
    GwLotInfo Info{};
    const bool bFound =
        Index >= 0 && Groundwork::Logged(Stream->lot_info_at(At.x, At.z, Info)) >= 0;
    Lot = bFound ? Groundwork::ToLot(Found, Info, Index, FTransform::Identity) : FGroundworkLot();
    return bFound;
}

groundwork::Plan AGroundworkWorld::PlanOf(FIntPoint Tile) const {
    return IsStreaming() ? Stream->tile_plan(Tile.X, Tile.Y).value : groundwork::Plan();
}

FTransform AGroundworkWorld::FromRecipe() const {
    return FTransform(GetActorLocation() * FVector(1, 1, 0));
}

TArray<FGroundworkLot> AGroundworkWorld::GetLots(FIntPoint Tile) const {
    return Groundwork::LotsOf(PlanOf(Tile), FromRecipe());
}

TArray<FGroundworkStreet> AGroundworkWorld::GetStreets(FIntPoint Tile) const {
    return Groundwork::StreetsOf(PlanOf(Tile), FromRecipe());
}

bool AGroundworkWorld::TileAt(FVector2D Point, FIntPoint &Tile) {
    const GwPoint At = Groundwork::ToCore(Point);
    const GwTile Found = FollowActor() ? Groundwork::Logged(Stream->tile_at(At.x, At.z)) : GwTile{};
    Tile = FIntPoint(Found.column, Found.row);
    return Found.detail != GW_DETAIL_NONE;
}

bool AGroundworkWorld::HeightAt(FVector2D Point, double &Z) {
    Z = 0;
    if (!FollowActor()) {
        return false;
    }
    const GwPoint At = Groundwork::ToCore(Point);
    const double Found = Groundwork::Logged(Stream->height_at(At.x, At.z));
    Z = FMath::IsNaN(Found) ? 0 : Groundwork::ToCentimetres(Found);
    return !FMath::IsNaN(Found);
}

bool AGroundworkWorld::NearestRoadPoint(FVector Location, FVector &Nearest) {
    Nearest = Location;
    if (!FollowActor()) {
        return false;
    }
    const GwPoint At = Groundwork::ToCorePoint(Location);
    const GwVec3 Found = Groundwork::Logged(Stream->nearest_road_point(At.x, At.z));
    Nearest = FMath::IsNaN(Found.y) ? Location : Groundwork::ToUnreal(Found);
    return !FMath::IsNaN(Found.y);
}

TArray<FVector> AGroundworkWorld::Route(FVector From, FVector To) {
    using namespace Groundwork;
    TArray<FVector> Points;
    if (FollowActor()) {
        for (const GwVec3 &Point : Logged(Stream->route(ToCorePoint(From), ToCorePoint(To)))) {
            Points.Add(ToUnreal(Point));
        }
    }
    return Points;
}

bool AGroundworkWorld::RouteReaches(FVector Location) {
    const GwPoint At = Groundwork::ToCorePoint(Location);
    return FollowActor() && Groundwork::Logged(Stream->route_reaches(At.x, At.z));
}

FGroundworkWorldStats AGroundworkWorld::Stats() const {
    const GwWorldStats Core = IsStreaming() ? Groundwork::Logged(Stream->stats()) : GwWorldStats{};
    FGroundworkWorldStats Counts;
    Counts.Loaded = static_cast<int32>(Core.loaded);
    Counts.Waiting = static_cast<int32>(Core.waiting);
    Counts.Failed = static_cast<int32>(Core.failed);
    Counts.Bytes = static_cast<int64>(Core.bytes);
    Counts.TileSize = Groundwork::ToCentimetres(Core.tile_size);
    return Counts;
}

#include "GroundworkWorld.h"

#include "FocusPoints.h"
#include "FrameBudget.h"
#include "GroundworkLog.h"
#include "GroundworkModelComponent.h"
#include "GroundworkPaths.h"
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
    const FFrameBudget Budget(FrameBudgetMsec);
    if (!FollowActor()) {
        return;
    }
    const std::vector<GwPoint> Points =
        Groundwork::FocusPoints(Focus, *GetWorld(), GW_WORLD_MAX_FOCUS);
    Groundwork::Succeeded(Stream->set_focus(Points.data(), Points.size()));
    // A listener may stop the streaming.
    while (Step() && IsStreaming() && Budget.HasTime()) {
    }
    UpdateGround(bRegisterWithGround);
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
    auto Opened = groundwork::World::create(TCHAR_TO_UTF8(*RecipeJson),
                                            InContent(RecipeFolder).c_str(), InCore);
    if (!Succeeded(Opened.status)) {
        return false;
    }
    StopStreaming();
    Stream = MakePimpl<groundwork::World>(std::move(Opened.value));
    return true;
}

void AGroundworkWorld::StopStreaming() {
    UpdateGround(false);
    Stream = nullptr;
    TArray<TObjectPtr<UGroundworkModelComponent>> Doomed;
    Tiles.GenerateValueArray(Doomed);
    Doomed.Add(Working);
    for (UGroundworkModelComponent *Tile : Doomed) {
        if (IsValid(Tile)) {
            Tile->DestroyComponent();
        }
    }
    Tiles.Reset();
    Working = nullptr;
    Announcement.Reset();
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
    for (const GwTile &Tile : Groundwork::Logged(Stream->tiles())) {
        if (UGroundworkModelComponent *Placed = FindTile(FIntPoint(Tile.column, Tile.row))) {
            Placed->SetWorldLocation(Groundwork::ToUnreal(Tile.position));
        }
    }
    return true;
}

void AGroundworkWorld::UpdateGround(bool bServes) {
    USceneGroundSubsystem *Ground = GetWorld()->GetSubsystem<USceneGroundSubsystem>();
    if (IsStreaming() && Ground != nullptr) {
        groundwork::Ground &Service = Ground->GetService();
        Groundwork::Succeeded(bServes ? Stream->update_ground(Service)
                                      : Stream->leave_ground(Service));
    }
}

void AGroundworkWorld::Announce(FIntPoint Tile, bool bSolid) {
    UpdateGround(bRegisterWithGround);
    USceneGroundSubsystem *Ground = GetWorld()->GetSubsystem<USceneGroundSubsystem>();
    if (bSolid && Ground != nullptr) {
        // The ground would not notice the new components until it next listed them.
        Groundwork::Succeeded(Stream->refresh_ground(Ground->GetService(), Tile.X, Tile.Y));
    }
    OnTileReady.Broadcast(Tile, bSolid);
}

void AGroundworkWorld::LogNewProblems() {
    if (!IsStreaming()) {
        return;
    }
    const std::vector<GwProblem> All = Groundwork::Logged(Stream->problems());
    for (auto Index = static_cast<size_t>(Problems.Num()); Index < All.size(); Index++) {
        const FGroundworkProblem Problem{UTF8_TO_TCHAR(All[Index].code),
                                         UTF8_TO_TCHAR(All[Index].message)};
        UE_LOG(LogGroundwork, Warning, TEXT("%s: %s: %s"), *GetName(), *Problem.Code,
               *Problem.Message);
        Problems.Add(Problem);
    }
}

/** Does one small piece of work, or returns false if there is none. */
bool AGroundworkWorld::Step() {
    if (!IsValid(Working)) {
        Announcement.Reset();
        groundwork::TileEvent Event = Groundwork::Logged(Stream->poll_event());
        Handle(Event);
        return Event.kind != GW_TILE_NONE;
    }
    if (!Working->Step()) {
        if (bWorkingIsGone) {
            Working->DestroyComponent();
        }
        Working = nullptr;
    } else if (Announcement.IsSet() && !Working->IsAssembling()) {
        const TPair<FIntPoint, bool> Ready = Announcement.GetValue();
        Announcement.Reset();
        Announce(Ready.Key, Ready.Value);
    }
    return true;
}

void AGroundworkWorld::Handle(groundwork::TileEvent &Event) {
    const FIntPoint Tile(Event.tile.column, Event.tile.row);
    UGroundworkModelComponent *Known = FindTile(Tile);
    if (Event.kind == GW_TILE_READY) {
        Working = Known != nullptr ? Known : &AddTile(Tile);
        bWorkingIsGone = false;
        Working->SetWorldLocation(Groundwork::ToUnreal(Event.tile.position));
        Working->BeginShow(std::move(Event.model));
        Announcement = TPair<FIntPoint, bool>{Tile, Event.tile.detail == GW_DETAIL_NEAR};
    } else if (Event.kind == GW_TILE_GONE && Known != nullptr) {
        Tiles.Remove(Tile);
        Working = Known;
        bWorkingIsGone = true;
        Known->BeginClear();
        OnTileGone.Broadcast(Tile);
    } else if (Event.kind == GW_TILE_FAILED) {
        const FString Message(UTF8_TO_TCHAR(Event.message.c_str()));
        UE_LOG(LogGroundwork, Error, TEXT("%s: tile %d, %d: %s"), *GetName(), Tile.X, Tile.Y,
               *Message);
        OnTileFailed.Broadcast(Tile, Message);
    }
}

UGroundworkModelComponent &AGroundworkWorld::AddTile(FIntPoint Tile) {
    auto *Added = NewObject<UGroundworkModelComponent>(this, NAME_None, RF_Transient);
    Added->Material = Model->Material;
    Added->VertexColourMaterial = Model->VertexColourMaterial;
    Added->SetAbsolute(true, true, true);
    Added->SetupAttachment(Model);
    Added->RegisterComponent();
    Tiles.Add(Tile, Added);
    return *Added;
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
    std::vector<GwTile> Unfinished;
    if (Announcement.IsSet()) {
        GwTile &Rising = Unfinished.emplace_back();
        Rising.column = Announcement.GetValue().Key.X;
        Rising.row = Announcement.GetValue().Key.Y;
    }
    const GwPoint At = Groundwork::ToCorePoint(Location);
    return FollowActor() && Groundwork::Logged(Stream->is_solid_at(At.x, At.z, Unfinished));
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
    Counts.Waiting = static_cast<int32>(Core.waiting) + (Announcement.IsSet() ? 1 : 0);
    Counts.Failed = static_cast<int32>(Core.failed);
    Counts.Bytes = static_cast<int64>(Core.bytes);
    Counts.TileSize = Groundwork::ToCentimetres(Core.tile_size);
    return Counts;
}

#include "SceneGroundSubsystem.h"

#include "Components/PrimitiveComponent.h"
#include "Engine/World.h"
#include "FocusPoints.h"
#include "GroundService.h"
#include "GroundworkAxes.h"
#include "GroundworkLog.h"
#include "GroundworkSettings.h"
#include "groundwork.hpp"

namespace Groundwork {

static_assert(static_cast<GwAnswer>(EGroundworkAnswer::Unknown) == GW_ANSWER_UNKNOWN);

static EGroundworkAnswer ReadHeight(const groundwork::Result<GwHeight> &Height, double &Z) {
    const GwAnswer Answer = Succeeded(Height.status) ? Height.value.answer : GW_ANSWER_UNKNOWN;
    Z = Answer == GW_ANSWER_GROUND ? ToCentimetres(Height.value.y) : 0;
    return static_cast<EGroundworkAnswer>(Answer);
}

template <class Place, class Query>
static TArray<double> ReadHeights(const TArray<Place> &Places, const FGroundService &Service,
                                  Query Ask) {
    std::vector<decltype(ToCore(Places[0]))> Asked;
    Asked.reserve(static_cast<size_t>(Places.Num()));
    for (const Place &Each : Places) {
        Asked.push_back(ToCore(Each));
    }
    std::vector<GwHeight> Answers(Asked.size());
    TArray<double> Heights;
    if (Succeeded((Service.Ground.*Ask)(Asked.data(), Asked.size(), Answers.data(),
                                        Service.RaysIfAllowed()))) {
        Heights.Reserve(Places.Num());
        for (const GwHeight &Answer : Answers) {
            Heights.Add(ToCentimetres(Answer.y));
        }
    }
    return Heights;
}

static FGroundworkHit ReadSurface(const groundwork::Result<GwGroundHit> &Surface,
                                  const FVector2D &Point, const FGroundService &Service) {
    FGroundworkHit Hit;
    double Z = 0;
    Hit.Answer = ReadHeight({Surface.status, {Surface.value.y, Surface.value.answer}}, Z);
    Hit.Location = FVector(Point.X, Point.Y, Z);
    Hit.Normal = DirectionToUnreal(Surface.value.normal);
    Hit.Component = Service.FindComponent(Surface.value.collider);
    return Hit;
}

static FGroundworkSpawn ReadSpawn(const GwSpawn &Core) {
    FGroundworkSpawn Spawn;
    Spawn.Location = ToUnreal(Core.position);
    Spawn.Yaw = YawToUnreal(Core.yaw);
    Spawn.bKnown = Core.known != 0;
    return Spawn;
}

static int32 CountOf(const groundwork::Result<size_t> &Tiles) {
    return static_cast<int32>(Logged(Tiles));
}

} // namespace Groundwork

void USceneGroundSubsystem::Initialize(FSubsystemCollectionBase &Collection) {
    Super::Initialize(Collection);
    Service = MakePimpl<FGroundService>(*GetWorld());
    ApplySettings(*GetDefault<UGroundworkSettings>());
    FWorldDelegates::LevelAddedToWorld.AddUObject(this, &USceneGroundSubsystem::OnLevelChanged);
    FWorldDelegates::LevelRemovedFromWorld.AddUObject(this, &USceneGroundSubsystem::OnLevelChanged);
}

void USceneGroundSubsystem::Deinitialize() {
    FWorldDelegates::LevelAddedToWorld.RemoveAll(this);
    FWorldDelegates::LevelRemovedFromWorld.RemoveAll(this);
    // The service stays until this object is collected, for late traces and late callers.
    Service->Ground.enter_scene();
    Super::Deinitialize();
}

bool USceneGroundSubsystem::DoesSupportWorldType(const EWorldType::Type WorldType) const {
    return WorldType == EWorldType::Game || WorldType == EWorldType::PIE;
}

TStatId USceneGroundSubsystem::GetStatId() const {
    RETURN_QUICK_DECLARE_CYCLE_STAT(USceneGroundSubsystem, STATGROUP_Tickables);
}

bool USceneGroundSubsystem::ApplySettings(const UGroundworkSettings &Settings) {
    return Service->Configure(Settings);
}

void USceneGroundSubsystem::Tick(float DeltaTime) {
    Super::Tick(DeltaTime);
    FollowFocus();
    Service->Tick(FTraceDelegate::CreateUObject(this, &USceneGroundSubsystem::OnTraceDone));
    // On a network client the first ticks come before BeginPlay, where listeners are bound.
    if (GetWorld()->HasBegunPlay()) {
        BroadcastEvents();
    }
}

void USceneGroundSubsystem::OnTraceDone(const FTraceHandle & /*Handle*/, FTraceDatum &Datum) {
    Service->FinishTrace(Datum);
}

void USceneGroundSubsystem::OnLevelChanged(ULevel *Level, UWorld *ChangedWorld) {
    // A null level says that the whole world is going.
    if (Level != nullptr && ChangedWorld == GetWorld()) {
        Service->NoteLevelChange();
    }
}

groundwork::Ground &USceneGroundSubsystem::GetService() { return Service->Ground; }

void USceneGroundSubsystem::FollowFocus() {
    const std::vector<GwPoint> Points = Groundwork::FocusPoints(Focus, *GetWorld(), 256);
    Groundwork::Succeeded(Service->Ground.set_focus(Points.data(), Points.size()));
}

/** Events that listeners cause wait for the next tick, or one that invalidates would never return.
 */
void USceneGroundSubsystem::BroadcastEvents() {
    TArray<TPair<GwGroundEvent, FString>> Events;
    for (GwGroundEvent Event{};
         (Event = Groundwork::Logged(Service->Ground.poll_event())).kind != GW_GROUND_EVENT_NONE;) {
        Events.Emplace(Event, FString(UTF8_TO_TCHAR(Event.text)));
    }
    for (const TPair<GwGroundEvent, FString> &Each : Events) {
        const GwGroundEvent &Event = Each.Key;
        if (Event.kind == GW_GROUND_EVENT_READY) {
            OnWorldReady.Broadcast(WorldBounds());
        } else if (Event.kind == GW_GROUND_EVENT_CHANGED) {
            OnGroundChanged.Broadcast(Each.Value,
                                      Event.has_area != 0 ? Groundwork::ToUnreal(Event.area)
                                                          : FBox2D(ForceInit),
                                      static_cast<int32>(Event.tiles));
        } else if (Event.kind == GW_GROUND_EVENT_WARNING) {
            UE_LOG(LogGroundwork, Warning, TEXT("%s"), *Each.Value);
        }
    }
}

EGroundworkAnswer USceneGroundSubsystem::GroundZ(FVector2D Point, double &Z) {
    const GwPoint At = Groundwork::ToCore(Point);
    return Groundwork::ReadHeight(Service->Ground.ground_y(At.x, At.z, Service->RaysIfAllowed()),
                                  Z);
}

TArray<double> USceneGroundSubsystem::GroundZMany(const TArray<FVector2D> &Points) {
    return Groundwork::ReadHeights(Points, *Service, &groundwork::Ground::ground_y_many);
}

TArray<double> USceneGroundSubsystem::GroundZBelowMany(const TArray<FVector> &Locations) {
    return Groundwork::ReadHeights(Locations, *Service, &groundwork::Ground::ground_y_below_many);
}

EGroundworkAnswer USceneGroundSubsystem::GroundZBelow(FVector Location, double &Z) {
    return Groundwork::ReadHeight(
        Service->Ground.ground_y_below(Groundwork::ToCore(Location), Service->RaysIfAllowed()), Z);
}

FGroundworkHit USceneGroundSubsystem::GroundAt(FVector2D Point) {
    const GwPoint At = Groundwork::ToCore(Point);
    return Groundwork::ReadSurface(Service->Ground.ground_at(At.x, At.z, Service->RaysIfAllowed()),
                                   Point, *Service);
}

FGroundworkHit USceneGroundSubsystem::CastRay(FVector2D Point) {
    const GwPoint At = Groundwork::ToCore(Point);
    return Groundwork::ReadSurface(Service->Ground.cast(At.x, At.z, Service->RaysIfAllowed()),
                                   Point, *Service);
}

FVector USceneGroundSubsystem::NearestRoadPoint(FVector Location) {
    using namespace Groundwork;
    return ToUnreal(
        Logged(Service->Ground.nearest_road_point(ToCore(Location), Service->RaysIfAllowed())));
}

void USceneGroundSubsystem::SetSpawnHook(FGroundworkSpawnHook Hook) { SpawnHook = MoveTemp(Hook); }

FGroundworkSpawn USceneGroundSubsystem::DefaultSpawn() {
    using namespace Groundwork;
    return ReadSpawn(
        Logged(Service->Ground.default_spawn(Service->RaysIfAllowed(), [this](GwSpawn &Core) {
            const FGroundworkSpawn Offered = ReadSpawn(Core);
            const FGroundworkSpawn Chosen =
                SpawnHook.IsBound() ? SpawnHook.Execute(Offered) : Offered;
            // An untouched position keeps its exact bits, by which the core knows it.
            Core.position =
                Chosen.Location == Offered.Location ? Core.position : ToCore(Chosen.Location);
            Core.yaw = YawToCore(Chosen.Yaw);
        })));
}

FBox USceneGroundSubsystem::WorldBounds() const {
    using namespace Groundwork;
    const GwBounds Limits = Logged(Service->Ground.world_bounds());
    return FBox(ToUnreal(Limits.min), ToUnreal(Limits.max));
}

double USceneGroundSubsystem::Extent() const {
    return Groundwork::ToCentimetres(Groundwork::Logged(Service->Ground.world_bounds()).extent);
}

bool USceneGroundSubsystem::Inside(FVector Location) const {
    return Groundwork::Logged(Service->Ground.inside(Groundwork::ToCore(Location))) != 0;
}

void USceneGroundSubsystem::SetFocus(const TArray<AActor *> &Actors) {
    Focus.Reset();
    for (AActor *Actor : Actors) {
        Focus.Emplace(Actor);
    }
}

int32 USceneGroundSubsystem::Prefetch(FBox2D Area) {
    return Groundwork::CountOf(Service->Ground.prefetch(Groundwork::ToCore(Area)));
}

int32 USceneGroundSubsystem::Invalidate(FBox2D Area) {
    Service->ForgetMeshes();
    return Groundwork::CountOf(Service->Ground.invalidate(Groundwork::ToCore(Area)));
}

int32 USceneGroundSubsystem::InvalidateCircle(FVector2D Centre, double Radius) {
    using namespace Groundwork;
    Service->ForgetMeshes();
    return CountOf(Service->Ground.invalidate(ToCore(Centre), ToMetres(Radius)));
}

int32 USceneGroundSubsystem::InvalidateAll() {
    Service->ForgetMeshes();
    return Groundwork::CountOf(Service->Ground.invalidate());
}

int32 USceneGroundSubsystem::Publish(const FString &Topic) {
    const int32 Tiles = Groundwork::CountOf(Service->Ground.publish(TCHAR_TO_UTF8(*Topic)));
    if (Tiles > 0) {
        Service->ForgetMeshes();
    }
    return Tiles;
}

bool USceneGroundSubsystem::SetHeights(const FString &Id, const TArray<double> &Heights,
                                       int32 Columns, double CellSize, FVector Origin) {
    using namespace Groundwork;
    std::vector<float> Metres;
    Metres.reserve(static_cast<size_t>(Heights.Num()));
    for (const double Height : Heights) {
        Metres.push_back(static_cast<float>(ToMetres(Height)));
    }
    const auto Field = groundwork::Heightfield::create(
        Metres, static_cast<size_t>(Columns > 0 ? Columns : 0), ToMetres(CellSize));
    return Succeeded(Field.status) && SetHeightfield(Id, Field.value, Origin);
}

bool USceneGroundSubsystem::SetHeightfield(const FString &Id, const groundwork::Heightfield &Field,
                                           FVector Location) {
    const auto Placed = Field.translated(Groundwork::ToCore(Location));
    return Groundwork::Succeeded(Placed.status) &&
           Service->SetHeightfield(Id, Placed.value.handle());
}

bool USceneGroundSubsystem::RemoveHeightfield(const FString &Id) {
    return Service->RemoveHeightfield(Id);
}

bool USceneGroundSubsystem::SetRoads(const FString &Id, const groundwork::Plan &Plan,
                                     FVector Location) {
    return Service->SetRoads(Id, Plan.handle(), Groundwork::ToCore(Location));
}

bool USceneGroundSubsystem::RemoveRoads(const FString &Id) { return Service->RemoveRoads(Id); }

FGroundworkGroundStats USceneGroundSubsystem::Stats() const {
    const GwGroundStats Core = Groundwork::Logged(Service->Ground.stats());
    FGroundworkGroundStats Counts;
    Counts.Tiles = static_cast<int64>(Core.tiles);
    Counts.Filled = static_cast<int64>(Core.filled);
    Counts.Queued = static_cast<int64>(Core.queued);
    Counts.InFlight = static_cast<int64>(Core.in_flight);
    Counts.Bytes = static_cast<int64>(Core.bytes);
    Counts.Calls = static_cast<int64>(Core.calls);
    Counts.Cached = static_cast<int64>(Core.cached);
    Counts.Exact = static_cast<int64>(Core.exact);
    Counts.Rays = static_cast<int64>(Core.rays);
    Counts.Dropped = static_cast<int64>(Core.dropped);
    Counts.Moving = static_cast<int64>(Core.moving);
    Counts.Colliders = static_cast<int64>(Core.colliders);
    return Counts;
}

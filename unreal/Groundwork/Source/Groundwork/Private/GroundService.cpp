#include "GroundService.h"

#include "Components/PrimitiveComponent.h"
#include "Engine/HitResult.h"
#include "Engine/World.h"
#include "GameFramework/Pawn.h"
#include "GroundworkAxes.h"
#include "GroundworkLog.h"
#include "GroundworkSettings.h"

#if __has_include("Engine/OverlapResult.h")
#include "Engine/OverlapResult.h"
#endif

#include <string>

namespace Groundwork {

/** Further up and down than any setting lets ground lie, in metres. */
constexpr double MaxDepth = 30000;
constexpr double HighestRayTop = 1000000;

/** Strings as the core takes them, for the length of a call. */
struct FUtf8List {
    explicit FUtf8List(const TArray<FString> &Strings) {
        for (const FString &Each : Strings) {
            Texts.emplace_back(TCHAR_TO_UTF8(*Each));
        }
        for (const std::string &Each : Texts) {
            Pointers.push_back(Each.c_str());
        }
    }

    std::vector<std::string> Texts;
    std::vector<const char *> Pointers;
};

static FVector PointOn(const GwRay &Ray, double Y) { return ToUnreal(GwVec3{Ray.x, Y, Ray.z}); }

} // namespace Groundwork

FGroundService::FGroundService(UWorld &InWorld)
    : Ground(Groundwork::Logged(groundwork::Ground::create())), World(InWorld),
      Rays(groundwork::rays(*this)), ObjectTypes(ECC_WorldStatic) {}

bool FGroundService::Configure(const UGroundworkSettings &Settings) {
    using namespace Groundwork;
    // With no type, the engine would trace by channel instead.
    if (Settings.ObjectTypes.Num() == 0) {
        UE_LOG(LogGroundwork, Error, TEXT("%s"),
               TEXT("ObjectTypes is empty, but must name a type"));
        return false;
    }
    FCollisionObjectQueryParams Types;
    uint32 Mask = 0;
    for (const TEnumAsByte<ECollisionChannel> &Type : Settings.ObjectTypes) {
        Types.AddObjectTypesToQuery(Type);
        Mask |= 1U << static_cast<uint32>(static_cast<ECollisionChannel>(Type)) % 32;
    }
    const FUtf8List Ignore(Settings.Ignore);
    const FUtf8List Topics(Settings.InvalidateOn);
    GwGroundSettings Core = groundwork::default_ground_settings();
    Core.collision_mask = Mask;
    Core.bounds = ToCore(Settings.Bounds);
    Core.spawn = ToCore(Settings.Spawn);
    Core.spawn_yaw = YawToCore(Settings.SpawnYaw);
    Core.spawn_on_ground = Settings.bSpawnOnGround;
    // The default stays unless a top is set.
    Core.ray_top = Settings.RayTop > HighestRayTop ? Core.ray_top : ToMetres(Settings.RayTop);
    Core.ray_length = ToMetres(Settings.RayLength);
    Core.max_skips = static_cast<uint32>(Settings.MaxSkips);
    Core.step_height = ToMetres(Settings.StepHeight);
    Core.cache = Settings.bCache;
    Core.shape_budget_ms = Settings.ShapeBudgetMs;
    Core.sampling = Settings.bSampling;
    Core.accuracy = ToMetres(Settings.Accuracy);
    Core.cell_size = ToMetres(Settings.CellSize);
    Core.tile_cells = static_cast<uint32>(Settings.TileCells);
    Core.max_tiles = static_cast<uint32>(Settings.MaxTiles);
    Core.edge_tolerance = ToMetres(Settings.EdgeTolerance);
    Core.rays_per_tick = static_cast<uint32>(Settings.RaysPerTick);
    Core.prefetch_radius = ToMetres(Settings.PrefetchRadius);
    Core.watch_colliders = Settings.bWatchColliders;
    Core.watch_every = static_cast<uint32>(Settings.WatchEvery);
    Core.ignore = Ignore.Pointers.data();
    Core.ignore_count = Ignore.Pointers.size();
    Core.invalidate_on = Topics.Pointers.data();
    Core.invalidate_on_count = Topics.Pointers.size();
    if (!Succeeded(Ground.configure(Core))) {
        return false;
    }
    if (Params.bTraceComplex != Settings.bTraceComplex) {
        Params.bTraceComplex = Settings.bTraceComplex;
        Logged(Ground.invalidate());
    }
    ObjectTypes = Types;
    bIgnoresAny = Settings.Ignore.Num() > 0;
    bWatches = Settings.bWatchColliders;
    Kinds.Reset();
    return true;
}

GwHit FGroundService::operator()(const GwRay &Ray) {
    using Groundwork::PointOn;
    TArray<FHitResult> Hits;
    World.LineTraceMultiByObjectType(Hits, PointOn(Ray, Ray.top), PointOn(Ray, Ray.bottom),
                                     ObjectTypes, Params);
    return Resolve(Hits);
}

void FGroundService::Tick(const FTraceDelegate &OnDone) {
    using namespace Groundwork;
    Kinds.Reset();
    ForgetDestroyed();
    Succeeded(Ground.tick());
    Succeeded(Ground.read_shapes(*this, &Rays));
    for (uint64_t Id = 0; Logged(Ground.next_unreadable(Id)) != 0;) {
        if (const UPrimitiveComponent *Component = FindComponent(Id)) {
            UE_LOG(
                LogGroundwork, Warning,
                TEXT(
                    "Queries over %s trace, which is slower, because its collision cannot be read. "
                    "Give a static mesh simple collision or Allow CPU Access, and a landscape a "
                    "Simple Collision Mip Level of 0."),
                *Component->GetPathName());
        }
    }
    GwRay Ray{};
    while (Logged(Ground.take_rays(&Ray, 1)) == 1) {
        const uint32 Key = static_cast<uint32>(Ray.ticket);
        Tickets.Add(Key, Ray.ticket);
        World.AsyncLineTraceByObjectType(EAsyncTraceType::Multi, PointOn(Ray, Ray.top),
                                         PointOn(Ray, Ray.bottom), ObjectTypes, Params, &OnDone,
                                         Key);
    }
}

void FGroundService::FinishTrace(const FTraceDatum &Datum) {
    uint64 Ticket = 0;
    if (Tickets.RemoveAndCopyValue(Datum.UserData, Ticket)) {
        Groundwork::Logged(Ground.submit_ray(Ticket, Resolve(Datum.OutHits)));
    }
}

void FGroundService::NoteLevelChange() {
    Kinds.Reset();
    if (bWatches) {
        Groundwork::Succeeded(Ground.list_again());
        Groundwork::Succeeded(Ground.read_shapes(*this, &Rays));
    } else {
        Groundwork::Logged(Ground.invalidate());
    }
}

bool FGroundService::SetHeightfield(const FString &Key, GwHeightfield Field) {
    const uint64 Id = HeightfieldIds.FindOrAdd(Key, ++LastId);
    return Groundwork::Succeeded(Ground.set_heightfield(Id, Field));
}

bool FGroundService::RemoveHeightfield(const FString &Key) {
    uint64 Id = 0;
    return HeightfieldIds.RemoveAndCopyValue(Key, Id) &&
           Groundwork::Succeeded(Ground.remove_heightfield(Id));
}

bool FGroundService::SetRoads(const FString &Key, GwPlan Plan, const GwVec3 &Offset) {
    return Groundwork::Succeeded(Ground.set_roads(RoadIds.FindOrAdd(Key, ++LastId), Plan, Offset));
}

bool FGroundService::RemoveRoads(const FString &Key) {
    uint64 Id = 0;
    return RoadIds.RemoveAndCopyValue(Key, Id) && Groundwork::Succeeded(Ground.remove_roads(Id));
}

UPrimitiveComponent *FGroundService::FindComponent(uint64 Id) const {
    return Components.FindRef(Id).Get();
}

GwHitKind FGroundService::KindOf(const UPrimitiveComponent &Component) {
    if (const GwHitKind *Known = Kinds.Find(&Component)) {
        return *Known;
    }
    // Object queries disregard responses, so triggers and overlap volumes come back too.
    if (Component.GetCollisionResponseToChannel(ECC_Pawn) != ECR_Block) {
        return Kinds.Add(&Component, GW_HIT_MISS);
    }
    // Ground made at run time is Movable, but keeps the WorldStatic label.
    const bool bMoves = Component.IsSimulatingPhysics() ||
                        Cast<APawn>(Component.GetOwner()) != nullptr ||
                        (Component.Mobility == EComponentMobility::Movable &&
                         Component.GetCollisionObjectType() != ECC_WorldStatic);
    return Kinds.Add(&Component, bMoves                 ? GW_HIT_MOVING
                                 : IsIgnored(Component) ? GW_HIT_IGNORED
                                                        : GW_HIT_GROUND);
}

bool FGroundService::IsIgnored(const UPrimitiveComponent &Component) const {
    if (!bIgnoresAny) {
        return false;
    }
    const auto Matches = [this](const FName &Id) {
        return Ground.ignores(TCHAR_TO_UTF8(*Id.ToString())).value != 0;
    };
    bool bIgnored =
        Matches(Component.GetFName()) || Component.ComponentTags.ContainsByPredicate(Matches);
    for (const AActor *Actor = Component.GetOwner(); Actor != nullptr && !bIgnored;
         Actor = Actor->GetAttachParentActor()) {
        bIgnored = Matches(Actor->GetFName()) || Actor->Tags.ContainsByPredicate(Matches);
    }
    return bIgnored;
}

uint64 FGroundService::IdOf(UPrimitiveComponent &Component) {
    uint64 &Id = Ids.FindOrAdd(TWeakObjectPtr<UPrimitiveComponent>(&Component));
    if (Id == 0) {
        Id = ++LastId;
        Components.Add(Id, TWeakObjectPtr<UPrimitiveComponent>(&Component));
    }
    return Id;
}

GwHit FGroundService::Resolve(const TArray<FHitResult> &Hits) {
    using namespace Groundwork;
    std::vector<GwHit> Crossed;
    for (const FHitResult &Hit : Hits) {
        // A component can be destroyed in the frame that an asynchronous trace takes.
        UPrimitiveComponent *Component = Hit.GetComponent();
        if (Component != nullptr && !Hit.bStartPenetrating) {
            const GwHitKind Kind = KindOf(*Component);
            Crossed.push_back({ToMetres(Hit.ImpactPoint.Z), DirectionToCore(Hit.ImpactNormal),
                               Kind == GW_HIT_GROUND ? IdOf(*Component) : 0, Kind, 0, 0});
        }
    }
    return Logged(groundwork::resolve_hits(Crossed.data(), Crossed.size()));
}

void FGroundService::list(const GwArea &Area, std::vector<GwBody> &Bodies) {
    using namespace Groundwork;
    const FBox Column(ToUnreal(GwVec3{Area.min_x, -MaxDepth, Area.min_z}),
                      ToUnreal(GwVec3{Area.max_x, MaxDepth, Area.max_z}));
    TArray<FOverlapResult> Overlaps;
    World.OverlapMultiByObjectType(Overlaps, Column.GetCenter(), FQuat::Identity, ObjectTypes,
                                   FCollisionShape::MakeBox(Column.GetExtent()), Params);
    for (const FOverlapResult &Overlap : Overlaps) {
        UPrimitiveComponent *Component = Overlap.GetComponent();
        if (Component != nullptr && KindOf(*Component) == GW_HIT_GROUND) {
            // Each instance of a mesh is a body of its own, so only those nearby are read.
            const uint64 Id = IdOf(*Component) << 32 | static_cast<uint32>(Overlap.ItemIndex);
            Bodies.push_back(FComponentShapes::Describe(*Component, Overlap.ItemIndex, Id));
        }
    }
}

void FGroundService::read(uint64_t Body, const GwArea & /*Area*/, std::vector<GwShape> &Shapes) {
    if (UPrimitiveComponent *Component = FindComponent(Body >> 32)) {
        Reader.Read(*Component, static_cast<int32>(Body), Body >> 32, Params.bTraceComplex, Shapes);
    }
}

void FGroundService::ForgetDestroyed() {
    if (Components.Num() < PruneAt) {
        return;
    }
    Ids.Reset();
    for (auto Entry = Components.CreateIterator(); Entry; ++Entry) {
        if (Entry.Value().IsValid()) {
            Ids.Add(Entry.Value(), Entry.Key());
        } else {
            Entry.RemoveCurrent();
        }
    }
    PruneAt = 2 * Components.Num() + 64;
}

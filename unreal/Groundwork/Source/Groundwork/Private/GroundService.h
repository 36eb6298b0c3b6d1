#pragma once

#include "CollisionQueryParams.h"
#include "ComponentShapes.h"
#include "CoreMinimal.h"
#include "WorldCollision.h"
#include "groundwork.hpp"

class UGroundworkSettings;
class UPrimitiveComponent;
class UWorld;

/** The core's service, with one world's collision as its rays and its shapes. */
struct FGroundService : groundwork::ShapeSource {
    explicit FGroundService(UWorld &InWorld);

    bool Configure(const UGroundworkSettings &Settings);

    /** The rays for a query, or null off the game thread. */
    const GwRays *RaysIfAllowed() const { return IsInGameThread() ? &Rays : nullptr; }

    /** Traces one ray at once. */
    GwHit operator()(const GwRay &Ray);

    virtual void list(const GwArea &Area, std::vector<GwBody> &Bodies) override;
    virtual void read(uint64_t Body, const GwArea &Area, std::vector<GwShape> &Shapes) override;

    /** For a change that the user has announced, which may have been made to a mesh. */
    void ForgetMeshes() { Reader.Forget(); }

    /** Reads this frame's share of the collision, and starts its asynchronous traces. */
    void Tick(const FTraceDelegate &OnDone);
    void FinishTrace(const FTraceDatum &Datum);

    /** Drops what a level that came or went has made wrong. */
    void NoteLevelChange();

    bool SetHeightfield(const FString &Key, GwHeightfield Field);
    bool RemoveHeightfield(const FString &Key);
    bool SetRoads(const FString &Key, GwPlan Plan, const GwVec3 &Offset);
    bool RemoveRoads(const FString &Key);

    UPrimitiveComponent *FindComponent(uint64 Id) const;

    groundwork::Ground Ground;

private:
    GwHitKind KindOf(const UPrimitiveComponent &Component);
    bool IsIgnored(const UPrimitiveComponent &Component) const;
    uint64 IdOf(UPrimitiveComponent &Component);
    GwHit Resolve(const TArray<FHitResult> &Hits);
    void ForgetDestroyed();

    UWorld &World;
    GwRays Rays;
    FCollisionObjectQueryParams ObjectTypes;
    FCollisionQueryParams Params;
    bool bIgnoresAny = false;

    /** By their low half, which is all that a trace can carry. */
    TMap<uint32, uint64> Tickets;

    TMap<TWeakObjectPtr<UPrimitiveComponent>, uint64> Ids;
    TMap<uint64, TWeakObjectPtr<UPrimitiveComponent>> Components;
    TMap<FString, uint64> HeightfieldIds;
    TMap<FString, uint64> RoadIds;
    uint64 LastId = 0;
    /** What each component was found to be, for one frame. */
    TMap<const UPrimitiveComponent *, GwHitKind> Kinds;

    bool bWatches = false;
    FComponentShapes Reader;
    int32 PruneAt = 0;
};

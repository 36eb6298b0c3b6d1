#pragma once

#include "CoreMinimal.h"
#include "GroundworkTypes.h"
#include "Subsystems/WorldSubsystem.h"
#include "Templates/PimplPtr.h"

#include "SceneGroundSubsystem.generated.h"

class UGroundworkSettings;
class ULevel;
struct FGroundService;
struct FTraceDatum;
struct FTraceHandle;

namespace groundwork {
class Ground;
class Heightfield;
class Plan;
} // namespace groundwork

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FGroundworkWorldReady, const FBox &, Bounds);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_ThreeParams(FGroundworkGroundChanged, const FString &, Reason,
                                               const FBox2D &, Area, int32, Tiles);
DECLARE_DYNAMIC_DELEGATE_RetVal_OneParam(FGroundworkSpawn, FGroundworkSpawnHook,
                                         const FGroundworkSpawn &, Spawn);

/**
 * Tells where the ground of your own level is, in centimetres with Z up. GroundZ, GroundZBelow and
 * their Many forms work on any thread, and trace only on the game thread. The rest is the game
 * thread's.
 */
UCLASS()
class GROUNDWORK_API USceneGroundSubsystem : public UTickableWorldSubsystem {
    GENERATED_BODY()

public:
    /** Broadcast once, on the first tick. */
    UPROPERTY(BlueprintAssignable, Category = "Groundwork")
    FGroundworkWorldReady OnWorldReady;

    /** Broadcast when cached heights are dropped. An area that is not valid means everywhere. */
    UPROPERTY(BlueprintAssignable, Category = "Groundwork")
    FGroundworkGroundChanged OnGroundChanged;

    /** The height of the highest ground. Z is left 0 without any. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    EGroundworkAnswer GroundZ(FVector2D Point, double &Z);

    /** GroundZ for many points at once, with NaN where there is no ground or it is not known. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    TArray<double> GroundZMany(const TArray<FVector2D> &Points);

    /** The floor under a location, beneath any roof or bridge. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    EGroundworkAnswer GroundZBelow(FVector Location, double &Z);

    /** GroundZBelow for many locations at once, with NaN as in GroundZMany. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    TArray<double> GroundZBelowMany(const TArray<FVector> &Locations);

    /** The location, normal and component at a point. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    FGroundworkHit GroundAt(FVector2D Point);

    /** Makes one trace now, past the cache. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    FGroundworkHit CastRay(FVector2D Point);

    /** On the roads that were added. Without any, it is the ground under the location, or the
     * location itself.     */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    FVector NearestRoadPoint(FVector Location);

    /** The hook is called once per world, with the spawn on the ground, and returns the one to use.
     */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    void SetSpawnHook(FGroundworkSpawnHook Hook);

    /** Where the player starts. Until it is known, ask again after a tick. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    FGroundworkSpawn DefaultSpawn();

    /** The limits of the world: the bounds across, and the span of a ray in height. */
    UFUNCTION(BlueprintPure, Category = "Groundwork")
    FBox WorldBounds() const;

    /** The longer side of the bounds. */
    UFUNCTION(BlueprintPure, Category = "Groundwork")
    double Extent() const;

    /** Whether a point lies over the bounds, at any height. */
    UFUNCTION(BlueprintPure, Category = "Groundwork")
    bool Inside(FVector Location) const;

    /** Tiles around these are filled first and kept. With none, the players' pawns are the focus.
     */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    void SetFocus(const TArray<AActor *> &Actors);

    /** Queues the tiles over an area, and returns how many. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    int32 Prefetch(FBox2D Area);

    /** Drops the tiles that touch an area, and returns how many. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    int32 Invalidate(FBox2D Area);

    /** Drops the tiles that touch a circle, and returns how many. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    int32 InvalidateCircle(FVector2D Centre, double Radius);

    /** Drops every tile, and returns how many. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    int32 InvalidateAll();

    /** Drops the cache if the topic is listed in the settings. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    int32 Publish(const FString &Topic);

    /**
     * Makes heights ground where no collision is loaded, in place of any others with this Id.
     * Static collision above them still wins. They are in rows of Columns along X, counted from
     * Origin.
     */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    bool SetHeights(const FString &Id, const TArray<double> &Heights, int32 Columns,
                    double CellSize, FVector Origin);

    /** The same for a heightfield, which lies as its model would under an actor at Location. */
    bool SetHeightfield(const FString &Id, const groundwork::Heightfield &Field, FVector Location);

    /** Takes away what was added with this Id, and says whether there was any. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    bool RemoveHeightfield(const FString &Id);

    /** Gives NearestRoadPoint the roads of a city at Location, in place of any others with this Id.
     */
    bool SetRoads(const FString &Id, const groundwork::Plan &Plan, FVector Location);

    /** Takes away the roads with this Id, and says whether there were any. */
    bool RemoveRoads(const FString &Id);

    /** What the service holds now and has done so far. */
    UFUNCTION(BlueprintPure, Category = "Groundwork")
    FGroundworkGroundStats Stats() const;

    /** Uses other settings in this world. If one is out of range, it logs why and changes nothing.
     */
    bool ApplySettings(const UGroundworkSettings &Settings);

    virtual void Initialize(FSubsystemCollectionBase &Collection) override;
    virtual void Deinitialize() override;
    virtual void Tick(float DeltaTime) override;
    virtual TStatId GetStatId() const override;

protected:
    virtual bool DoesSupportWorldType(const EWorldType::Type WorldType) const override;

private:
    friend class AGroundworkWorld;

    groundwork::Ground &GetService();
    void FollowFocus();
    void BroadcastEvents();
    void OnTraceDone(const FTraceHandle &Handle, FTraceDatum &Datum);
    void OnLevelChanged(ULevel *Level, UWorld *ChangedWorld);

    UPROPERTY()
    FGroundworkSpawnHook SpawnHook;

    TArray<TWeakObjectPtr<AActor>> Focus;
    TPimplPtr<FGroundService> Service;
};

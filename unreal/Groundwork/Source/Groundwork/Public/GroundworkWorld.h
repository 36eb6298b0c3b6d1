#pragma once

#include "CoreMinimal.h"
#include "GroundworkActor.h"
#include "GroundworkTypes.h"
#include "Templates/PimplPtr.h"

#include "GroundworkWorld.generated.h"

struct GwStep;

namespace groundwork {
class Plan;
class Schedule;
class World;
} // namespace groundwork

/** How a world's tiles stand. */
USTRUCT(BlueprintType)
struct FGroundworkWorldStats {
    GENERATED_BODY()

    /** Tiles that can be queried. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int32 Loaded = 0;

    /** Those that are not yet loaded as finely as they should be, or whose components are being
     * made. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int32 Waiting = 0;

    /** Tiles in range that could not be made. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int32 Failed = 0;

    /** Roughly the memory that the loaded ones hold, without their components. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int64 Bytes = 0;

    /** The side of a tile. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    double TileSize = 0;
};

DECLARE_DYNAMIC_MULTICAST_DELEGATE_TwoParams(FGroundworkTileReady, FIntPoint, Tile, bool, bSolid);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FGroundworkTileGone, FIntPoint, Tile);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_TwoParams(FGroundworkTileFailed, FIntPoint, Tile,
                                             const FString &, Message);

/**
 * Streams terrain and towns round its focus during play. The recipe's origin lies at the actor's X
 * and Y, so moving the actor shifts it. Its Z, rotation and scale do not matter. It is the game
 * thread's.
 */
UCLASS()
class GROUNDWORK_API AGroundworkWorld : public AGroundworkActor {
    GENERATED_BODY()

public:
    AGroundworkWorld();

    /** Starts streaming when play begins. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    bool bStartOnBeginPlay = true;

    /** Broadcast when all of a tile's components exist, and again when its detail changes. Only a
     * near one collides. */
    UPROPERTY(BlueprintAssignable, Category = "Groundwork")
    FGroundworkTileReady OnTileReady;

    /** Broadcast when a tile is no longer loaded, before its components are destroyed. */
    UPROPERTY(BlueprintAssignable, Category = "Groundwork")
    FGroundworkTileGone OnTileGone;

    /** The cause is also logged. */
    UPROPERTY(BlueprintAssignable, Category = "Groundwork")
    FGroundworkTileFailed OnTileFailed;

    /** Gaps in the heightmap, and no road in the first view that loaded. Each is logged. */
    UPROPERTY(VisibleInstanceOnly, BlueprintReadOnly, Transient, Category = "Groundwork")
    TArray<FGroundworkProblem> Problems;

    /**
     * If set when streaming starts, it takes the place of the recipe's terrain. It gives Z for a
     * point measured from the actor, or NaN to fail the tile. It runs on several threads at once,
     * so it must touch no UObject.
     */
    TFunction<double(const FVector2D &)> HeightSource;

    /** Starts the recipe, in place of any that is running. If it is wrong, it logs why and changes
     * nothing. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    bool StartStreaming();

    /** Waits for the threads, and destroys every tile at once. No event follows. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    void StopStreaming();

    /** Whether a recipe has been started and not stopped. */
    UFUNCTION(BlueprintPure, Category = "Groundwork")
    bool IsStreaming() const;

    /** Tiles load round these. With none, the players' pawns are the focus. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    void SetFocus(const TArray<AActor *> &Actors);

    /** Drops a tile, or forgets that it failed. It is made again if it is still wanted. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    void Evict(FIntPoint Tile);

    /** The parent of a tile's components, or null. */
    UFUNCTION(BlueprintPure, Category = "Groundwork")
    UGroundworkModelComponent *FindTile(FIntPoint Tile) const;

    /** Whether all collision that may reach over a point exists, so that the ground there is final.
     * Hold a pawn until then. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    bool IsSolidAt(FVector Location);

    /** Finds the loaded tile under a point. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    bool TileAt(FVector2D Point, FIntPoint &Tile);

    /** Finds the height of the carved terrain, where a tile is loaded. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    bool HeightAt(FVector2D Point, double &Z);

    /** Finds the nearest point on the middle line of a loaded road. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    bool NearestRoadPoint(FVector Location, FVector &Nearest);

    /** Finds the lot whose building covers a point. Its index counts among its tile's lots. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    bool LotAt(FVector Location, FGroundworkLot &Lot);

    /** The lots of a tile. One that is not loaded has none. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    TArray<FGroundworkLot> GetLots(FIntPoint Tile) const;

    /** The streets of a tile, which end near its rim. One that is not loaded has none. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    TArray<FGroundworkStreet> GetStreets(FIntPoint Tile) const;

    /** The way along loaded roads. It is empty if none joins the two places. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    TArray<FVector> Route(FVector From, FVector To);

    /** Whether a route gets as near to a point as the world's roads do. If not, it stops short
     * where the loaded tiles end. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    bool RouteReaches(FVector Location);

    /** How the tiles stand. */
    UFUNCTION(BlueprintPure, Category = "Groundwork")
    FGroundworkWorldStats Stats() const;

    virtual void Tick(float DeltaTime) override;

protected:
    virtual void BeginPlay() override;
    virtual void EndPlay(const EEndPlayReason::Type Reason) override;

private:
    bool FollowActor();
    void UpdateGround(bool bServes);
    void LogNewProblems();
    void TakeSteps();
    void Announce(const GwStep &Step, UGroundworkModelComponent *Group);
    UGroundworkModelComponent *AddGroup();
    groundwork::Plan PlanOf(FIntPoint Tile) const;
    FTransform FromRecipe() const;

    /** Every tile that has components, and the horizon, by the id of its group. */
    UPROPERTY(Transient)
    TMap<uint64, TObjectPtr<UGroundworkModelComponent>> Groups;

    /** Those that are whole. */
    UPROPERTY(Transient)
    TMap<FIntPoint, TObjectPtr<UGroundworkModelComponent>> Tiles;

    TArray<TWeakObjectPtr<AActor>> Focus;
    TPimplPtr<groundwork::World> Stream;
    TPimplPtr<groundwork::Schedule> Schedule;
    /** Where the actor was when the stream last heard of it. */
    TOptional<FVector> Followed;
};

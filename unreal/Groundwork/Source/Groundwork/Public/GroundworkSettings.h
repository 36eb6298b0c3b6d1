#pragma once

#include "CoreMinimal.h"
#include "Engine/DeveloperSettings.h"
#include "Engine/EngineTypes.h"

#include "GroundworkSettings.generated.h"

/** Project Settings > Plugins > Groundwork. Lengths are in centimetres, with Z up. */
UCLASS(Config = Game, DefaultConfig, meta = (DisplayName = "Groundwork"))
class GROUNDWORK_API UGroundworkSettings : public UDeveloperSettings {
    GENERATED_BODY()

public:
    virtual FName GetCategoryName() const override { return FName(TEXT("Plugins")); }

    /** The limits of the world. Queries answer outside them too. */
    UPROPERTY(Config, EditAnywhere, Category = "World")
    FBox2D Bounds = FBox2D(FVector2D(-102400, -102400), FVector2D(102400, 102400));

    /** Where the player starts. */
    UPROPERTY(Config, EditAnywhere, Category = "World")
    FVector Spawn = FVector(0, 0, 0);

    /** In degrees, as a rotator's. */
    UPROPERTY(Config, EditAnywhere, Category = "World")
    double SpawnYaw = 0;

    /** Whether the spawn is put on the ground under it. */
    UPROPERTY(Config, EditAnywhere, Category = "World")
    bool bSpawnOnGround = true;

    /** Nothing over this is ground. Above 1,000,000 it is unset, and ground is found at any
     * altitude. */
    UPROPERTY(Config, EditAnywhere, Category = "Rays", meta = (ClampMin = "-1000000"))
    double RayTop = 9999999;

    /** How far under RayTop ground is found, if that is set. */
    UPROPERTY(Config, EditAnywhere, Category = "Rays",
              meta = (ClampMin = "1", ClampMax = "2000000"))
    double RayLength = 200000;

    /** The object types that can be ground. */
    UPROPERTY(Config, EditAnywhere, Category = "Rays")
    TArray<TEnumAsByte<ECollisionChannel>> ObjectTypes = {ECC_WorldStatic, ECC_WorldDynamic};

    /** Trace triangles instead of the simple collision that characters walk on. */
    UPROPERTY(Config, EditAnywhere, Category = "Rays")
    bool bTraceComplex = false;

    /** Prefixes of the names and tags of components and actors that are never ground. */
    UPROPERTY(Config, EditAnywhere, Category = "Rays")
    TArray<FString> Ignore;

    /** How many moving and ignored components a ray goes through. */
    UPROPERTY(Config, EditAnywhere, Category = "Rays", meta = (ClampMin = "0", ClampMax = "256"))
    int32 MaxSkips = 64;

    /** How far above a position GroundZBelow still finds a floor. */
    UPROPERTY(Config, EditAnywhere, Category = "Rays", meta = (ClampMin = "0", ClampMax = "1000"))
    double StepHeight = 25;

    /** Without the cache, every query traces. */
    UPROPERTY(Config, EditAnywhere, Category = "Tiles")
    bool bCache = true;

    /** The time that one frame may spend on reading collision, in milliseconds. */
    UPROPERTY(Config, EditAnywhere, Category = "Tiles",
              meta = (ClampMin = "0.01", ClampMax = "1000"))
    double ShapeBudgetMs = 2;

    /** Samples tiles with traces, and does not read collision. Samples can miss narrow things. */
    UPROPERTY(Config, EditAnywhere, Category = "Tiles")
    bool bSampling = false;

    /** With sampling, how far a height may be from a trace's. Zero selects a plain grid. */
    UPROPERTY(Config, EditAnywhere, Category = "Tiles", meta = (ClampMin = "0", ClampMax = "100"))
    double Accuracy = 1;

    /** Match your landscape's resolution. */
    UPROPERTY(Config, EditAnywhere, Category = "Tiles", meta = (ClampMin = "10", ClampMax = "1600"))
    double CellSize = 100;

    /** Cells along a tile's edge. */
    UPROPERTY(Config, EditAnywhere, Category = "Tiles", meta = (ClampMin = "2", ClampMax = "64"))
    int32 TileCells = 16;

    /** Tiles kept. The least recently read go first. */
    UPROPERTY(Config, EditAnywhere, Category = "Tiles", meta = (ClampMin = "1", ClampMax = "65536"))
    int32 MaxTiles = 1024;

    /** On the plain grid, a cell whose corners differ by more than this traces. */
    UPROPERTY(Config, EditAnywhere, Category = "Tiles",
              meta = (ClampMin = "0", ClampMax = "2000000"))
    double EdgeTolerance = 50;

    /** Asynchronous traces that one frame may start. */
    UPROPERTY(Config, EditAnywhere, Category = "Tiles",
              meta = (ClampMin = "1", ClampMax = "1048576"))
    int32 RaysPerTick = 1024;

    /** How far around each focus tiles are filled and kept. */
    UPROPERTY(Config, EditAnywhere, Category = "Tiles",
              meta = (ClampMin = "0", ClampMax = "409600"))
    double PrefetchRadius = 3200;

    /** Whether static components that come, go or move drop the tiles under them. */
    UPROPERTY(Config, EditAnywhere, Category = "Changes")
    bool bWatchColliders = true;

    /** Frames between two looks at the components. */
    UPROPERTY(Config, EditAnywhere, Category = "Changes",
              meta = (ClampMin = "1", ClampMax = "3600"))
    int32 WatchEvery = 10;

    /** The topics for which Publish drops the cache. */
    UPROPERTY(Config, EditAnywhere, Category = "Changes")
    TArray<FString> InvalidateOn;
};

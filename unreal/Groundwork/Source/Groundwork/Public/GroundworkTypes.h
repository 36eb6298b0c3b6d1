#pragma once

#include "CoreMinimal.h"

#include "GroundworkTypes.generated.h"

class AActor;
class UMeshComponent;
class UPrimitiveComponent;

/** Unknown means that no trace could be made now: ask again in a later frame. */
UENUM(BlueprintType)
enum class EGroundworkAnswer : uint8 { Ground, NoGround, Unknown };

/** Why a candidate was not finalized. */
UENUM(BlueprintType)
enum class EGroundworkRejection : uint8 {
    None,
    NoNode,
    NotAScene,
    RootNotSpatial,
    Attached,
    NoPlayer,
    NoClips,
    NoTargets,
    Cycle,
    TooLarge
};

/** How a slot's material was chosen, from the best match to none. */
UENUM(BlueprintType)
enum class EGroundworkMatchedBy : uint8 {
    MaterialName,
    MeshName,
    Position,
    FirstOfMesh,
    FirstOfTree,
    Unmatched
};

/** What land is for. */
UENUM(BlueprintType)
enum class EGroundworkZone : uint8 { Centre, Shop, House, Works, Park, Square, Country };

/** The ground at one point. */
USTRUCT(BlueprintType)
struct FGroundworkHit {
    GENERATED_BODY()

    /** Whether there is ground. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    EGroundworkAnswer Answer = EGroundworkAnswer::Unknown;

    /** The point on the ground. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    FVector Location = FVector(0, 0, 0);

    /** The unit normal, or zero. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    FVector Normal = FVector(0, 0, 0);

    /** What was hit, or null for a heightfield. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    TWeakObjectPtr<UPrimitiveComponent> Component;
};

/** Where the player starts. */
USTRUCT(BlueprintType)
struct FGroundworkSpawn {
    GENERATED_BODY()

    /** Where the feet are. */
    UPROPERTY(BlueprintReadWrite, Category = "Groundwork")
    FVector Location = FVector(0, 0, 0);

    /** In degrees. */
    UPROPERTY(BlueprintReadWrite, Category = "Groundwork")
    double Yaw = 0;

    /** False while the ground under the spawn is not known. */
    UPROPERTY(BlueprintReadWrite, Category = "Groundwork")
    bool bKnown = false;
};

/** The counters that the manual's page on ground describes. */
USTRUCT(BlueprintType)
struct FGroundworkGroundStats {
    GENERATED_BODY()

    /** Tiles in the cache now. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int64 Tiles = 0;

    /** Tiles filled so far. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int64 Filled = 0;

    /** Tiles waiting or being filled now. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int64 Queued = 0;

    /** Traces that await an answer now, and points that await a trace. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int64 InFlight = 0;

    /** The memory that the tiles in the cache take. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int64 Bytes = 0;

    /** Points queried so far. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int64 Calls = 0;

    /** Of those, the ones answered from the cache. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int64 Cached = 0;

    /** Of those, the ones answered by a trace of their own. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int64 Exact = 0;

    /** Traces made so far. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int64 Rays = 0;

    /** Tiles evicted or invalidated so far. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int64 Dropped = 0;

    /** Times that a trace has met a pawn or a moving body. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int64 Moving = 0;

    /** Components watched now. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int64 Colliders = 0;
};

/** How one material slot was filled. */
USTRUCT(BlueprintType)
struct FGroundworkSurfaceMatch {
    GENERATED_BODY()

    /** The target's mesh. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    TObjectPtr<UMeshComponent> Mesh = nullptr;

    /** The index of its surface. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int32 Surface = 0;

    /** How the two were matched. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    EGroundworkMatchedBy MatchedBy = EGroundworkMatchedBy::Unmatched;

    /** The source's mesh that the material came from, or null. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    TObjectPtr<UMeshComponent> SourceMesh = nullptr;

    /** The index of that mesh's surface. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int32 SourceSurface = 0;
};

/** What became of a candidate. */
USTRUCT(BlueprintType)
struct FGroundworkVerdict {
    GENERATED_BODY()

    /** The actor that you now own, or null. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    TObjectPtr<AActor> Root = nullptr;

    /** How many players it has, if it was finalized. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int32 PlayerCount = 0;

    /** Why there is no root. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    EGroundworkRejection Rejection = EGroundworkRejection::None;

    /** How each surface got its material. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    TArray<FGroundworkSurfaceMatch> Materials;
};

/** Something that a generator's check found. */
USTRUCT(BlueprintType)
struct FGroundworkProblem {
    GENERATED_BODY()

    /** Names the rule, and stays the same between releases. */
    UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Groundwork")
    FString Code;

    /** Its lengths are the core's: metres, with Y up. */
    UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Groundwork")
    FString Message;

    /** Whether the result is sound all the same, since the cause is in what you supplied. */
    UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Groundwork")
    bool bWarning = false;

    /** False for a problem of the whole. */
    UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Groundwork")
    bool bHasPlace = false;

    /** Where to look, measured from the actor. */
    UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Groundwork")
    FVector2D Place = FVector2D(0, 0);
};

/** A building's place, in world space. */
USTRUCT(BlueprintType)
struct FGroundworkLot {
    GENERATED_BODY()

    /** Its building is tagged "building-" and this. It is -1 for no lot. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int32 Index = -1;

    /** The four corners of the floor. The first two are on its front. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    TArray<FVector> Footprint;

    /** From the floor to the eaves. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    double Height = 0;

    /** The point of the road that it faces. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    FVector Entrance = FVector(0, 0, 0);

    /** Whether it reaches over water. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    bool bShoreline = false;

    /** The name by which a recipe's edits know it. It outlives edits elsewhere. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    FString Id;

    /** What it is for. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    EGroundworkZone Zone = EGroundworkZone::House;

    /** The name of the kit's building that stands on it, or empty. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    FString Model;
};

/** A road from one junction to the next, in world space. */
USTRUCT(BlueprintType)
struct FGroundworkStreet {
    GENERATED_BODY()

    /** The name by which a recipe's edits know it. It outlives edits elsewhere. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    FString Id;

    /** Its class as a recipe names it, such as "avenue". */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    FString RoadClass;

    /** Its middle line. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    TArray<FVector> Points;

    /** From kerb to kerb. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    double Width = 0;
};

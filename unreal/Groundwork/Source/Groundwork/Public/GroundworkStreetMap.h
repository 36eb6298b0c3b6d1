#pragma once

#include "CoreMinimal.h"
#include "UObject/Object.h"
#include "groundwork.hpp"

#include "GroundworkStreetMap.generated.h"

class UGroundworkTravellers;

/** Whether to use lanes or footways. */
UENUM(BlueprintType)
enum class EGroundworkTravelMode : uint8 { Driving, Walking };

/** What a way is. A path runs between a pavement and a door. */
UENUM(BlueprintType)
enum class EGroundworkWayKind : uint8 { None, Lane, JunctionLane, Pavement, Crossing, Path };

/** A lane, or one direction of a footway. It names other ways by their ids. */
USTRUCT(BlueprintType)
struct FGroundworkWay {
    GENERATED_BODY()

    /** What it is, or None if the map lacks it now. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    EGroundworkWayKind Kind = EGroundworkWayKind::None;

    /** Its middle line on the surface, in the direction of travel. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    TArray<FVector> Points;

    /** Along that line. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    double Length = 0;

    /** From side to side. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    double Width = 0;

    /** Its limit or, if that is less, what its bend allows, in centimetres a second. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    double Speed = 0;

    /** The ways that it leads into. In a world, only those in loaded tiles are known. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    TArray<int64> Next;

    /** The junction lanes that cross it or merge with it. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    TArray<int64> Crosses;

    /** Those of them that go first, when both may go. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    TArray<int64> GivesWay;

    /** The seconds in the cycle of its lights, or 0 if it has none. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    double Cycle = 0;

    /** Its green light starts this many seconds into the cycle. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    double GreenFrom = 0;

    /** And lasts this many. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    double GreenFor = 0;
};

/** A place on a way. */
USTRUCT(BlueprintType)
struct FGroundworkSpot {
    GENERATED_BODY()

    /** The way's id, or 0 if none was found. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int64 Way = 0;

    /** How far along it the place is. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    double Along = 0;

    /** The place, on the surface. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    FVector Location = FVector(0, 0, 0);

    /** The direction of travel there. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    FVector Heading = FVector(0, 0, 0);
};

/** Ways that lead into one another. It is empty if none was found. */
USTRUCT(BlueprintType)
struct FGroundworkRoute {
    GENERATED_BODY()

    /** Their ids, in order. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    TArray<int64> Ways;

    /** How far along the first it starts. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    double Start = 0;

    /** How far along the last it ends. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    double End = 0;

    /** Its whole line. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    TArray<FVector> Points;
};

/** The lanes and footways of a city or a world, in world space. Any thread may query it. */
UCLASS(BlueprintType)
class GROUNDWORK_API UGroundworkStreetMap : public UObject {
    GENERATED_BODY()

public:
    /** The ids of every lane, or of every footway in both directions. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    TArray<int64> GetWays(EGroundworkTravelMode Mode) const;

    /** The way with an id. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    FGroundworkWay GetWay(int64 Id) const;

    /** The nearest place on a lane or a footway, seen from above. Unless the heading is zero, a way
     * that runs against it counts as 8 m further off. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    FGroundworkSpot Nearest(EGroundworkTravelMode Mode, FVector Location, FVector Heading) const;

    /** The quickest route between the places nearest to two locations. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    FGroundworkRoute Route(EGroundworkTravelMode Mode, FVector From, FVector To) const;

    /** Whether a lane may be entered at a time on your own clock. One without lights always may. */
    UFUNCTION(BlueprintPure, Category = "Groundwork")
    bool IsGreen(int64 Lane, double Seconds) const;

    /** Makes up to 1,000,000, who start unplaced, or logs why not and returns null. Call it on the
     * game thread, and keep the result in a property. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    UGroundworkTravellers *CreateTravellers(int32 Count);

private:
    friend class AGroundworkActor;
    friend class AGroundworkGenerator;
    friend class AGroundworkWorld;

    groundwork::StreetMap Core;
};

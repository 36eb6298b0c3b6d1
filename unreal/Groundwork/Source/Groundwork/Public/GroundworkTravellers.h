#pragma once

#include "CoreMinimal.h"
#include "GroundworkStreetMap.h"

#include "GroundworkTravellers.generated.h"

/** One who is blocked waits for a tile to load. One who is lost was on a way that is gone. */
UENUM(BlueprintType)
enum class EGroundworkTravellerStatus : uint8 { Unplaced, Travelling, Arrived, Blocked, Lost };

/** Where a traveller is. */
USTRUCT(BlueprintType)
struct FGroundworkTraveller {
    GENERATED_BODY()

    /** How it stands. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    EGroundworkTravellerStatus Status = EGroundworkTravellerStatus::Unplaced;

    /** The way that it is on, or was last on. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int64 Way = 0;

    /** The way that it will take next, or 0. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    int64 Next = 0;

    /** How far along its way it is. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    double Along = 0;

    /** How far it is from the end of that way, or of its route if that ends there. */
    UPROPERTY(BlueprintReadOnly, Category = "Groundwork")
    double Left = 0;
};

/** A fixed number of cars or people on one street map. Call it from one thread at a time. */
UCLASS(BlueprintType)
class GROUNDWORK_API UGroundworkTravellers : public UObject {
    GENERATED_BODY()

public:
    /** Puts one on a way, from which it takes each turn at random. False if the way is gone. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    bool Place(int32 Index, int64 Way, double Along);

    /** Puts one at the start of a route, which it follows to the end. False if that is gone. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    bool Follow(int32 Index, const FGroundworkRoute &Route);

    /** Keeps one so far to the right of its way, so that people can pass. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    void KeepAside(int32 Index, double Distance);

    /** Moves each on at its speed in centimetres a second, and gives its pose, whose X axis points
     * along the way. The pose of one who is on no way has a scale of 0. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    bool Advance(const TArray<float> &Speeds, float Seconds, TArray<FTransform> &Poses);

    /** Where one is and how it stands, as of the last call that could move it. */
    UFUNCTION(BlueprintPure, Category = "Groundwork")
    FGroundworkTraveller GetState(int32 Index) const;

    /** For each, how far ahead the next traveller is, up to Most. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    TArray<float> GetGaps(float Most) const;

private:
    friend class UGroundworkStreetMap;

    groundwork::Travellers Core;
    /** Kept from one call to the next, so that none allocates. */
    std::vector<float> CoreSpeeds;
    std::vector<groundwork::Pose> CorePoses;
};

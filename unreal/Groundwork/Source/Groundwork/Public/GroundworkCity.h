#pragma once

#include "CoreMinimal.h"
#include "GroundworkGenerator.h"

#include <memory>

#include "GroundworkCity.generated.h"

/** A road that is kept as it is drawn. The city grows round it. */
USTRUCT(BlueprintType)
struct FGroundworkDrawnRoad {
    GENERATED_BODY()

    /** Its middle line, relative to the actor. Heights do not matter. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork",
              meta = (MakeEditWidget = true))
    TArray<FVector> Points;

    /** Makes it a side street, not a through road. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    bool bMinor = false;

    /** From kerb to kerb: 100 to 4,000, or 0 for the recipe's. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    double Width = 0;
};

/** A city on carved land. Its queries are in world space, and find nothing until it is built. */
UCLASS()
class GROUNDWORK_API AGroundworkCity : public AGroundworkGenerator {
    GENERATED_BODY()

public:
    AGroundworkCity();

    /** Added to the recipe's drawn roads when a build starts. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    TArray<FGroundworkDrawnRoad> Roads;

    /** If set, it takes the place of the recipe's terrain. */
    std::shared_ptr<const groundwork::Heightfield> Land;

    /** Finds the nearest point on a road's middle line. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    bool NearestRoadPoint(FVector Location, FVector &Nearest) const;

    /** The way between the road points nearest to two places. It is empty if no road joins them. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    TArray<FVector> Route(FVector From, FVector To) const;

    /** Finds the lot whose building covers a location. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    bool LotAt(FVector Location, FGroundworkLot &Lot) const;

    /** Every lot, by its index. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    TArray<FGroundworkLot> GetLots() const;

    /** Every street. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    TArray<FGroundworkStreet> GetStreets() const;

    /** For each of the terrain's samples, in rows along X: 1 under a road or its pavement. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    TArray<uint8> GetRoadMask(int32 &Columns) const;

    /** The text of city.json, which is in the core's metres with Y up. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    FString ToJson() const;

protected:
    virtual TFunction<void(FRecipeJob &)> PrepareBuild() const override;
};

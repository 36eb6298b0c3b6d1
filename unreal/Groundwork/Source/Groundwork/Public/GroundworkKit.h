#pragma once

#include "CoreMinimal.h"
#include "Engine/DataAsset.h"
#include "GroundworkTypes.h"
#include "Templates/SubclassOf.h"

#include "GroundworkKit.generated.h"

class AActor;
class UStaticMesh;

/** One model of a kit. It stands on its lowest point, and its +X faces the street. */
USTRUCT(BlueprintType)
struct FGroundworkKitEntry {
    GENERATED_BODY()

    /** What is measured and, unless there is an actor class, instanced. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    TObjectPtr<UStaticMesh> Mesh = nullptr;

    /** If set, each place gets one of these in place of the mesh, with its pivot at the mesh's. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    TSubclassOf<AActor> ActorClass;

    /** It is scaled evenly by this. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    double Scale = 1;

    /** How often it is chosen beside the others. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork", meta = (ClampMin = 0))
    double Weight = 1;

    /** A turn about Z, in degrees, that brings its front to +X. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    double Yaw = 0;

    /** Where it belongs. With none, it belongs everywhere. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    TArray<EGroundworkZone> Zones;
};

/** Models that take the place of the greybox. A list that is empty leaves its greybox as it is. */
UCLASS(BlueprintType)
class GROUNDWORK_API UGroundworkKit : public UDataAsset {
    GENERATED_BODY()

public:
    /** Lots are cut to fit these. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    TArray<FGroundworkKitEntry> Buildings;

    /** These line the streets, in place of lamps. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    TArray<FGroundworkKitEntry> Furniture;

    /** These are for streets, gardens, parks and the country. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    TArray<FGroundworkKitEntry> Plants;
};

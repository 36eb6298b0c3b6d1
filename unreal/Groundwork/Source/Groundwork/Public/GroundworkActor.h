#pragma once

#include "CoreMinimal.h"
#include "GameFramework/Actor.h"

#include "GroundworkActor.generated.h"

class UGroundworkKit;
class UGroundworkModelComponent;
class UGroundworkStreetMap;

/** What a site, a city, a bundle and a world share. A bundle has no use for the Recipe category. */
UCLASS(Abstract)
class GROUNDWORK_API AGroundworkActor : public AActor {
    GENERATED_BODY()

public:
    AGroundworkActor();

    /** What to make, in the core's metres with Y up. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Recipe", meta = (MultiLine = true))
    FString RecipeJson;

    /** Where the recipe's relative paths start: a folder in Content, or an absolute one. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Recipe")
    FString RecipeFolder;

    /** Models that take the place of the greybox. They are added to the recipe's own kit. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Recipe")
    TObjectPtr<UGroundworkKit> Kit = nullptr;

    /** Gives the ground the heights and roads, unless a site or a city is turned or scaled. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Recipe")
    bool bRegisterWithGround = true;

    /** The time that a tick may spend on components. It always makes or destroys one. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork", meta = (ClampMin = 0))
    double FrameBudgetMsec = 8;

    /** The root, with the materials, parts and markers. A world's only lends its materials. */
    UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Groundwork")
    TObjectPtr<UGroundworkModelComponent> Model;

    /** The lanes and footways of a city or a world. The one map follows each build, the tiles and
     * the actor. Call this on the game thread. */
    UFUNCTION(BlueprintPure, Category = "Groundwork")
    UGroundworkStreetMap *GetStreetMap();

protected:
    /** Null until it is first needed. */
    UPROPERTY(Transient)
    TObjectPtr<UGroundworkStreetMap> StreetMap = nullptr;
};

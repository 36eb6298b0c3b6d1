#pragma once

#include "CoreMinimal.h"
#include "GroundworkGenerator.h"

#include "GroundworkSite.generated.h"

/** A checked greybox site: terrain, props, collision, and the markers "spawn" and "landmark". */
UCLASS()
class GROUNDWORK_API AGroundworkSite : public AGroundworkGenerator {
    GENERATED_BODY()

public:
    AGroundworkSite() {
        GeneratorName = "site";
        RecipeJson = TEXT("{\"version\": 1, \"landform\": \"basin\", \"size\": 150, \"seed\": 1}");
    }
};

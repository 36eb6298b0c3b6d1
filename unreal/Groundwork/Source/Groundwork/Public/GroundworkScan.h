#pragma once

#include "CoreMinimal.h"
#include "GroundworkGenerator.h"

#include "GroundworkScan.generated.h"

/** A room that is fused from depth frames or a point cloud, with the marker "spawn". */
UCLASS()
class GROUNDWORK_API AGroundworkScan : public AGroundworkGenerator {
    GENERATED_BODY()

public:
    AGroundworkScan() {
        GeneratorName = "scan";
        RecipeJson = TEXT("{\"version\": 1, \"input\": \"transforms.json\"}");
    }
};

#pragma once

#include "CoreMinimal.h"
#include "GroundworkKit.h"
#include "groundwork.hpp"

class UGroundworkModelComponent;

/** A kit and the names of the user's materials, as they were when a build started. */
class FRecipeArt {
public:
    /** Measures the kit, which may be null, and lists its models by their keys. */
    FRecipeArt(const UGroundworkKit *Kit, const UGroundworkModelComponent &Look,
               TArray<FGroundworkKitEntry> &Models);

    /** It holds no UObject, so any thread may call this. */
    groundwork::Result<std::string> AddTo(const char *Generator, const std::string &Recipe) const;

private:
    void Add(GwKitList List, const FGroundworkKitEntry &Entry);

    std::vector<GwKitEntry> Entries;
    std::vector<std::string> Names;
    std::vector<std::string> Materials;
};

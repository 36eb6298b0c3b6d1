#pragma once

#include "Async/Async.h"
#include "CoreMinimal.h"
#include "GroundworkBundleTypes.h"
#include "GroundworkTypes.h"
#include "PlanParts.h"
#include "groundwork.hpp"

#include <atomic>
#include <string>

/** One build on a thread of its own. It holds no UObject. Read its results when it is done. */
struct FRecipeJob {
    FRecipeJob(const TFunction<void(FRecipeJob &)> &Generate, std::string InRecipe,
               std::string InFolder)
        : Recipe(std::move(InRecipe)), Folder(std::move(InFolder)) {
        Work = Async(EAsyncExecution::Thread, [this, Generate] { Generate(*this); });
    }

    /** Stops the work and waits for it, so that none outlives its actor or the module. */
    ~FRecipeJob() {
        bCancelled = true;
        Work.Wait();
    }

    bool IsDone() const { return Work.IsReady(); }

    void Wait() const { Work.Wait(); }

    /** Notes the progress, and says whether to go on. */
    bool Report(double Done) {
        Progress = Done;
        return !bCancelled;
    }

    /** Takes the results of any generator, on the thread that ran it and so has its last error. */
    template <class T> void Keep(const groundwork::Result<T> &Made) {
        if (!Made) {
            Failure = FString(UTF8_TO_TCHAR(gw_last_error()));
            return;
        }
        Model = Made.value.model().value.arrange(GW_ABILITY_INSTANCING).value;
        Terrain = Made.value.terrain().value;
        const std::vector<GwProblem> Found = Made.value.problems().value;
        const std::vector<GwProblemInfo> Infos = Made.value.problem_infos().value;
        for (size_t Index = 0; Index < Found.size(); Index++) {
            Problems.Add(Groundwork::ToProblem(Found[Index], Infos[Index]));
        }
    }

    std::string Recipe;
    const std::string Folder;
    std::atomic<double> Progress{0};

    TOptional<FString> Failure;
    groundwork::Model Model;
    groundwork::Heightfield Terrain;
    TArray<FGroundworkProblem> Problems;

    // Only a city has these.
    groundwork::Plan Plan;
    std::vector<GwLot> Lots;
    std::vector<GwLotInfo> LotInfos;
    std::vector<uint8_t> RoadMask;

    // Only a bundle has these, and it has no terrain.
    FGroundworkBundleReport BundleReport;
    FGroundworkBundleManifest Manifest;

private:
    std::atomic<bool> bCancelled{false};
    TFuture<void> Work;
};

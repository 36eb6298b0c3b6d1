#pragma once

#include "CoreMinimal.h"
#include "GroundworkActor.h"
#include "GroundworkTypes.h"
#include "Templates/PimplPtr.h"

#include "GroundworkGenerator.generated.h"

struct FRecipeJob;

namespace groundwork {
class Heightfield;
}

DECLARE_DYNAMIC_MULTICAST_DELEGATE(FGroundworkBuilt);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FGroundworkFailed, const FString &, Message);

/** Builds a JSON recipe, or loads a bundle, off the game thread during play, and shows the result.
 */
UCLASS(Abstract)
class GROUNDWORK_API AGroundworkGenerator : public AGroundworkActor {
    GENERATED_BODY()

public:
    /** Starts a build when play begins. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    bool bBuildOnBeginPlay = true;

    /** What the check found in what is built. Each is also logged as a warning. */
    UPROPERTY(VisibleInstanceOnly, BlueprintReadOnly, Transient, Category = "Groundwork")
    TArray<FGroundworkProblem> Problems;

    /** Broadcast on a tick, once the components exist. */
    UPROPERTY(BlueprintAssignable, Category = "Groundwork")
    FGroundworkBuilt OnBuilt;

    /** Broadcast when a build fails. What was built before stays. */
    UPROPERTY(BlueprintAssignable, Category = "Groundwork")
    FGroundworkFailed OnFailed;

    /** Starts a build, in place of any that is running. What is built stays until it succeeds. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    void BuildInBackground();

    /** Stops the running build, and waits for its thread. No event follows. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    void Cancel();

    /** Builds and shows the result at once, also in the editor. What it shows is never saved. */
    UFUNCTION(BlueprintCallable, CallInEditor, Category = "Groundwork")
    void Preview();

    /** Destroys what is built. */
    UFUNCTION(BlueprintCallable, CallInEditor, Category = "Groundwork")
    void Clear();

    /** Whether a build is running, or its result is still being shown piece by piece. */
    UFUNCTION(BlueprintPure, Category = "Groundwork")
    bool IsBuilding() const;

    /** The share of the running build that is done. With none, 1 if something is built and else 0.
     */
    UFUNCTION(BlueprintPure, Category = "Groundwork")
    double GetProgress() const;

    /** The terrain of what is built, in the core's space, or null. */
    const groundwork::Heightfield *GetHeightfield() const;

    virtual void Tick(float DeltaTime) override;

protected:
    virtual void BeginPlay() override;
    virtual void EndPlay(const EEndPlayReason::Type Reason) override;

    // The rest is for the plugin's own actors, and may change in any release.

    /** The core's name for it. */
    const char *GeneratorName = nullptr;

    /** Returns the work that fills in a job. That runs off the game thread, so it holds copies. */
    virtual TFunction<void(FRecipeJob &)> PrepareBuild() const;

    /** Sees a job that succeeded or failed, before the event is broadcast. */
    virtual void Ended(const FRecipeJob &) {}

    /** The job that made what is built, or null. */
    const FRecipeJob *GetResult() const;

private:
    void Advance(double Milliseconds);
    void Fail();
    void Finish();
    void FollowTransform();
    void Unregister();

    TPimplPtr<FRecipeJob> Running;
    TPimplPtr<FRecipeJob> Built;
    /** Where the actor was when the ground last heard of it. */
    TOptional<FTransform> RegisteredAt;
};

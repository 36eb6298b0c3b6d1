#pragma once

#include "Components/SceneComponent.h"
#include "CoreMinimal.h"
#include "GroundworkKit.h"
#include "Templates/PimplPtr.h"

#include "GroundworkModelComponent.generated.h"

class UMaterialInterface;
class UMeshComponent;
struct FModelGroups;
struct GwStep;

namespace groundwork {
class Model;
}

/**
 * The one place where a model becomes components. A mesh that is placed many times is instanced,
 * and any other is a procedural mesh. They are attached to this, and are not saved with the level.
 */
UCLASS(ClassGroup = "Groundwork", meta = (BlueprintSpawnableComponent))
class GROUNDWORK_API UGroundworkModelComponent : public USceneComponent {
    GENERATED_BODY()

public:
    UGroundworkModelComponent();

    /** The parent of each material. Its parameters Color and Texture are set. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    TObjectPtr<UMaterialInterface> Material = nullptr;

    /** The same for meshes with vertex colours. Without it they take their mean colour. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    TObjectPtr<UMaterialInterface> VertexColourMaterial = nullptr;

    /** If set, it is used as it is for the land. UV 1 holds the weights of grass and rock, and UV 2
     * those of sand and earth. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    TObjectPtr<UMaterialInterface> TerrainMaterial = nullptr;

    /** If set, it is used as it is for carriageways and tracks. Their markings stay. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    TObjectPtr<UMaterialInterface> RoadMaterial = nullptr;

    /** If set, it is used as it is for pavements and paved ground. */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    TObjectPtr<UMaterialInterface> PavementMaterial = nullptr;

    /** Materials that take the place of any others, by names such as "brick". */
    UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Groundwork")
    TMap<FString, TObjectPtr<UMaterialInterface>> NamedMaterials;

    /** Replaces what is shown. If the model is empty or moved from, it logs that and keeps the old.
     */
    bool Show(const groundwork::Model &Model);

    /** Starts to show a model, which Step goes on with. What is shown stays until it is whole. */
    void BeginShow(groundwork::Model &&Model);

    /** Drops the model that BeginShow started, if it is not whole yet. */
    void CancelShow();

    /** Leaves what is shown for Step to destroy. */
    void BeginClear();

    /** Whether Step has begun a model that is not whole yet. */
    bool IsAssembling() const;

    /** Works for some milliseconds, and at least for a step. Returns false if it had nothing to do.
     */
    bool Step(double Milliseconds = 0);

    /** Shows the static geometry of a glTF or GLB file. A relative path starts at Content. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    bool ShowFile(const FString &Path);

    /** Destroys what is shown. */
    UFUNCTION(BlueprintCallable, Category = "Groundwork")
    void Clear();

    /** Finds a named place such as "spawn", in world space. Its X axis is the way it faces. */
    UFUNCTION(BlueprintPure, Category = "Groundwork")
    bool FindMarker(const FString &MarkerName, FTransform &Marker) const;

    /** The components that were made. A procedural one has its instance's name as a tag. */
    UFUNCTION(BlueprintPure, Category = "Groundwork")
    TArray<UMeshComponent *> GetParts() const;

    virtual void OnComponentDestroyed(bool bDestroyingHierarchy) override;

private:
    friend class AGroundworkGenerator;
    friend class AGroundworkWorld;
    friend class FModelGroup;

    FModelGroups &Groups() const;
    /** Carries out one of the core's steps. */
    void Take(const GwStep &Next);
    bool TakeNext();

    /** The kit, by the keys that steps give. */
    UPROPERTY(Transient)
    TArray<FGroundworkKitEntry> KitModels;

    mutable TPimplPtr<FModelGroups> Made;
};

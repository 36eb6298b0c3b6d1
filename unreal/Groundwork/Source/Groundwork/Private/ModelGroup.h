#pragma once

#include "CoreMinimal.h"
#include "ModelMaterials.h"
#include "ModelMeshes.h"
#include "groundwork.hpp"

#include <map>
#include <optional>

class UChildActorComponent;
class UGroundworkModelComponent;
class UMeshComponent;
class USceneComponent;
struct FGroundworkKitEntry;

/** The components of one level or tile, and how each of the core's steps changes them. */
class FModelGroup {
public:
    void Take(const GwStep &Step, UGroundworkModelComponent &Owner);
    void DestroyAll();

    /** Their actor keeps them alive. */
    TArray<TWeakObjectPtr<UMeshComponent>> Parts;
    TArray<TWeakObjectPtr<UChildActorComponent>> Actors;
    TMap<FString, FTransform> Markers;

private:
    /** What the steps work from, until all is made. */
    struct FSource {
        FSource(GwModel Arranged, UGroundworkModelComponent &Owner)
            : Model(Arranged), Surfaces(Model, Owner) {}

        const groundwork::Model Model;
        FModelMaterials Surfaces;
        const std::vector<GwModelMesh> Listed = Model.meshes().value;
        const std::vector<GwModelInstance> Instances = Model.instances().value;
        const std::vector<GwMarker> Markers = Model.markers().value;
        std::map<size_t, FModelMesh> Meshes;
        /** By mesh and collider, for the batches that share them. */
        std::map<std::pair<size_t, GwCollider>, TWeakObjectPtr<UStaticMesh>> StaticMeshes;
    };

    void AddBatch(const GwStep &Step, UGroundworkModelComponent &Owner);
    void AddActor(const GwStep &Step, const FGroundworkKitEntry &Entry,
                  UGroundworkModelComponent &Owner);
    UMeshComponent *MakeInstances(const GwStep &Step, UStaticMesh *Mesh,
                                  UGroundworkModelComponent &Owner) const;
    UMeshComponent *MakeGenerated(const GwStep &Step, UGroundworkModelComponent &Owner);
    static void Attach(USceneComponent &Part, UGroundworkModelComponent &Owner);
    void SetDrawn(bool bDrawn) const;
    void DestroyNewest();

    std::optional<FSource> Source;
};

/** A model component's schedule, and the groups that it has opened. */
struct FModelGroups {
    groundwork::Schedule Schedule = groundwork::Schedule::create().value;
    std::map<uint64_t, FModelGroup> All;
    uint64_t Shown = 0;
    bool bIsAssembling = false;
};

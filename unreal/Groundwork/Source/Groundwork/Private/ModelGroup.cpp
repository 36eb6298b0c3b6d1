#include "ModelGroup.h"

#include "ComponentShapes.h"
#include "Components/InstancedStaticMeshComponent.h"
#include "Engine/CollisionProfile.h"
#include "Engine/StaticMesh.h"
#include "GroundworkAxes.h"
#include "GroundworkLog.h"
#include "GroundworkModelComponent.h"
#include "ProceduralMeshComponent.h"

void FModelGroup::Take(const GwStep &Step, UGroundworkModelComponent &Owner) {
    using namespace Groundwork;
    switch (Step.kind) {
    case GW_STEP_OPEN:
        Source.emplace(Step.model, Owner);
        break;
    case GW_STEP_MESH:
        Source->Meshes.emplace(Step.first, Logged(Source->Model.mesh_data(Step.first)));
        break;
    case GW_STEP_BATCH:
        AddBatch(Step, Owner);
        break;
    case GW_STEP_MARKER: {
        const GwMarker &Marker = Source->Markers[Step.first];
        Markers.FindOrAdd(FString(UTF8_TO_TCHAR(Marker.name)), ToUnreal(Marker));
        break;
    }
    case GW_STEP_SHOW:
    case GW_STEP_HIDE:
    case GW_STEP_GONE:
        Source.reset();
        for (const TWeakObjectPtr<UMeshComponent> &Part : Parts) {
            if (Part.IsValid()) {
                Part->SetVisibility(Step.kind == GW_STEP_SHOW);
            }
        }
        break;
    case GW_STEP_DESTROY_ONE:
        DestroyNewest();
        break;
    case GW_STEP_CLOSE:
        DestroyAll();
        break;
    default:
        break;
    }
}

void FModelGroup::DestroyAll() {
    while (Parts.Num() > 0) {
        DestroyNewest();
    }
}

void FModelGroup::DestroyNewest() {
    if (UMeshComponent *Part = Parts.Num() > 0 ? Parts.Pop().Get() : nullptr) {
        Part->DestroyComponent();
    }
}

void FModelGroup::AddBatch(const GwStep &Step, UGroundworkModelComponent &Owner) {
    using namespace Groundwork;
    const GwModelInstance &First = Source->Instances[Step.first];
    const FModelMesh &Mesh = Source->Meshes.at(First.mesh);
    UMaterialInterface *Surface = Source->Surfaces.For(Source->Listed[First.mesh]);

    UMeshComponent *Part = nullptr;
    UObject *NewTriangles = nullptr;
    if (Step.count > 1) {
        TArray<FTransform> Transforms;
        for (size_t Index = Step.first; Index < Step.first + Step.count; Index++) {
            Transforms.Add(ToUnreal(Source->Instances[Index]));
        }
        auto *Many = NewObject<UInstancedStaticMeshComponent>(&Owner, NAME_None, RF_Transient);
        TWeakObjectPtr<UStaticMesh> &Shared = Source->StaticMeshes[{First.mesh, Step.collider}];
        if (!Shared.IsValid()) {
            Shared = Mesh.CreateStaticMesh(Owner, Surface, Step.collider);
            NewTriangles = Shared.Get();
        }
        Many->SetStaticMesh(Shared.Get());
        Many->AddInstances(Transforms, false);
        Part = Many;
    } else {
        auto *Lone = NewObject<UProceduralMeshComponent>(&Owner, NAME_None, RF_Transient);
        // A longer name would stop the engine.
        Lone->ComponentTags.Add(FName(*FString(UTF8_TO_TCHAR(First.name)).Left(NAME_SIZE - 1)));
        Lone->SetRelativeTransform(ToUnreal(First));
        Mesh.Fill(*Lone, Step.collider);
        NewTriangles = Part = Lone;
    }
    if (Step.collider == GW_COLLIDER_TRIANGLES && NewTriangles != nullptr) {
        FComponentShapes::NoteGenerated(*NewTriangles, Logged(Source->Model.geometry(First.mesh)));
    }
    Part->SetMaterial(0, Surface);
    // BlockAll is WorldStatic, which makes a Movable component ground.
    Part->SetCollisionProfileName(Step.collider != GW_COLLIDER_NONE
                                      ? UCollisionProfile::BlockAll_ProfileName
                                      : UCollisionProfile::NoCollision_ProfileName);
    Part->SetMobility(EComponentMobility::Movable);
    Part->SetVisibility(false);
    Part->SetupAttachment(&Owner);
    Part->RegisterComponent();
    Parts.Emplace(Part);
}
